#include "runtime/exec/image.h"

#include <string.h>
#include <unistd.h>

bool sp_image_make(const struct sp_plan * plan, uint64_t seed, struct sp_image * image, struct sp_error * error) {
    *image = (struct sp_image) {plan, sp_allocate(plan->buffers.count, sizeof(char *)), seed};
    double needed = 0, memory = (double) sysconf(_SC_PHYS_PAGES) * (double) sysconf(_SC_PAGESIZE), largest = 0;
    for (size_t i = 0; i < plan->buffers.count; i++) {
        needed += plan->buffers.items[i].has_tensors ? (double) plan->buffers.items[i].bytes : 0;
    }
    // A view that repeats its root's bytes is larger once it is packed.
    for (size_t i = 0; i < plan->steps.count; i++) {
        const struct sp_step * step = &plan->steps.items[i];
        for (int j = 0; j < SP_MAX_SOURCES && (step->site == SP_SITE_GPU || step->site == SP_SITE_CPU); j++) {
            double bytes = step->node->sources[j] ? (double) sp_packed_bytes(step->node->sources[j]) : 0;
            largest = bytes > largest ? bytes : largest;
        }
    }
    if (needed + largest > memory / 2) {
        return sp_fail(error, "its tensors take %.1f GiB, and the limit is half of this machine's %.1f GiB",
                       (needed + largest) / (1 << 30), memory / (1 << 30));
    }
    for (size_t i = 0; i < plan->buffers.count; i++) {
        image->buffers[i] =
            plan->buffers.items[i].has_tensors ? sp_allocate((size_t) plan->buffers.items[i].bytes, 1) : NULL;
    }
    return true;
}

void sp_image_free(struct sp_image * image) {
    for (size_t i = 0; image->buffers && i < image->plan->buffers.count; i++) {
        free(image->buffers[i]);
    }
    free((void *) image->buffers);
    image->buffers = NULL;
}

char * sp_image_root(const struct sp_image * image, const struct sp_tensor * tensor) {
    return image->buffers[sp_plan_view(image->plan, tensor).buffer];
}

size_t sp_packed_bytes(const struct sp_tensor * tensor) {
    return sp_multiply_add((uint64_t) (sp_tensor_elements(tensor) / tensor->type.block), tensor->type.size, 0);
}

// Only one of `packed` and `root` is written.
static void carry(const struct sp_tensor * t, char * packed, char * root, bool scatters) {
    size_t n_blocks = (size_t) (t->ne[0] / t->type.block), n_runs = sp_tensor_has_contiguous_rows(t) ? 1 : n_blocks;
    size_t n_rows = sp_tensor_is_empty(t) ? 0 : (size_t) (t->ne[1] * t->ne[2] * t->ne[3]);
    size_t ne1 = (size_t) t->ne[1], ne2 = (size_t) t->ne[2];
    for (size_t row = 0; row < n_rows; row++) {
        char * at = root + (t->parent ? t->offset : 0) + row % ne1 * t->nb[1] + row / ne1 % ne2 * t->nb[2] +
                    row / ne1 / ne2 * t->nb[3];
        size_t run = n_blocks / n_runs * t->type.size;
        for (size_t i = 0; i < n_runs; i++, at += t->nb[0], packed += run) {
            memcpy(scatters ? at : packed, scatters ? packed : at, run);
        }
    }
}

char * sp_gather(const struct sp_tensor * tensor, const char * root) {
    char * packed = sp_allocate(sp_packed_bytes(tensor), 1);
    carry(tensor, packed, (char *) root, false);
    return packed;
}

void sp_scatter(const struct sp_tensor * tensor, const char * packed, char * root) {
    carry(tensor, (char *) packed, root, true);
}
