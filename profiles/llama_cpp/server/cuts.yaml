# llama.cpp with --args: the places at which the harness steps into the tree's own llama-server.
version: 1

sources: [src, common/*.cpp, tools/server/*.cpp, vendor/cpp-httplib/httplib.cpp]

cuts:
  # start.cpp
  - {functions: [common_params_parse], before: sp_llama_begin_parsing}
  - {functions: [common_params_handle_model], before: sp_llama_keep_offline}
  - {functions: [common_params_parse], after: sp_llama_end_parsing}
  - {functions: [common_init_from_params], before: sp_llama_answer_question}
  - functions: [common_log::add]
    instead: sp_llama_log
    reason: &serving >-
      the server's network, threads, log and tools change no graph, and memory suffices for the context that it chooses
  - {functions: [llama_model_load_from_file], shortcut: sp_llama_stand_in_model, reason: *serving}
  - {functions: [llama_adapter_lora_init], shortcut: sp_llama_stand_in_adapter, reason: *serving}
  - {functions: [llama_init_from_model], shortcut: sp_llama_create_context, reason: *serving}

  # cards.cpp
  - {functions: [ggml_backend_load_all], instead: sp_llama_skip_data, reason: *serving}
  - {functions: [ggml_backend_dev_count], after: sp_llama_count_cards}
  - {functions: [ggml_backend_dev_get], shortcut: sp_llama_get_card, reason: *serving}

  # vocabulary.cpp
  - {functions: [llama_tokenize], shortcut: sp_llama_tokenize, reason: *serving}
  - {functions: [llama_token_to_piece], shortcut: sp_llama_spell, reason: *serving}
  - {functions: [llama_detokenize], shortcut: sp_llama_detokenize, reason: *serving}
  - {functions: [llama_vocab_bos, llama_vocab_eos], after: sp_llama_find_special_token}

  # clients.cpp and threads.cpp
  - {functions: ["_ZN7httplib6Server4Post*RKNS_7RequestERNS_8ResponseEEE"], before: sp_llama_note_route}
  - {functions: [server_queue::start_loop], before: sp_llama_begin_serving}
  - {functions: ["server_context*::update_slots"], before: sp_llama_count_turn}
  - {functions: [server_queue::yield_to_queue], instead: sp_llama_work_at_once, reason: *serving}
  - functions: [httplib::Server::bind_to_port, httplib::Server::bind_to_any_port]
    instead: sp_llama_pretend_to_bind
    reason: *serving
  - {functions: [httplib::Server::wait_until_ready], instead: sp_llama_skip_data, reason: *serving}
