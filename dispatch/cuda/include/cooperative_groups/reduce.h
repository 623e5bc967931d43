// Only device code uses it.
#pragma once
