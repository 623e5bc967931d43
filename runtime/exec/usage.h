// The options that `shapeproof exec` passes on to the executor, as rows for both programs' tables.
#pragma once

// clang-format off
#define SP_EXEC_OPTIONS(command) \
    {"--dry-run", "", command, "print each planned call and its checks; needs no GPU"}, \
    {"--keep-going", "", command, "go on past a finding, and run a node that only the kernels of ggml cannot"}, \
    {"--against", "ggml-cuda", command, "also run each node on the CUDA backend of ggml, and say how that ended"}, \
    {"--graph", "N", command, "only this graph of the capture, from 1"}, \
    {"--seed", "N", command, "of the inputs (default: 0)"}, \
    {"--time", "", command, "replay each graph without comparing, and print its time"}, \
    {"--cuda-arch", "N", command, "whose rules apply (default: those of the card)"}, \
    {"--as-of", "YYYY-MM-DD", command, "the backend rules of that day (default: those of the ggml of the graph)"}, \
    {"--format", "text|json", command, "of the report on standard output"}
// clang-format on
