// A target machine from LLVM's C API lists constructors in .ctors, which a program linked by lld never runs.
#include "analyzer/instrument/passes.h"

#include <llvm-c/Comdat.h>

enum { DEFAULT_PRIORITY = 65535 };

static void move_list(struct sp_rewriter * rewriter, const char * name, const char * section) {
    LLVMValueRef list = LLVMGetNamedGlobal(rewriter->module, name);
    if (!list) {
        return;
    }
    for (unsigned i = 0; i < LLVMGetArrayLength2(LLVMGlobalGetValueType(list)); i++) {
        LLVMValueRef entry = LLVMGetAggregateElement(LLVMGetInitializer(list), i);
        unsigned long long priority = LLVMConstIntGetZExtValue(LLVMGetAggregateElement(entry, 0));
        LLVMValueRef owner = LLVMGetAggregateElement(entry, 2);
        LLVMValueRef slot = LLVMAddGlobal(rewriter->module, rewriter->pointer, "sp.constructor");
        LLVMSetInitializer(slot, LLVMGetAggregateElement(entry, 1));
        LLVMSetLinkage(slot, LLVMPrivateLinkage);
        LLVMSetAlignment(slot, sizeof(void *));
        LLVMSetSection(slot, priority == DEFAULT_PRIORITY ? section : sp_format("%s.%llu", section, priority));
        if (LLVMIsAGlobalObject(owner)) {
            LLVMSetComdat(slot, LLVMGetComdat(owner)); // so that it is dropped with a duplicate
        }
    }
    LLVMDeleteGlobal(list);
}

void sp_use_init_arrays(struct sp_rewriter * rewriter) {
    move_list(rewriter, "llvm.global_ctors", ".init_array");
    move_list(rewriter, "llvm.global_dtors", ".fini_array");
}
