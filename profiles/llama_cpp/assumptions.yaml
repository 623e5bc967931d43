# llama.cpp: the code that is not traced, and the places at which the harness steps in.
version: 1

assume:
  - functions: [llama_log_internal, ggml_log_internal, format, "std::*to_string"]
    results: independent
    reason: logging and formatting write only text, which decides nothing, and do not abort
  - functions: ["_ZSt27__uninitialized_default_n_aIP*llama_kv_cells*", "_ZSt27__uninitialized_default_n_aIPSt6vectorIj*"]
    scope: fill
    results: independent
    reason: each stream's list of cells starts the same, and making it does not abort
  - functions: [std::__uninitialized_default_n_a, std::__uninitialized_fill_n_a, std::__fill_a1,
                std::__uninitialized_copy_a]
    scope: fill
    reason: filling or copying a container writes only its elements, and does not abort
  - functions: ["llama_kv_cells*::reset"]
    results: independent
    reason: llama_kv_cells::reset writes only the cells' contents, the same in each, and does not abort
  - functions: [llama_kv_cache::llama_kv_cache, llama_kv_cache_unified::llama_kv_cache_unified,
                llama_dsv4_comp_state::llama_dsv4_comp_state]
    scope: turns
    results: independent
    reason: the KV cache sets up each stream alike, and no graph depends on how many views of single streams it keeps
  - functions: [llama_kv_cache_context::llama_kv_cache_context, llama_kv_cache::clear, dsv4_build_full_sinfo,
                llama_kv_cache_unified_context::llama_kv_cache_unified_context,
                llama_kv_cache_dsv4_comp_context::llama_kv_cache_dsv4_comp_context]
    scope: turns
    reason: the dummy slot, and clearing the cache, treat each stream alike
  - functions: ["llama_kv_cache*::slot_info::~slot_info"]
    results: independent
    reason: freeing a slot's lists writes nothing else, and does not abort
  - functions: [llama_batch_allocr::ubatch_reserve, llama_context::graph_reserve]
    scope: loops
    reason: the loops that set up the dummy micro-batch write only its sequence ids and outputs, and do not abort
  - functions: [ubatch_prepare_reserve, llama_ubatch::data_t::~data_t, llama_batch_allocr::ubatch::~ubatch]
    reason: filling and freeing the dummy micro-batch writes only its arrays, and does not abort
  - functions: [dsv4_ubatch_has_coupled]
    results: independent
    reason: no token belongs to two sequences, and looking for one writes nothing
  - functions: ["ggml_backend_sched_[!g]*", ggml_backend_sched_graph_*, "ggml_backend_sched_get_[!t]*",
                ggml_backend_alloc_ctx_tensors_from_buft]
    results: independent
    reason: >-
      the scheduler and the allocator write only their own state and where tensors are placed, succeed, and give each
      node to the CPU whatever its size
  - functions: [ggml_backend_buffer_clear]
    results: independent
    reason: clearing a buffer writes only its bytes, which no graph builder reads

cuts:
  # synthetic.cpp and model.cpp
  - {functions: [llama_model_loader::llama_model_loader], after: sp_llama_has_loader}
  - {functions: [llama_model_loader::get_weight], after: sp_llama_find_weight}
  - {functions: [llama_model_loader::check_tensor_dims], before: sp_llama_expect_shape}
  - {functions: [llama_model_loader::done_getting_tensors], before: sp_llama_has_all_tensors}
  - {functions: [llama_vocab::n_token_types], after: sp_llama_count_token_types}
  - functions: [weight_buft_supported]
    instead: sp_llama_suits_buffer
    reason: the weights lie in the CPU's plain buffers, and are not repacked

  # device.cpp
  - functions: [ggml_backend_cpu_buffer_type_alloc_buffer]
    instead: sp_llama_make_buffer
    reason: &no_data no shape depends on a tensor's data, so none is stored or computed
  - {functions: [llama_model_loader::load_all_data], instead: sp_llama_skip_weights, reason: *no_data}
  - {functions: [llama_context::graph_compute], instead: sp_llama_skip_computing, reason: *no_data}
  - functions: [ggml_backend_buffer_clear, ggml_backend_tensor_memset, ggml_cpu_init]
    instead: sp_llama_skip_data
    reason: *no_data
  - {functions: [ggml_backend_tensor_set], instead: sp_llama_upload, reason: *no_data}
  - {functions: [ggml_backend_sched_get_tensor_backend], after: sp_llama_answer_probe}

  # probes.cpp
  - {functions: [llama_context::resolve_fused_ops], before: sp_llama_begin_probes}
  - {functions: [llama_context::resolve_fused_ops], after: sp_llama_end_probes}
  - {functions: [llama_context::graph_reserve], after: sp_llama_keep_probe}
  - functions: [llama_context::graph_reserve]
    shortcut: sp_llama_repeat_probe
    reason: a probe for a fused operation with the sizes and settings of the one before builds the same graph

  # budget.cpp
  - functions: [llama_context::graph_max_nodes]
    after: sp_llama_size_graph
    reason: a node budget that grows with n_ubatch only limits the number of tensors in a graph
  - {functions: [llama_model::build_graph], after: sp_llama_check_budget}

  # losses.cpp
  - {functions: [llama_model::build_graph], after: sp_llama_look_for_losses}

  # inputs.cpp
  - {functions: [ggml_backend_sched_alloc_graph], before: sp_llama_note_allocation}
  - {functions: [llm_graph_result::set_inputs], before: sp_llama_begin_inputs}
  - {functions: [llm_graph_result::set_inputs], after: sp_llama_restore_inputs}
  - {functions: [llama_context::graph_compute], before: sp_llama_end_inputs}

  # reuse.cpp
  - {functions: [llama_model::build_graph], before: sp_llama_note_builder}

  # micro_batch.cpp
  - {functions: [llm_graph_result::can_reuse], before: sp_llama_begin_graph}
  - {functions: [llm_graph_result::can_reuse], after: sp_llama_answer_reuse}
  - {functions: [llm_graph_result::set_inputs], before: sp_llama_end_allocation}
  - {functions: [llama_context::process_ubatch], before: sp_llama_begin_micro_batch}
  - {functions: [llama_kv_cache::get_n_kv, llama_kv_cache_unified::get_n_kv], before: sp_llama_begin_counting_cells}
  - {functions: [llama_kv_cache::get_n_kv, llama_kv_cache_unified::get_n_kv], after: sp_llama_end_counting_cells}
  - {functions: ["llama_kv_cells*::used_max_p1"], after: sp_llama_count_cells}
  - {functions: ["llama_kv_cells*::seq_pos_max"], after: sp_llama_find_last_position}
  - functions: [llama_model::build_graph]
    before: sp_llama_begin_graph
    reason: >-
      a decode's graph depends only on the micro-batch's sizes, its sequences and the number of cells in use; splitting
      the batch, placing it and filling the inputs, which are followed for small batches, do not abort for larger ones
  - {functions: [llama_model::build_graph], after: sp_llama_end_graph}
