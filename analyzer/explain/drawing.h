// The last graph of a run, from a record with SP_SCENES_OF_GRAPH.
#pragma once

#include "analyzer/result/drawing.h"
#include "analyzer/run/runner.h"
#include "analyzer/run/symbolizer.h"

// With `folds`, the first tensor from each call stands for the later ones, which leaves one layer.
struct sp_drawing sp_drawing_make(const struct sp_runner * runner, bool folds);
