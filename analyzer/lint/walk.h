// Reads the functions of a file from libclang's tree, in the order in which they run.
#pragma once

#include "analyzer/lint/expression.h"
#include "analyzer/result/place.h"

#include <clang-c/Index.h>

// `function` has only a file, a name and a first line.
typedef void sp_call_visitor(const struct sp_expression * call, struct sp_place function, void * context);

// Visits each call whose name starts with ggml_, in the unit's main file and in the source files that it includes.
void sp_walk_calls(CXTranslationUnit unit, sp_call_visitor * visit, void * context);
