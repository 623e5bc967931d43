#include "analyzer/instrument/shadows.h"

bool sp_is_aggregate(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMStructTypeKind || LLVMGetTypeKind(type) == LLVMArrayTypeKind;
}

static LLVMTypeRef member_type(LLVMTypeRef type, unsigned member) {
    return LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(type, member)
                                                       : LLVMGetElementType(type);
}

size_t sp_leaf_count(LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMVoidTypeKind:
    case LLVMLabelTypeKind:
    case LLVMMetadataTypeKind:
    case LLVMTokenTypeKind:
        return 0;
    case LLVMArrayTypeKind:
        return LLVMGetArrayLength2(type) * sp_leaf_count(LLVMGetElementType(type));
    case LLVMStructTypeKind: {
        size_t count = 0;
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++) {
            count += sp_leaf_count(member_type(type, i));
        }
        return count;
    }
    default:
        return 1;
    }
}

// The member that holds a leaf; `*index` becomes the leaf's number within it.
static unsigned member_with_leaf(LLVMTypeRef type, size_t * index) {
    unsigned member = 0;
    while (*index >= sp_leaf_count(member_type(type, member))) {
        *index -= sp_leaf_count(member_type(type, member++));
    }
    return member;
}

struct sp_leaf sp_leaf_at(struct sp_rewriter * rewriter, LLVMTypeRef type, size_t index) {
    uint64_t offset = 0;
    while (sp_is_aggregate(type)) {
        unsigned member = member_with_leaf(type, &index);
        offset += LLVMGetTypeKind(type) == LLVMStructTypeKind
                      ? LLVMOffsetOfElement(rewriter->layout, type, member)
                      : member * LLVMABISizeOfType(rewriter->layout, member_type(type, 0));
        type = member_type(type, member);
    }
    return (struct sp_leaf) {type, offset};
}

size_t sp_first_leaf_named(LLVMValueRef instruction) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    size_t first = 0;
    for (unsigned level = 0; level < LLVMGetNumIndices(instruction); level++) {
        unsigned member = LLVMGetIndices(instruction)[level];
        for (unsigned i = 0; i < member; i++) {
            first += sp_leaf_count(member_type(type, i));
        }
        type = member_type(type, member);
    }
    return first;
}

LLVMValueRef sp_emit_leaf_value(struct sp_rewriter * rewriter, LLVMValueRef value, size_t index) {
    while (sp_is_aggregate(LLVMTypeOf(value))) {
        value = LLVMBuildExtractValue(rewriter->builder, value, member_with_leaf(LLVMTypeOf(value), &index), "");
    }
    return value;
}

LLVMValueRef sp_shadow_of(struct sp_rewriter * rewriter, LLVMValueRef value) {
    LLVMValueRef shadow = sp_map_get(&rewriter->shadows, (uintptr_t) value);
    if (shadow) {
        return shadow;
    }
    LLVMTypeRef type = LLVMTypeOf(value);
    return sp_is_aggregate(type) ? LLVMConstNull(LLVMArrayType2(rewriter->i32, sp_leaf_count(type)))
                                 : rewriter->no_term;
}

void sp_set_shadow(struct sp_rewriter * rewriter, LLVMValueRef value, LLVMValueRef shadow) {
    sp_map_put(&rewriter->shadows, (uintptr_t) value, shadow);
}

LLVMValueRef sp_leaf_shadow(struct sp_rewriter * rewriter, LLVMValueRef value, size_t index) {
    LLVMValueRef shadow = sp_shadow_of(rewriter, value);
    return sp_is_aggregate(LLVMTypeOf(value)) ? LLVMBuildExtractValue(rewriter->builder, shadow, (unsigned) index, "")
                                              : shadow;
}

void sp_set_leaf_shadow(struct sp_rewriter * rewriter, LLVMValueRef value, size_t index, LLVMValueRef term) {
    if (sp_is_aggregate(LLVMTypeOf(value))) {
        term = LLVMBuildInsertValue(rewriter->builder, sp_shadow_of(rewriter, value), term, (unsigned) index, "");
    }
    sp_set_shadow(rewriter, value, term);
}

LLVMValueRef sp_emit_join(struct sp_rewriter * rewriter, LLVMValueRef joined, LLVMValueRef value) {
    for (size_t i = 0; i < sp_leaf_count(LLVMTypeOf(value)); i++) {
        LLVMValueRef term = sp_leaf_shadow(rewriter, value, i);
        joined = term == rewriter->no_term ? joined : SP_CALL(rewriter, i32, "sp_hook_join", joined, term);
    }
    return joined;
}

void sp_emit_concretize(struct sp_rewriter * rewriter, LLVMValueRef value) {
    for (size_t i = 0; i < sp_leaf_count(LLVMTypeOf(value)); i++) {
        LLVMValueRef term = sp_leaf_shadow(rewriter, value, i);
        if (term != rewriter->no_term) {
            SP_CALL(rewriter, nothing, "sp_hook_concretize", term);
        }
    }
}

void sp_emit_concretize_all(struct sp_rewriter * rewriter) {
    sp_emit_call(rewriter, rewriter->nothing, "sp_hook_concretize_all", NULL, 0);
}

void sp_shadow_opaquely(struct sp_rewriter * rewriter, LLVMValueRef instruction) {
    LLVMValueRef joined = rewriter->no_term;
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        joined = sp_emit_join(rewriter, joined, LLVMGetOperand(instruction, (unsigned) i));
    }
    for (size_t i = 0; i < sp_leaf_count(LLVMTypeOf(instruction)); i++) {
        sp_set_leaf_shadow(rewriter, instruction, i, joined);
    }
}

LLVMValueRef sp_emit_operation(struct sp_rewriter * rewriter, uint32_t operation, LLVMValueRef a, LLVMValueRef b) {
    b = b ? b : LLVMConstNull(LLVMTypeOf(a));
    if (sp_shadow_of(rewriter, a) == rewriter->no_term && sp_shadow_of(rewriter, b) == rewriter->no_term) {
        return rewriter->no_term;
    }
    uint32_t code = operation | (sp_is_pointer(a) ? SP_POINTERS : 0U) | sp_word_width(LLVMTypeOf(a)) << SP_WIDTH_SHIFT;
    return SP_CALL(rewriter, i32, "sp_hook_operate", sp_u32(rewriter, code), sp_shadow_of(rewriter, a),
                   sp_shadow_of(rewriter, b), sp_emit_word(rewriter, a), sp_emit_word(rewriter, b));
}
