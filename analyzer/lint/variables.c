#include "analyzer/lint/variables.h"

static enum CXChildVisitResult add_child(CXCursor child, CXCursor parent, CXClientData children) {
    (void) parent;
    SP_PUSH((struct sp_cursors *) children, child);
    return CXChildVisit_Continue;
}

struct sp_cursors sp_children_of(CXCursor cursor) {
    struct sp_cursors children = {0};
    clang_visitChildren(cursor, add_child, &children);
    return children;
}

CXCursor sp_cursor_core(CXCursor cursor) {
    for (bool is_wrapper = true; is_wrapper;) {
        struct sp_cursors children = sp_children_of(cursor);
        enum CXCursorKind kind = cursor.kind;
        is_wrapper = children.count && (kind == CXCursor_ParenExpr || kind == CXCursor_CStyleCastExpr ||
                                        kind == CXCursor_CXXStaticCastExpr || kind == CXCursor_CXXFunctionalCastExpr ||
                                        (kind == CXCursor_UnexposedExpr && children.count == 1));
        cursor = is_wrapper ? children.items[children.count - 1] : cursor;
        free(children.items);
    }
    return cursor;
}

struct sp_variable * sp_variable_at(const struct sp_variables * variables, CXCursor cursor) {
    CXCursor declaration = cursor.kind == CXCursor_DeclRefExpr ? clang_getCursorReferenced(cursor) : cursor;
    for (size_t i = 0; i < variables->count; i++) {
        if (clang_equalCursors(variables->items[i]->declaration, declaration)) {
            return variables->items[i];
        }
    }
    return NULL;
}

void sp_variable_set(struct sp_variable * variable, const struct sp_expression * value) {
    variable->value = variable->escapes ? NULL : value;
    variable->identity = sp_allocate(1, 1);
}

// The `t` of `t = ...` and of `t->ne[0] *= ...`, or NULL.
static struct sp_variable * assigned_by(const struct sp_variables * variables, CXCursor cursor) {
    bool assigns = cursor.kind == CXCursor_CompoundAssignOperator ||
                   (cursor.kind == CXCursor_BinaryOperator &&
                    clang_getCursorBinaryOperatorKind(cursor) == CXBinaryOperator_Assign);
    while (assigns && cursor.kind != CXCursor_DeclRefExpr) {
        struct sp_cursors children = sp_children_of(cursor);
        assigns = children.count > 0;
        cursor = assigns ? children.items[0] : cursor;
        free(children.items);
    }
    return assigns ? sp_variable_at(variables, cursor) : NULL;
}

static enum CXChildVisitResult forget(CXCursor cursor, CXCursor parent, CXClientData variables) {
    (void) parent;
    struct sp_variable * variable = assigned_by(variables, cursor);
    if (variable) {
        sp_variable_set(variable, NULL);
    }
    return CXChildVisit_Recurse;
}

void sp_variables_forget(const struct sp_variables * variables, CXCursor cursor) {
    forget(cursor, cursor, (void *) variables);
    clang_visitChildren(cursor, forget, (void *) variables);
}

struct survey {
    struct sp_variables variables;
    size_t n_outer; // inside a lambda: the variables that it may capture
};

// A read goes through an implicit cast. Any other mention of a variable that is not const may write to it.
static enum CXChildVisitResult survey_cursor(CXCursor cursor, CXCursor parent, CXClientData context) {
    struct survey * survey = context;
    if (cursor.kind == CXCursor_VarDecl || cursor.kind == CXCursor_ParmDecl) {
        CXType type = clang_getCursorType(cursor);
        struct sp_variable variable = {cursor, .escapes = !clang_isConstQualifiedType(type) &&
                                                          (type.kind == CXType_LValueReference ||
                                                           clang_Cursor_hasVarDeclGlobalStorage(cursor) == 1)};
        SP_PUSH(&survey->variables, sp_duplicate(&variable, 1, sizeof variable));
    }
    struct sp_variable *mentioned =
                           cursor.kind == CXCursor_DeclRefExpr ? sp_variable_at(&survey->variables, cursor) : NULL,
                       *assigned = assigned_by(&survey->variables, cursor);
    if (mentioned && parent.kind != CXCursor_UnexposedExpr && parent.kind != CXCursor_ConditionalOperator &&
        parent.kind != CXCursor_BinaryOperator && parent.kind != CXCursor_CompoundAssignOperator &&
        !clang_isConstQualifiedType(clang_getCursorType(cursor))) {
        mentioned->escapes = true;
        mentioned->is_counter |=
            parent.kind == CXCursor_UnaryOperator && clang_getCursorUnaryOperatorKind(parent) <= CXUnaryOperator_PreDec;
    }
    for (size_t i = 0; assigned && i < survey->variables.count; i++) {
        assigned->is_reassigned = true;
        assigned->escapes |= i < survey->n_outer && survey->variables.items[i] == assigned;
    }
    if (cursor.kind != CXCursor_LambdaExpr) {
        return CXChildVisit_Recurse;
    }
    size_t n_outer = survey->n_outer;
    survey->n_outer = survey->variables.count;
    clang_visitChildren(cursor, survey_cursor, survey);
    survey->n_outer = n_outer;
    return CXChildVisit_Continue;
}

struct sp_variables sp_variables_of(CXCursor function) {
    struct survey survey = {0};
    clang_visitChildren(function, survey_cursor, &survey);
    for (size_t i = 0; i < survey.variables.count; i++) {
        sp_variable_set(survey.variables.items[i], NULL);
    }
    return survey.variables;
}
