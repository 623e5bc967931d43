#include "clients.h"

#include "../harness/inputs.h"
#include "threads.h"

#include <cpp-httplib/httplib.h>
#include <shapeproof.h>

#include <algorithm>
#include <cstdlib>

namespace {

constexpr uint32_t longest_prompt = 16384, n_ordinary_tokens = 64;

struct request {
    std::string route, body;
};

using round = std::vector<request>; // that arrive together

served target;
std::vector<std::pair<std::string, httplib::Server::Handler>> routes;
std::vector<round> rounds;
size_t n_sent;

// Prompts that start at different tokens share nothing. `gap` tokens are left out after the fourth.
std::string tokens(uint32_t first, uint32_t count, uint32_t gap = 0) {
    std::string text = "[";
    for (uint32_t i = 0; i < count; i++) {
        text += (i ? "," : "") + std::to_string(3 + (first + i + (i < 4 ? 0 : gap)) % n_ordinary_tokens);
    }
    return text + "]";
}

// A draft from n-grams needs text that repeats, and with no weights the likeliest token is 0.
std::string zeros(uint32_t count) {
    std::string text = "[0";
    for (uint32_t i = 1; i < count; i++) {
        text += ",0";
    }
    return text + "]";
}

request completion(const std::string & prompt, uint32_t n_predict, const std::string & more = "") {
    return {"/completion", R"({"seed":1,"ignore_eos":true,"prompt":)" + prompt + R"(,"n_predict":)" +
                               std::to_string(n_predict) + more + "}"};
}

request on_slot(uint32_t slot, uint32_t first, uint32_t count) {
    return completion(tokens(first, count), 2, R"(,"id_slot":)" + std::to_string(slot));
}

request embedding(const std::string & inputs) {
    return {"/embedding", R"({"input":[)" + inputs + "]}"};
}

std::vector<round> script() {
    const uint32_t n_slots = llama_n_seq_max(target.context), n_ubatch = llama_n_ubatch(target.context),
                   n_ctx = llama_n_ctx(target.context) / (target.is_unified ? 1 : n_slots),
                   room = std::min(longest_prompt, n_ctx - std::min(n_ctx - 1, 8U));
    std::vector<round> all = {
        {on_slot(0, 0, 24)},
        {completion(tokens(0, 16, 4), 2, R"(,"id_slot":0,"n_cache_reuse":4)")},
        {completion(zeros(std::min(room / 2 + 1, 128U)), target.drafts ? 80 : 6, R"(,"id_slot":0,"temperature":0)")},
        {on_slot(0, 0, 20)}}; // from the prompt cache
    if (n_slots > 1) {
        round others;
        for (uint32_t slot = 1; slot < std::min(n_slots, 4U); slot++) {
            others.push_back(on_slot(slot, 8 * slot, 3 + slot));
        }
        all.insert(all.end(), {others, {on_slot(0, 40, 5), on_slot(n_slots - 1, 48, 5)}});
    }
    const uint32_t most = std::min(n_ubatch, room);
    all.insert(all.end(), {{embedding(tokens(1, 1))},
                           {embedding(tokens(1, std::min(3U, most)) + "," + tokens(2, std::min(5U, most)))},
                           {{"/rerank", R"({"query":"a","documents":["b","c d"]})"}},
                           {embedding(tokens(3, most) + "," + tokens(4, most))},
                           {completion(tokens(5, std::min(llama_n_batch(target.context) + 23, room)), 2)}});
    if (target.shifts && n_ctx <= longest_prompt && n_ctx > 3) {
        all.push_back({completion(tokens(6, n_ctx - 3), 6)});
    }
    if (n_slots > 1) {
        all.push_back({completion(tokens(56, 5), 2, R"(,"n_cmpl":2)")});
    }
    return all;
}

// The options may put a prefix before each route.
void send(const request & next) {
    const auto found = std::find_if(routes.begin(), routes.end(), [&](const auto & route) {
        return route.first.size() >= next.route.size() &&
               route.first.substr(route.first.size() - next.route.size()) == next.route;
    });
    if (found == routes.end()) {
        sp_undecided(("this tree's server has no route " + next.route).c_str());
    }
    // They outlive the handler's frames.
    auto * asked = new httplib::Request();
    auto * answer = new httplib::Response();
    asked->method = "POST";
    asked->path = found->first;
    asked->body = next.body;
    asked->is_connection_closed = [] { return false; };
    run_until_waiting([&] { found->second(*asked, *answer); });
}

[[noreturn]] void finish() {
    if (!target.unchecked.empty()) {
        sp_undecided(target.unchecked.c_str());
    }
    std::_Exit(0);
}

void send_next_round() {
    if (n_sent == rounds.size()) {
        finish();
    }
    for (const request & next : rounds[n_sent++]) {
        send(next);
    }
}

} // namespace

void expect_clients(const served & server) {
    target = server;
}

extern "C" void sp_llama_note_route(const void * /*server*/, const std::string & path,
                                    const httplib::Server::Handler & handler) {
    routes.emplace_back(path, handler);
}

// If the server rejects the first of two completions, the second waits until its client hangs up. They come last.
extern "C" void sp_llama_count_turn() {
    constexpr int most_turns = 32;
    static int n_turns;
    if (n_sent && n_sent == rounds.size() && llama_n_seq_max(target.context) > 1 && ++n_turns > most_turns) {
        finish();
    }
}

extern "C" int sp_llama_pretend_to_bind() {
    return 1;
}

extern "C" void sp_llama_begin_serving() {
    if (!target.context) {
        sp_undecided("this tree's server serves before it has a context");
    }
    watch_inputs(); // not before: start-up probes with inputs left out, and reads no result
    rounds = script();
    when_idle(send_next_round);
}
