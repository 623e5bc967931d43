// A CPU that stores no weights and computes nothing.
#pragma once

// How far the encoding of a picture or a clip is followed.
enum class reach {
    graph,  // it then ends by throwing graph_is_built
    sizes,  // of the inputs and the output
    inputs, // each element of which is checked
};

struct graph_is_built {
    const struct ggml_tensor * result;
};

void open_device();
void encode_as_far_as(reach end);
// Zeros, as many as any picture or clip has.
const void * untouched_memory();
