#include "analyzer/explain/calls.h"

static void add_call(struct sp_symbolizer * symbolizer, struct sp_map * known, uint32_t address,
                     enum sp_standing standing) {
    struct sp_call_site * site = sp_map_get(known, address);
    if (!site) {
        site = sp_allocate(1, sizeof *site);
        sp_map_put(known, address, site);
        sp_symbolizer_want(symbolizer, &(struct sp_stack) {{address}});
    }
    site->standing = standing > site->standing ? standing : site->standing;
}

struct sp_call_sites sp_calls_reached(const struct sp_exploration * exploration, struct sp_symbolizer * symbolizer) {
    struct sp_call_sites reached = {0};
    struct sp_map unfinished = {0}, known = {0};
    for (size_t i = 0; i < exploration->gaps.count; i++) {
        sp_map_put(&unfinished, exploration->gaps.items[i].group + 1, &unfinished);
    }
    // A gap of group 0 could have become any group.
    for (size_t i = 0; i < exploration->calls.count; i++) {
        struct sp_reached_call call = exploration->calls.items[i];
        bool is_undecided = sp_map_get(&unfinished, 1) || sp_map_get(&unfinished, call.group + 1);
        add_call(symbolizer, &known, call.address, is_undecided ? SP_CALL_UNDECIDED : SP_CALL_PROVED);
    }
    for (size_t i = 0; i < exploration->calls.count; i++) {
        uint32_t address = exploration->calls.items[i].address;
        struct sp_call_site * site = sp_map_get(&known, address);
        if (site) {
            site->place = sp_symbolize(symbolizer, &(struct sp_stack) {{address}});
            SP_PUSH(&reached, *site);
            sp_map_put(&known, address, NULL);
            free(site);
        }
    }
    sp_map_clear(&unfinished);
    sp_map_clear(&known);
    return reached;
}
