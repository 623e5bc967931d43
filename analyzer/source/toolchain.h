// The conda environment that has clang, and the ggml that is used without a compile database.
#pragma once

const char * sp_toolchain(void);
char * sp_tool(const char * name);
