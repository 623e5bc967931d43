// Runs a backend's own host code on one node, with stand-ins for the device. No kernel computes anything.
#pragma once

#include <ggml-backend.h>
#include <ggml.h>

#include "rules/rule.h"

#ifdef __cplusplus
extern "C" {
#endif

// sp_NAME_driver, for each backend of backends.def that is linked.
struct sp_driver {
    ggml_backend_t (*open)(int device);
    void (*compute)(ggml_backend_t backend, struct ggml_cgraph * graph);
    enum sp_rule of_overflow;
    bool reads_addresses; // so a view's offset matters
};

// Before the first range, so that all runs share it.
void sp_dispatch_open(enum sp_backend_id id);
// Of the words in runtime/ggml/words.h. It lasts until the next call.
struct ggml_tensor * sp_dispatch_node(const int64_t * words, size_t count);
// The backend's supports_op.
bool sp_dispatch_takes(const struct ggml_tensor * node);

// What a dispatch ends with.
struct sp_ending {
    const struct ggml_tensor * shown;                     // in a finding; may be NULL
    void (*judge)(const struct sp_violation * violation); // gets NULL for a pass, and may end the run; may be NULL
};

__attribute__((noreturn)) void sp_dispatch_run(struct ggml_tensor * node, struct sp_ending ending);

// For the stand-ins.

__attribute__((noreturn)) void sp_dispatch_pass(void);
__attribute__((noreturn)) void sp_dispatch_fail(enum sp_rule rule, const char * message);
// A number that the device gets in 32 bits, and that was computed in more.
void sp_dispatch_narrowed(const char * name, int32_t value, bool is_signed);
// Addresses that no tensor has.
void * sp_dispatch_scratch(void);
bool sp_dispatch_is_data(const void * address);

#ifdef __cplusplus
}
#endif
