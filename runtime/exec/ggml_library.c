#include "runtime/exec/ggml_library.h"

#include "base/file.h"
#include "base/process.h"
#include "runtime/ggml/probe.h"

#include <assert.h>
#include <dirent.h>
#include <dlfcn.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_NAMES = 256, NAME_BYTES = 32 };

static struct names {
    char ops[MAX_NAMES][NAME_BYTES], types[MAX_NAMES][NAME_BYTES];
} * names;
static void * cpu_library;

static void leave(int signal) {
    (void) signal;
    _exit(EXIT_SUCCESS);
}

static void leave_quietly(const char * message) {
    (void) message;
    leave(0);
}

// ggml does not say how many operations or types it has, so a child asks for names until one is no name or kills it.
static void list_names(char (*list)[NAME_BYTES], bool of_ops) {
    pid_t child = fork();
    if (child == 0) {
        ggml_set_abort_callback(leave_quietly);
        signal(SIGSEGV, leave);
        signal(SIGBUS, leave);
        for (int i = 0; i < MAX_NAMES; i++) {
            const char * name = of_ops ? ggml_op_name((enum ggml_op) i) : ggml_type_name((enum ggml_type) i);
            if (of_ops ? !name || name[strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")]
                       : sp_equal(name, "NONE")) {
                break;
            }
            snprintf(list[i], NAME_BYTES, "%s", name ? name : "");
        }
        leave(0);
    }
    if (child > 0) {
        sp_process_wait(child);
    }
}

static char * library_folder(void) {
    Dl_info base = {0};
    return sp_path_parent(dladdr(ggml_type_name(GGML_TYPE_F32), &base) ? base.dli_fname : ".");
}

// Beside the base library, or where ggml's own build puts a backend.
static struct sp_strings backend_files(const char * pattern) {
    struct sp_strings files = {0};
    const struct sp_strings * places = SP_STRINGS(".", "ggml-cuda", "../bin");
    for (size_t i = 0; !files.count && i < places->count; i++) {
        const char * folder = sp_path_resolve(library_folder(), places->items[i]);
        DIR * listing = opendir(folder);
        for (const struct dirent * entry; listing && (entry = readdir(listing));) {
            if (sp_strings_match(SP_STRINGS(pattern), entry->d_name)) {
                SP_PUSH(&files, sp_format("%s/%s", folder, entry->d_name));
            }
        }
        if (listing) {
            closedir(listing);
        }
    }
    return files;
}

// A build for many processors has one library for each, which scores this one.
static void * load_cpu_library(void) {
    struct sp_strings files = backend_files("libggml-cpu*.so");
    void * best = NULL;
    int best_score = 0;
    for (size_t i = 0; i < files.count; i++) {
        void * library = dlopen(files.items[i], RTLD_NOW);
        int (*score_of)(void) = library ? dlsym(library, "ggml_backend_score") : NULL;
        int score = score_of ? score_of() : library != NULL;
        best = score > best_score ? library : best;
        best_score = score > best_score ? score : best_score;
    }
    return best;
}

bool sp_ggml_open(struct sp_error * error) {
    if (cpu_library) {
        return true;
    }
    if (!sp_ggml_structs_are_known()) {
        return sp_fail(error, "the ggml in %s lays out its tensors in a way that shapeproof does not know",
                       library_folder());
    }
    names = mmap(NULL, sizeof *names, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (names == MAP_FAILED) {
        return sp_fail(error, "cannot make shared memory");
    }
    list_names(names->ops, true);
    list_names(names->types, false);
    cpu_library = dlsym(RTLD_DEFAULT, "ggml_backend_cpu_init") ? dlopen(NULL, RTLD_NOW) : load_cpu_library();
    return cpu_library || sp_fail(error, "cannot load a libggml-cpu.so from %s", library_folder());
}

ggml_backend_t sp_ggml_cpu(int n_threads) {
    static ggml_backend_t backend;
    backend = backend ? backend : ((ggml_backend_t (*)(void)) dlsym(cpu_library, "ggml_backend_cpu_init"))();
    ((void (*)(ggml_backend_t, int)) dlsym(cpu_library, "ggml_backend_cpu_set_n_threads"))(backend, n_threads);
    return backend;
}

ggml_backend_t sp_ggml_cuda(struct sp_error * error) {
    struct sp_strings files = backend_files("libggml-cuda.so");
    if (!files.count) {
        sp_fail(error, "the ggml in %s has no libggml-cuda.so; --ggml names the folder of your build",
                library_folder());
        return NULL;
    }
    void * library = dlopen(files.items[0], RTLD_NOW);
    ggml_backend_t (*start)(int device) = library ? dlsym(library, "ggml_backend_cuda_init") : NULL;
    if (!start) {
        sp_fail(error, "cannot load ggml's CUDA backend: %s", dlerror());
        return NULL;
    }
    ggml_backend_t backend = start(0);
    if (!backend) {
        sp_fail(error, "there is no GPU for ggml's CUDA backend to run on");
    }
    return backend;
}

static int find(char (*list)[NAME_BYTES], const char * name) {
    for (int i = 0; *name && i < MAX_NAMES; i++) {
        if (strcmp(list[i], name) == 0) {
            return i;
        }
    }
    return -1;
}

int sp_ggml_type(struct sp_type type) {
    int found = find(names->types, type.name);
    bool agrees = found >= 0 && ggml_type_size((enum ggml_type) found) == type.size &&
                  ggml_blck_size((enum ggml_type) found) == type.block;
    return agrees ? found : -1;
}

// A capture does not hold a custom operation's function.
int sp_ggml_op(const char * op) {
    return strstr(op, "CUSTOM") ? -1 : find(names->ops, op);
}

bool sp_ggml_knows(const struct sp_tensor * node) {
    bool known = sp_ggml_op(node->op) >= 0 && sp_ggml_type(node->type) >= 0;
    for (int i = 0; i < SP_MAX_SOURCES; i++) {
        known &= !node->sources[i] || sp_ggml_type(node->sources[i]->type) >= 0;
    }
    return known;
}

struct ggml_tensor sp_ggml_leaf(const struct sp_tensor * tensor, void * data) {
    int type = sp_ggml_type(tensor->type);
    assert(type >= 0);
    struct ggml_tensor leaf = {.type = (enum ggml_type) type, .data = data};
    memcpy(leaf.ne, tensor->ne, sizeof leaf.ne);
    memcpy(leaf.nb, tensor->nb, sizeof leaf.nb);
    snprintf(leaf.name, sizeof leaf.name, "%s", tensor->name);
    return leaf;
}

void sp_ggml_set_operation(struct ggml_tensor * tensor, const struct sp_tensor * node) {
    int op = sp_ggml_op(node->op);
    assert(op >= 0);
    tensor->op = (enum ggml_op) op;
    memcpy(tensor->op_params, node->op_params, sizeof tensor->op_params);
}

bool sp_ggml_compute(ggml_backend_t backend, struct ggml_tensor * node) {
    enum { MAX_TENSORS = 32 };
    struct ggml_context * context =
        ggml_init((struct ggml_init_params) {ggml_graph_overhead_custom(MAX_TENSORS, false), NULL, true});
    struct ggml_cgraph * graph = ggml_new_graph_custom(context, MAX_TENSORS, false);
    ggml_build_forward_expand(graph, node);
    enum ggml_status status = ggml_backend_graph_compute(backend, graph);
    ggml_free(context);
    return status == GGML_STATUS_SUCCESS;
}
