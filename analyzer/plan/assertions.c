#include "analyzer/plan/assertions.h"

#include "analyzer/source/functions.h"
#include "rules/ops.h"

#include <ctype.h>
#include <dirent.h>
#include <fnmatch.h>
#include <string.h>

// The kernel functions, after their prefix, that are not named after their operation.
static const struct {
    const char *function, *op;
} aliases[] = {{"dup", "CPY"},
               {"dup", "CONT"},
               {"cpy", "CONT"},
               {"cpy", "DUP"},
               {"reglu", "GLU"},
               {"geglu", "GLU"},
               {"swiglu", "GLU"},
               {"unary_gated", "GLU"},
               {"gelu", "UNARY"},
               {"silu", "UNARY"},
               {"xielu", "UNARY"},
               {"gla", "GATED_LINEAR_ATTN"},
               {"rope", "ROPE_BACK"},
               {"soft_max_ext_back", "SOFT_MAX_BACK"},
               {"diag_mask", "DIAG_MASK_INF"},
               {"diag_mask", "DIAG_MASK_ZERO"},
               {"conv2d", "CONV_2D"},
               {"conv2d_dw", "CONV_2D_DW"},
               {"pool2d", "POOL_2D"},
               {"conv_2d_transpose", "CONV_TRANSPOSE_2D"}};

// The length of `name` if the function is called so, or so and then an underscore; else 0.
static size_t match_length(const char * function, const char * name) {
    size_t length = strlen(name);
    return strncasecmp(function, name, length) == 0 && (!function[length] || function[length] == '_') ? length : 0;
}

static size_t affinity(const char * function, const char * op) {
    size_t best = match_length(function, op);
    for (size_t i = 0; i < SP_COUNT(aliases); i++) {
        size_t length = sp_equal(aliases[i].op, op) ? match_length(function, aliases[i].function) : 0;
        best = length > best ? length : best;
    }
    return best;
}

// mul_mat_id is not a kernel of MUL_MAT, nor that of MUL. A fused kernel tests its own conditions before it is chosen.
static bool is_kernel_of(const char * function, const char * op) {
    const struct sp_strings * prefixes = SP_STRINGS("ggml_compute_forward_", "ggml_cuda_op_", "ggml_cuda_");
    size_t at = 0;
    while (at < prefixes->count && !sp_starts_with(function, prefixes->items[at])) {
        at++;
    }
    function += at < prefixes->count ? strlen(prefixes->items[at]) : strlen(function);
    size_t own = strstr(function, "fuse") ? 0 : affinity(function, op);
    for (const struct sp_op * other = sp_ops; own && other->name; other++) {
        own = affinity(function, other->name) > own ? 0 : own;
    }
    return own > 0;
}

// What a constructor or ggml itself guarantees: the result's type, shape and strides, and the scratch memory.
static bool is_guaranteed(const char * condition) {
    return sp_strings_match(SP_STRINGS("dst -> * == *", "ggml_is_contiguous* ( dst )", "ggml_is_scalar ( dst )",
                                       "nb[0-3] [<=]= *", "ne[0-3] == *", "ggml_are_same_shape ( src0 , dst )",
                                       "ggml_nelements ( dst ) == *", "ggml_nrows ( dst ) == *", "params -> *",
                                       "ggml_can_repeat ( src[01] , * )", "src0 -> type == dst -> type",
                                       "dim [<>]* [04]"),
                            condition) &&
           !strstr(condition, "&&");
}

static bool implies(enum sp_layout known, enum sp_layout asserted) {
    // The kernels that test for packed rows and then for nb0 differ from SP_DENSE only where a row is one block long.
    return known == asserted || (known != SP_GAPLESS && asserted != SP_GAPLESS && known > asserted) ||
           (known == SP_PACKED && asserted == SP_GAPLESS);
}

// Whether the condition is about one source, and the table has a need of that kind for it.
static bool is_listed(const char * condition, const struct sp_need * needs) {
    static const struct {
        const char * pattern;
        enum sp_layout layout;
    } layouts[] = {{"ggml_is_contiguous ( src%d )", SP_PACKED},
                   {"ggml_is_contiguous_1 ( src%d )", SP_PACKED_1},
                   {"ggml_is_contiguous_2 ( src%d )", SP_PACKED_2},
                   {"ggml_is_contiguous_rows ( src%d )", SP_ROWS},
                   {"ggml_is_contiguously_allocated ( src%d )", SP_GAPLESS},
                   {"nb%d0 == [gst]*", SP_DENSE},
                   {"src%d -> nb \\[ 0 ] == [gst]*", SP_DENSE}};
    for (int i = 0; i < SP_MAX_NEEDS; i++) {
        bool listed = needs[i].types && (fnmatch(sp_format("src%d -> type == *", i), condition, 0) == 0 ||
                                         sp_equal(sp_format("src0 -> type == src%d -> type", i), condition));
        for (size_t j = 0; j < SP_COUNT(layouts); j++) {
            listed |= implies(needs[i].layout, layouts[j].layout) &&
                      fnmatch(sp_format(layouts[j].pattern, i), condition, 0) == 0;
        }
        if (listed) {
            return true;
        }
    }
    return false;
}

// What the functions beside the table restate, or the operation's constructor asserts.
static bool is_restated(const char * op, const char * condition) {
    static const char * const restated[][2] = {
        {"*NORM", "eps >= 0.0f"},
        {"ROPE*", "n_dims *"},
        {"ROPE*", "sections*"},
        {"ROPE*", "src[12] -> *"},
        {"MUL_MAT*", "nb[01]0 == *"},
        {"MUL_MAT*", "src1 -> type == GGML_TYPE_F32"},
        {"MUL_MAT*", "ne1[23] % ne0[23] == 0"},
        {"MUL_MAT_ID", "nb12 % nb11 == 0"},
        {"CONCAT", "ggml_is_contiguous* ( src[01] )"},
        {"CONCAT", "*type*"},
        {"FLASH_ATTN_EXT", "nb[qkv]0 == *"},
        {"FLASH_ATTN_EXT", "ne[qkv][01] == *"},
        {"[CD][POU]*", "*type*"},
        {"[CD][POU]*", "ne == ggml_nelements ( src1 )"},
        {"CONT", "ggml_is_contiguous ( src0 )"},
        {"CPY", "ggml_is_contiguous ( src0 )"},
        {"[GS]ET_ROWS", "src[01] -> type == *"},
        {"GET_ROWS", "ne13 == 1"},
        {"SOFT_MAX", "! src1 || src1 -> type == *"},
        {"ADD", "*type*"},
        {"ADD", "nb10 == *"},
        {"ADD", "ggml_are_same_shape ( src0 , src1 )"},
        {"ACC", "offset + *"},
        {"SET", "offset + *"},
        {"SSM_CONV", "src0 -> nb \\[ 1 ] == *"},
        {"SSM_SCAN", "nh % ng == 0"},
    };
    for (size_t i = 0; i < SP_COUNT(restated); i++) {
        if (fnmatch(restated[i][0], op, 0) == 0 && fnmatch(restated[i][1], condition, 0) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_known(const char * condition, const struct sp_op * kernel, bool cuda) {
    const char * more = strstr(condition, " && ");
    if (more && !strstr(condition, " || ")) {
        return is_known(sp_format("%.*s", (int) (more - condition), condition), kernel, cuda) &&
               is_known(more + strlen(" && "), kernel, cuda);
    }
    return *condition == '"' || is_guaranteed(condition) || is_restated(kernel->name, condition) ||
           (cuda ? is_listed(condition, kernel->cuda) || is_listed(condition, kernel->cuda_takes)
                 : is_listed(condition, kernel->cpu));
}

static void search_function(const char * path, const struct sp_function * function, bool cuda,
                            const struct sp_kernel_scope * kernels, struct sp_unknown_assertions * found) {
    struct sp_assertions assertions = {0};
    bool lexed = false;
    for (size_t i = 0; i < kernels->operations.count; i++) {
        const struct sp_op * kernel = sp_op_find(kernels->operations.items[i]);
        if (!kernel || kernel->is_view || !is_kernel_of(function->name, kernel->name) ||
            !memmem(function->text, function->size, "GGML_ASSERT", strlen("GGML_ASSERT"))) {
            continue;
        }
        if (!lexed) {
            free(sp_function_body(function, &assertions));
            lexed = true;
        }
        for (size_t j = 0; j < assertions.count; j++) {
            if (!is_known(assertions.items[j].tokens, kernel, cuda)) {
                SP_PUSH(found, (struct sp_unknown_assertion) {kernel->name,
                                                              assertions.items[j].tokens,
                                                              {path, function->name, assertions.items[j].line, 0, 0}});
            }
        }
    }
}

struct sp_unknown_assertions sp_find_unknown_assertions(const char * ggml_folder,
                                                        const struct sp_kernel_scope * kernels) {
    struct sp_unknown_assertions found = {0};
    for (size_t i = 0; ggml_folder && kernels->operations.count && i < kernels->backends.count; i++) {
        const char * folder = sp_format("%s/ggml-%s", ggml_folder, kernels->backends.items[i]);
        struct dirent ** entries = NULL;
        for (int j = 0, count = scandir(folder, &entries, NULL, alphasort); j < count; j++) {
            const char * path = sp_format("%s/%s", folder, entries[j]->d_name);
            struct sp_functions functions = sp_strings_match(SP_STRINGS("*.c", "*.cpp", "*.cu"), path)
                                                ? sp_functions_in(path)
                                                : (struct sp_functions) {0};
            for (size_t k = 0; k < functions.count; k++) {
                search_function(path, &functions.items[k], sp_equal(kernels->backends.items[i], "cuda"), kernels,
                                &found);
            }
        }
    }
    return found;
}
