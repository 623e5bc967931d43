#include "analyzer/plan/projectors.h"

#include "base/file.h"

static const struct sp_request * of_projectors(struct sp_request request, const char * types, const char * file) {
    request.is_of_projectors = true;
    request.arch = types;
    request.model = file;
    return sp_duplicate(&request, 1, sizeof request);
}

const struct sp_request * sp_projectors_alone(const struct sp_request * request) {
    bool is_alone = (request->projector || request->mmproj) && !request->arch && !request->model &&
                    !request->arguments && !request->operations;
    return is_alone ? of_projectors(*request, request->projector, request->mmproj) : request;
}

static bool has_edited_projectors(const struct sp_plan * plan, const struct sp_edits * edits) {
    const char * folder = sp_format("%s/tools/mtmd", plan->title.root);
    bool is_edited = false, is_built = false;
    for (size_t i = 0; i < edits->files.count; i++) {
        is_edited |= sp_path_under(edits->files.items[i], folder) != NULL;
    }
    for (size_t i = 0; is_edited && i < plan->database.units.count; i++) {
        is_built |= sp_path_under(plan->database.units.items[i].file, folder) != NULL;
    }
    return is_built && plan->model.profile && plan->model.profile->files;
}

// The ranges and the other files that are named are the language model's.
const struct sp_request * sp_projectors_beside(const struct sp_plan * plan, const struct sp_edits * edits) {
    const struct sp_request * own = plan->request;
    const char *types = own->projector, *file = own->mmproj || types ? own->mmproj : plan->model.invocation.mmproj;
    if (!types && !file && has_edited_projectors(plan, edits)) {
        types = "all";
    }
    struct sp_request request = {.flags = own->flags,
                                 .rules = own->rules,
                                 .build = plan->database.path,
                                 .save_models = own->save_models,
                                 .profiles = own->profiles,
                                 .target = own->target,
                                 .n_audits = own->n_audits,
                                 .ranges = plan->model.invocation.of_projector,
                                 .timeout = own->timeout,
                                 .budget = own->budget,
                                 .gate = own->gate,
                                 .changed = own->changed,
                                 .reuse = own->reuse};
    return !own->is_of_projectors && (types || file) ? of_projectors(request, types, file) : NULL;
}
