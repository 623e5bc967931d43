// The options that `shapeproof exec` passes on to the executor, for both programs' help.
#pragma once

#define SP_EXEC_OPTIONS(OPTION)                                                                                        \
    OPTION("--dry-run", "", "print each planned call and its checks; needs no GPU")                                    \
    OPTION("--keep-going", "", "go on past a finding, and run a node that only the kernels of ggml cannot")            \
    OPTION("--against", "ggml-cuda", "also run each node on the CUDA backend of ggml, and say how that ended")         \
    OPTION("--graph", "N", "only this graph of the capture, from 1")                                                   \
    OPTION("--seed", "N", "of the inputs (default: 0)")                                                                \
    OPTION("--time", "", "replay each graph without comparing, and print its time")
