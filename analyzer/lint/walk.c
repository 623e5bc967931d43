#include "analyzer/lint/walk.h"

#include "analyzer/lint/variables.h"
#include "analyzer/source/unit.h"
#include "base/file.h"

// A variable with a longer history is taken as unknown, so that no rule takes exponential time.
enum { MAX_VALUE_SIZE = 2000 };

struct walk {
    sp_call_visitor * visit;
    void * context;
    CXFile main, file;
    struct sp_place function;
    struct sp_variables variables;
};

static const char * take(CXString string) {
    const char * copy = sp_format("%s", clang_getCString(string) ? clang_getCString(string) : "");
    clang_disposeString(string);
    return copy;
}

static void locate(CXCursor cursor, int * line, int * column) {
    unsigned position[2] = {0};
    clang_getFileLocation(clang_getCursorLocation(cursor), NULL, &position[0], &position[1], NULL);
    *line = (int) position[0];
    *column = (int) position[1];
}

static void read_type(CXCursor cursor, struct sp_expression * expression) {
    CXType type = clang_getCanonicalType(clang_getCursorType(cursor));
    if ((type.kind < CXType_Bool || type.kind > CXType_Int128) && type.kind != CXType_Enum) {
        return;
    }
    expression->bits = (int) clang_Type_getSizeOf(type) * 8;
    expression->is_size_t = type.kind == CXType_ULong || type.kind == CXType_ULongLong;
    CXEvalResult result =
        expression->form == SP_FORM_CALL || expression->form == SP_FORM_INDEX ? NULL : clang_Cursor_Evaluate(cursor);
    if (result) {
        expression->is_constant = clang_EvalResult_getKind(result) == CXEval_Int;
        expression->number = expression->is_constant ? clang_EvalResult_getAsLongLong(result) : 0;
        clang_EvalResult_dispose(result);
    }
}

static enum sp_form form_of(CXCursor cursor) {
    switch (cursor.kind) {
    case CXCursor_IntegerLiteral:
        return SP_FORM_NUMBER;
    case CXCursor_UnaryExpr:
        return SP_FORM_SIZEOF;
    case CXCursor_DeclRefExpr:
        return SP_FORM_NAME;
    case CXCursor_MemberRefExpr:
        return SP_FORM_MEMBER;
    case CXCursor_ArraySubscriptExpr:
        return SP_FORM_INDEX;
    case CXCursor_CallExpr:
        return SP_FORM_CALL;
    case CXCursor_BinaryOperator:
        return SP_FORM_BINARY;
    case CXCursor_ConditionalOperator:
        return SP_FORM_CHOICE;
    default:
        return SP_FORM_OTHER;
    }
}

static void forget_reassigned(const struct walk * walk) {
    for (size_t i = 0; i < walk->variables.count; i++) {
        if (walk->variables.items[i]->is_reassigned) {
            sp_variable_set(walk->variables.items[i], NULL);
        }
    }
}

// Where paths may meet, a variable keeps its value only if none of them assigns to it.
static void forget_at(const struct walk * walk, CXCursor cursor, size_t child, size_t n_children) {
    enum CXCursorKind kind = cursor.kind;
    enum CXBinaryOperatorKind operation = clang_getCursorBinaryOperatorKind(cursor);
    bool repeats = kind == CXCursor_ForStmt || kind == CXCursor_WhileStmt || kind == CXCursor_DoStmt ||
                   kind == CXCursor_CXXForRangeStmt;
    bool branches = kind == CXCursor_IfStmt || kind == CXCursor_SwitchStmt || kind == CXCursor_CXXTryStmt ||
                    kind == CXCursor_ConditionalOperator || operation == CXBinaryOperator_LAnd ||
                    operation == CXBinaryOperator_LOr;
    if (kind == CXCursor_LambdaExpr || kind == CXCursor_LabelStmt || kind == CXCursor_CaseStmt ||
        kind == CXCursor_DefaultStmt) {
        if (!child) {
            forget_reassigned(walk);
        }
    } else if (repeats || (branches && (child > 1 || child == n_children || kind == CXCursor_CXXTryStmt))) {
        sp_variables_forget(&walk->variables, cursor);
    }
}

static void track_variables(const struct walk * walk, CXCursor cursor, const struct sp_cursors * children,
                            struct sp_expression * expression) {
    struct sp_variable * variable = cursor.kind == CXCursor_DeclRefExpr || cursor.kind == CXCursor_VarDecl
                                        ? sp_variable_at(&walk->variables, cursor)
                                        : NULL;
    const struct sp_expression * last =
        expression->operands.count ? expression->operands.items[expression->operands.count - 1] : NULL;
    last = last && last->size <= MAX_VALUE_SIZE ? last : NULL;
    if (variable && cursor.kind == CXCursor_VarDecl) {
        sp_variable_set(variable, clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(cursor)) ? NULL : last);
    } else if (variable) {
        expression->value = variable->value;
        expression->identity = variable->identity;
        expression->is_counter = variable->is_counter;
        expression->size += variable->value ? variable->value->size : 0;
    } else if (sp_expression_is(expression, SP_FORM_BINARY, "=") || cursor.kind == CXCursor_CompoundAssignOperator) {
        sp_variables_forget(&walk->variables, cursor);
        variable = expression->form == SP_FORM_BINARY && children->count
                       ? sp_variable_at(&walk->variables, children->items[0])
                       : NULL;
        if (variable) {
            sp_variable_set(variable, last);
        }
    }
}

// Statements are read as expressions of no known form.
static const struct sp_expression * read_cursor(struct walk * walk, CXCursor wrapped) {
    CXCursor cursor = sp_cursor_core(wrapped);
    struct sp_expression * expression = sp_allocate(1, sizeof *expression);
    struct sp_cursors children = sp_children_of(cursor);
    *expression = (struct sp_expression) {form_of(cursor), .size = 1};
    expression->name = expression->form == SP_FORM_OTHER ? "" : take(clang_getCursorSpelling(cursor));
    locate(cursor, &expression->line, &expression->column);
    int n_arguments = expression->form == SP_FORM_CALL ? clang_Cursor_getNumArguments(cursor) : 0;
    for (size_t i = 0; i < children.count; i++) {
        forget_at(walk, cursor, i, children.count);
        const struct sp_expression * operand = read_cursor(walk, children.items[i]);
        bool is_operand = expression->form == SP_FORM_CALL ? i + (size_t) n_arguments >= children.count
                                                           : clang_isExpression(children.items[i].kind);
        if (is_operand) {
            SP_PUSH(&expression->operands, operand);
            expression->size += operand->size > MAX_VALUE_SIZE ? MAX_VALUE_SIZE : operand->size;
        }
    }
    forget_at(walk, cursor, children.count, children.count);
    size_t needed = expression->form == SP_FORM_CHOICE                                        ? 3
                    : expression->form == SP_FORM_INDEX || expression->form == SP_FORM_BINARY ? 2
                                                                                              : 0;
    expression->form = expression->operands.count < needed ? SP_FORM_OTHER : expression->form;
    if (clang_isExpression(cursor.kind)) {
        read_type(cursor, expression);
    }
    track_variables(walk, cursor, &children, expression);
    if (expression->form == SP_FORM_CALL && sp_starts_with(expression->name, "ggml_")) {
        walk->visit(expression, walk->function, walk->context);
    }
    free(children.items);
    return expression;
}

static const char * qualified_name(CXCursor cursor) {
    CXCursor parent = clang_getCursorSemanticParent(cursor);
    const char * name = take(clang_getCursorSpelling(cursor));
    return clang_isDeclaration(parent.kind) && parent.kind != CXCursor_LinkageSpec
               ? sp_format("%s::%s", qualified_name(parent), name)
               : name;
}

static enum CXChildVisitResult find_functions(CXCursor cursor, CXCursor parent, CXClientData context) {
    (void) parent;
    struct walk * walk = context;
    enum CXCursorKind kind = cursor.kind;
    CXFile file = NULL;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, NULL, NULL, NULL);
    if (file != walk->file) {
        walk->file = file;
        walk->function.file = file ? sp_path_resolve(".", take(clang_getFileName(file))) : "";
    }
    const char * path = walk->function.file;
    if (!file || (!clang_File_isEqual(file, walk->main) && !sp_is_c_source(path) && !sp_is_cpp_source(path))) {
        return CXChildVisit_Continue;
    }
    if (kind != CXCursor_FunctionDecl && kind != CXCursor_CXXMethod && kind != CXCursor_Constructor &&
        kind != CXCursor_Destructor && kind != CXCursor_FunctionTemplate && kind != CXCursor_LambdaExpr) {
        return CXChildVisit_Recurse;
    }
    walk->function.function = qualified_name(cursor);
    locate(cursor, &walk->function.function_line, &(int) {0});
    walk->variables = sp_variables_of(cursor);
    read_cursor(walk, cursor);
    return CXChildVisit_Continue;
}

void sp_walk_calls(CXTranslationUnit unit, sp_call_visitor * visit, void * context) {
    clang_visitChildren(clang_getTranslationUnitCursor(unit), find_functions,
                        &(struct walk) {.visit = visit,
                                        .context = context,
                                        .main = clang_getFile(unit, take(clang_getTranslationUnitSpelling(unit)))});
}
