#pragma once

struct llama_memory_context_i {
    virtual ~llama_memory_context_i();
};
