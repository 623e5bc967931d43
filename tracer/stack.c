#include "tracer/stack.h"

#include <execinfo.h>

extern const char image_start[] __asm__("__executable_start");
extern const char image_end[] __asm__("_end");

struct frame {
    const struct frame * caller;
    const char * return_address;
};

uint32_t sp_stack_caller_of(const void * frame) {
    return (uint32_t) (((const struct frame *) frame)->return_address - image_start - 1);
}

struct sp_stack sp_stack_here(void) {
    struct sp_stack stack = {0};
    size_t count = 0;
    // Only this program's own code is sure to keep frame pointers.
    for (const struct frame * frame = __builtin_frame_address(0);
         count < SP_MAX_FRAMES && frame->return_address > image_start && frame->return_address < image_end;
         frame = frame->caller) {
        if (sp_is_traced(frame->return_address)) {
            stack.frames[count++] = sp_stack_caller_of(frame);
        }
    }
    return stack;
}

struct sp_stack sp_stack_unwind(uintptr_t fault) {
    void * addresses[4 * SP_MAX_FRAMES];
    int depth = backtrace(addresses, 4 * SP_MAX_FRAMES);
    struct sp_stack stack = {0};
    for (int i = 0, count = 0; i < depth && count < SP_MAX_FRAMES; i++) {
        if (sp_is_traced(addresses[i])) {
            stack.frames[count++] =
                (uint32_t) ((const char *) addresses[i] - image_start - ((uintptr_t) addresses[i] != fault));
        }
    }
    return stack;
}
