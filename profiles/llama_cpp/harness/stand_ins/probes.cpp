// Each probe builds its graph.

extern "C" void sp_llama_begin_probes() {}

extern "C" void sp_llama_end_probes() {}

extern "C" void * sp_llama_repeat_probe() {
    return nullptr;
}

extern "C" void * sp_llama_keep_probe(void * graph) {
    return graph;
}
