#include "analyzer/plan/projectors.h"

bool sp_asks_only_of_projectors(const struct sp_request * request) {
    return (request->projector || request->mmproj) && !request->arch && !request->model && !request->arguments &&
           !request->operations;
}

// Beside the language model's check, the ranges and the files that are named are that one's.
struct sp_request sp_projectors_request(const struct sp_request * request, const char * file) {
    struct sp_request own = *request;
    if (!sp_asks_only_of_projectors(request)) {
        own = (struct sp_request) {.flags = request->flags,
                                   .rules = request->rules,
                                   .build = request->build,
                                   .profiles = request->profiles,
                                   .target = request->target,
                                   .n_audits = request->n_audits,
                                   .timeout = request->timeout,
                                   .budget = request->budget,
                                   .gate = request->gate,
                                   .changed = request->changed,
                                   .reuse = request->reuse};
    }
    own.is_of_projectors = true;
    own.arch = request->projector;
    own.model = file;
    return own;
}
