#include "runtime/exec/trial.h"

#include "runtime/exec/ggml_library.h"
#include "runtime/exec/reference.h"
#include "runtime/exec/seed.h"

#include <string.h>
#include <unistd.h>

enum { ALIGNMENT = 256, PADDED_ROW = 512, N_TENSORS = SP_MAX_SOURCES + 1, SECONDS_A_NODE = 120 };

static struct sp_trial * running; // on the GPU; else NULL

static void add_words(const char * words) {
    size_t used = strlen(running->said);
    snprintf(running->said + used, sizeof running->said - used, "%s%.*s", used ? "; " : "", (int) strcspn(words, "\n"),
             words);
}

// ggml logs a CUDA error, and then aborts with no detail.
static void keep_error(enum ggml_log_level level, const char * text, void * context) {
    (void) context;
    if (running && level == GGML_LOG_LEVEL_ERROR && *text != ' ') {
        add_words(text);
    }
}

static void die_of_abort(const char * message) {
    if (running) {
        const char *colon = strchr(message, ':'),
                   *slash = colon ? memrchr(message, '/', (size_t) (colon - message)) : NULL;
        add_words(slash ? slash + 1 : message);
        bool is_fault = strstr(running->said, "misaligned address") || strstr(running->said, "illegal") ||
                        strstr(running->said, "launch failure");
        running->ending = is_fault ? SP_ENDING_FAULTED : SP_ENDING_ABORTED;
    }
    _exit(EXIT_FAILURE);
}

ggml_backend_t sp_trials_start(struct sp_error * error) {
    ggml_log_set(keep_error, NULL);
    ggml_set_abort_callback(die_of_abort);
    return sp_ggml_cuda(error);
}

// The node last. Each root lies between guard zones in one of two buffers, since ggml treats COMPUTE buffers apart.
struct scene {
    const struct sp_tensor * tensors[N_TENSORS];
    struct ggml_tensor mirrors[N_TENSORS], roots[N_TENSORS];
    int owners[N_TENSORS]; // the first with the same root
    size_t offsets[N_TENSORS], paddings[N_TENSORS], used[2];
};

// ggml's kernels read a quantized tensor to the end of a row of 512, and attention converts K and V behind its result.
static size_t padding_of(const struct sp_tensor * tensor, bool is_result) {
    size_t padding = tensor->type.quantized ? sp_row_size(tensor->type, PADDED_ROW) : 0;
    for (int i = 1; i <= 2 && is_result && sp_tensor_has_op(tensor, "FLASH_ATTN_EXT"); i++) {
        padding += ALIGNMENT + (size_t) sp_tensor_elements(tensor->sources[i]) * sizeof(ggml_fp16_t);
    }
    return padding;
}

static void lay_out(struct scene * scene, const struct sp_tensor * node) {
    for (int i = 0; i < N_TENSORS; i++) {
        const struct sp_tensor * tensor = scene->tensors[i] = i < SP_MAX_SOURCES ? node->sources[i] : node;
        int * owner = &scene->owners[i];
        while (tensor && (!scene->tensors[*owner] || sp_root_of(scene->tensors[*owner]) != sp_root_of(tensor))) {
            ++*owner;
        }
        if (tensor && *owner == i) {
            size_t * used = &scene->used[tensor->in_compute_buffer];
            scene->offsets[i] = *used + SP_GUARD_BYTES;
            scene->paddings[i] = padding_of(tensor, i == SP_MAX_SOURCES);
            *used = (scene->offsets[i] + sp_root_bytes(tensor) + scene->paddings[i] + SP_GUARD_BYTES + ALIGNMENT - 1) /
                    ALIGNMENT * ALIGNMENT;
        }
    }
}

static ggml_backend_buffer_t buffer_for(ggml_backend_t cuda, bool is_compute, size_t bytes) {
    enum { LEAST = 1 << 24 };
    static ggml_backend_buffer_t buffers[2];
    ggml_backend_buffer_t * buffer = &buffers[is_compute];
    if (!*buffer || ggml_backend_buffer_get_size(*buffer) < bytes) {
        ggml_backend_buffer_free(*buffer);
        *buffer = ggml_backend_alloc_buffer(cuda, bytes < LEAST ? LEAST : bytes);
        if (*buffer) {
            ggml_backend_buffer_set_usage(*buffer, is_compute ? GGML_BACKEND_BUFFER_USAGE_COMPUTE
                                                              : GGML_BACKEND_BUFFER_USAGE_WEIGHTS);
        }
    }
    return *buffer;
}

// A root with its padding and guard zones, as bytes.
static struct ggml_tensor surroundings_of(const struct scene * scene, int owner) {
    size_t bytes = SP_GUARD_BYTES + sp_root_bytes(scene->tensors[owner]) + scene->paddings[owner] + SP_GUARD_BYTES;
    return (struct ggml_tensor) {GGML_TYPE_I8,
                                 scene->roots[owner].buffer,
                                 {(int64_t) bytes, 1, 1, 1},
                                 {1, bytes, bytes, bytes},
                                 .data = (char *) scene->roots[owner].data - SP_GUARD_BYTES};
}

static void upload(const struct scene * scene, const struct sp_image * image, int owner) {
    const struct sp_tensor * tensor = scene->tensors[owner];
    struct ggml_tensor all = surroundings_of(scene, owner);
    size_t bytes = sp_root_bytes(tensor);
    char * data = memset(sp_allocate(all.nb[1], 1), SP_GUARD_BYTE, all.nb[1]);
    memset(data + SP_GUARD_BYTES + bytes, 0, scene->paddings[owner]);
    if (owner < SP_MAX_SOURCES || tensor->parent) {
        memcpy(data + SP_GUARD_BYTES, sp_image_root(image, tensor), bytes);
    }
    ggml_backend_tensor_set(&all, data, 0, all.nb[1]);
    free(data);
}

static bool set_up(ggml_backend_t cuda, struct scene * scene, const struct sp_image * image) {
    struct ggml_tensor * node = &scene->mirrors[SP_MAX_SOURCES];
    for (int i = 0; i < N_TENSORS; i++) {
        const struct sp_tensor * tensor = scene->tensors[i];
        struct ggml_tensor * root = &scene->roots[scene->owners[i]];
        if (tensor && scene->owners[i] == i) {
            ggml_backend_buffer_t buffer =
                buffer_for(cuda, tensor->in_compute_buffer, scene->used[tensor->in_compute_buffer]);
            if (!buffer) {
                return false;
            }
            *root = sp_ggml_leaf(sp_root_of(tensor), (char *) ggml_backend_buffer_get_base(buffer) + scene->offsets[i]);
            root->buffer = buffer;
            upload(scene, image, i);
        }
        if (tensor) {
            scene->mirrors[i] = sp_ggml_leaf(tensor, (char *) root->data + (tensor->parent ? tensor->offset : 0));
            scene->mirrors[i].buffer = root->buffer;
            scene->mirrors[i].view_src = tensor->parent ? root : NULL;
            scene->mirrors[i].view_offs = tensor->offset;
        }
    }
    sp_ggml_set_operation(node, scene->tensors[SP_MAX_SOURCES]);
    for (int i = 0; i < SP_MAX_SOURCES; i++) {
        node->src[i] = scene->tensors[i] ? &scene->mirrors[i] : NULL;
    }
    return true;
}

static bool is_guard(const char * zone) {
    return *zone == SP_GUARD_BYTE && memcmp(zone, zone + 1, SP_GUARD_BYTES - 1) == 0;
}

// Returns the result's root, after a guard zone, or NULL if the backend does not take the node.
static char * compute(ggml_backend_t cuda, struct scene * scene, struct sp_trial * trial) {
    struct ggml_tensor *node = &scene->mirrors[SP_MAX_SOURCES],
                       all = surroundings_of(scene, scene->owners[SP_MAX_SOURCES]);
    running = trial;
    *trial = (struct sp_trial) {SP_ENDING_FAULTED, .is_over = true};
    alarm(SECONDS_A_NODE);
    char * written = ggml_backend_supports_op(cuda, node) ? sp_allocate(all.nb[1], 1) : NULL;
    if (written) {
        if (!sp_ggml_compute(cuda, node)) {
            die_of_abort("the backend reported a failure");
        }
        ggml_backend_tensor_get(&all, written, 0, all.nb[1]);
    }
    alarm(0);
    running = NULL;
    trial->ending = !written                                                              ? SP_ENDING_DECLINED
                    : is_guard(written) && is_guard(written + all.nb[1] - SP_GUARD_BYTES) ? SP_ENDING_RAN
                                                                                          : SP_ENDING_WRONG;
    return written;
}

static bool try_node(ggml_backend_t cuda, const struct sp_image * image, const struct sp_tensor * node,
                     struct sp_trial * trial, int n_threads) {
    bool collide = false;
    sp_seed_ids(image, node, &collide);
    char *written = NULL, *expected = NULL;
    if (!trial->is_over && sp_ggml_knows(node)) {
        struct scene scene = {0};
        lay_out(&scene, node);
        if (!set_up(cuda, &scene, image)) {
            return false;
        }
        written = compute(cuda, &scene, trial);
    }
    trial->is_over = true;
    if (!trial->kills_cpu && !collide && !sp_reference_refusal(node)) {
        trial->kills_cpu = true;
        expected = sp_reference_compute(image, node, n_threads);
        trial->kills_cpu = false;
    }
    if (written) {
        struct sp_comparison comparison = sp_compare(image, node, expected, written + SP_GUARD_BYTES);
        comparison.strays |= trial->ending == SP_ENDING_WRONG;
        trial->error = comparison.error;
        trial->ending = sp_comparison_fails(&comparison) ? SP_ENDING_WRONG
                        : comparison.is_made             ? SP_ENDING_FINE
                                                         : SP_ENDING_RAN;
        snprintf(trial->said, sizeof trial->said, "%s", comparison.strays ? "it wrote outside its result" : "");
    } else {
        expected ? sp_scatter(node, expected, sp_image_root(image, node)) : sp_seed_result(image, node);
    }
    free(written);
    free(expected);
    return true;
}

bool sp_trials_run(ggml_backend_t cuda, const struct sp_execution * execution, uint64_t seed, int n_threads,
                   struct sp_error * error) {
    const struct sp_plan * plan = &execution->plan;
    size_t end = 0;
    for (size_t i = 0; i < plan->steps.count; i++) {
        enum sp_site site = plan->steps.items[i].site;
        end = (site == SP_SITE_GPU || site == SP_SITE_CPU) && !execution->trials[i].is_over ? i + 1 : end;
    }
    struct sp_image image = {0};
    bool works = !end || sp_image_make(plan, seed, &image, error);
    if (end && works) {
        sp_seed_inputs(&image);
    }
    for (size_t i = 0; works && i < end; i++) {
        const struct sp_step * step = &plan->steps.items[i];
        if (step->site == SP_SITE_GPU || step->site == SP_SITE_CPU) {
            works = try_node(cuda, &image, step->node, &execution->trials[i], n_threads) ||
                    sp_fail(error, "ggml's CUDA backend has no memory for node %zu", i);
        }
    }
    sp_image_free(&image);
    return works;
}
