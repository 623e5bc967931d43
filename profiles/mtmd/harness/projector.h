// The file of a projector, synthetic or copied from a real one's header.
#pragma once

#include <string>

struct projector {
    std::string path;
    bool has_mrope;     // in its language model
    bool ends_at_graph; // its inputs are too costly to follow at every size
    int n_deepstack;    // layers whose output follows each token's embedding
};

projector make_projector();
