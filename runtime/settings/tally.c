#include "runtime/settings/tally.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define NAME "shapeproof-tally"

static struct sp_tally * map(int file) {
    void * memory = mmap(NULL, sizeof(struct sp_tally), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

struct sp_tally * sp_tally_create(char path[SP_TALLY_PATH]) {
    int file = memfd_create(NAME, MFD_CLOEXEC);
    snprintf(path, SP_TALLY_PATH, "/proc/%d/fd/%d", getpid(), file);
    return ftruncate(file, sizeof(struct sp_tally)) == 0 ? map(file) : NULL;
}

// After an exec, the same path may lead to some other file.
struct sp_tally * sp_tally_join(const char * path) {
    char target[SP_TALLY_PATH] = {0};
    if (!path || readlink(path, target, sizeof target - 1) < 0 || !strstr(target, "memfd:" NAME)) {
        return NULL;
    }
    int file = open(path, O_RDWR | O_CLOEXEC);
    struct sp_tally * tally = map(file);
    close(file);
    return tally;
}

void sp_tally_print(const struct sp_tally * tally, int status) {
    for (uint32_t i = 0; i < tally->n_rows && i < SP_MAX_TALLY_ROWS; i++) {
        const struct sp_tally_row * row = &tally->rows[i];
        fprintf(stderr, "shapeproof: %.*s (process %d): %" PRIu64 " nodes on %.*s%s\n", SP_TALLY_NAME, row->program,
                row->process, row->nodes, SP_TALLY_NAME, row->backend,
                row->has_rules ? "" : ", which has only the general rules");
    }
    uint64_t graphs = tally->graphs, violations = tally->violations;
    if (graphs || violations) {
        fprintf(stderr, "shapeproof: %" PRIu64 " graph%s checked, %" PRIu64 " violation%s\n", graphs,
                graphs == 1 ? "" : "s", violations, violations == 1 ? "" : "s");
    } else if (!tally->refusals && status) {
        fprintf(stderr, "shapeproof: no graph was seen, so nothing was checked: the program %s %d first\n",
                WIFSIGNALED(status) ? "died of signal" : "exited with status",
                WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status));
    } else if (!tally->refusals) {
        fputs("shapeproof: no graph was seen, so nothing was checked. If the program links ggml statically, have it "
              "call sp_check_graph.\n",
              stderr);
    }
}
