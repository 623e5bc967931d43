#pragma once

#define SP_VERSION "0.1.0"
