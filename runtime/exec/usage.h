// The options that `shapeproof exec` passes on to the executor, for both programs' help.
#pragma once

#define SP_EXEC_USAGE                                                                                                  \
    "  --dry-run            print each planned call and its checks; needs no GPU\n"                                    \
    "  --keep-going         go on past a finding, and run a node that only ggml's own kernels cannot\n"                \
    "  --against ggml-cuda  also run each node on ggml's CUDA backend, and say how that ended\n"                       \
    "  --graph N            only this graph of the capture, from 1\n"                                                  \
    "  --seed N             of the inputs (default: 0)\n"                                                              \
    "  --time               replay each graph without comparing, and print its time\n"
