// Shadows of the instructions that address, read and write memory.
#include "analyzer/instrument/shadows.h"

static enum sp_access access_for(LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind) {
        return SP_ACCESS_POINTER;
    }
    return sp_word_width(type) && sp_word_width(type) % 8 == 0 ? SP_ACCESS_INTEGER
           : sp_is_float(type)                                 ? SP_ACCESS_FLOAT
                                                               : SP_ACCESS_OTHER;
}

static LLVMValueRef emit_leaf_address(struct sp_rewriter * rewriter, LLVMValueRef address, struct sp_leaf leaf) {
    address = LLVMBuildPointerCast(rewriter->builder, address, rewriter->pointer, "");
    return leaf.offset ? LLVMBuildGEP2(rewriter->builder, rewriter->i8, address,
                                       (LLVMValueRef[]) {sp_u64(rewriter, leaf.offset)}, 1, "")
                       : address;
}

static LLVMValueRef size_of(struct sp_rewriter * rewriter, LLVMTypeRef type) {
    return sp_u64(rewriter, LLVMStoreSizeOfType(rewriter->layout, type));
}

void sp_shadow_load(struct sp_rewriter * rewriter, LLVMValueRef load) {
    LLVMValueRef address = LLVMGetOperand(load, 0);
    for (size_t i = 0; i < sp_leaf_count(LLVMTypeOf(load)); i++) {
        struct sp_leaf leaf = sp_leaf_at(rewriter, LLVMTypeOf(load), i);
        sp_set_leaf_shadow(rewriter, load, i,
                           SP_CALL(rewriter, i32, "sp_hook_load", emit_leaf_address(rewriter, address, leaf),
                                   sp_shadow_of(rewriter, address), size_of(rewriter, leaf.type),
                                   sp_u32(rewriter, access_for(leaf.type))));
    }
}

void sp_shadow_store(struct sp_rewriter * rewriter, LLVMValueRef store) {
    LLVMValueRef value = LLVMGetOperand(store, 0), address = LLVMGetOperand(store, 1);
    for (size_t i = 0; i < sp_leaf_count(LLVMTypeOf(value)); i++) {
        struct sp_leaf leaf = sp_leaf_at(rewriter, LLVMTypeOf(value), i);
        SP_CALL(rewriter, nothing, "sp_hook_store", emit_leaf_address(rewriter, address, leaf),
                sp_shadow_of(rewriter, address), size_of(rewriter, leaf.type), sp_u32(rewriter, access_for(leaf.type)),
                sp_leaf_shadow(rewriter, value, i), sp_emit_word(rewriter, sp_emit_leaf_value(rewriter, value, i)));
    }
}

void sp_shadow_atomic(struct sp_rewriter * rewriter, LLVMValueRef atomic) {
    for (int i = 0; i < LLVMGetNumOperands(atomic); i++) {
        sp_emit_concretize(rewriter, LLVMGetOperand(atomic, (unsigned) i));
    }
    LLVMValueRef address = LLVMGetOperand(atomic, 0), size = size_of(rewriter, LLVMTypeOf(LLVMGetOperand(atomic, 1)));
    SP_CALL(rewriter, nothing, "sp_hook_concretize_memory", address, size);
    SP_CALL(rewriter, nothing, "sp_hook_fill", address, rewriter->no_term, size);
}

void sp_shadow_address(struct sp_rewriter * rewriter, LLVMValueRef element_pointer) {
    LLVMValueRef shadow = sp_shadow_of(rewriter, LLVMGetOperand(element_pointer, 0));
    LLVMTypeRef type = LLVMGetGEPSourceElementType(element_pointer);
    for (unsigned i = 1; i < (unsigned) LLVMGetNumOperands(element_pointer); i++) {
        LLVMValueRef index = LLVMGetOperand(element_pointer, i);
        unsigned width = sp_word_width(LLVMTypeOf(index));
        if (!width || !sp_is_pointer(element_pointer)) {
            sp_shadow_opaquely(rewriter, element_pointer);
            return;
        }
        if (i > 1) {
            type = LLVMGetTypeKind(type) == LLVMStructTypeKind
                       ? LLVMStructGetTypeAtIndex(type, (unsigned) LLVMConstIntGetZExtValue(index))
                       : LLVMGetElementType(type);
        }
        if (sp_shadow_of(rewriter, index) != rewriter->no_term) {
            shadow = SP_CALL(rewriter, i32, "sp_hook_index", shadow, sp_shadow_of(rewriter, index),
                             sp_emit_word(rewriter, index), sp_u32(rewriter, width),
                             sp_u64(rewriter, LLVMABISizeOfType(rewriter->layout, type)));
        }
    }
    sp_set_shadow(rewriter, element_pointer, shadow);
}
