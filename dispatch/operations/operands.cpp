#include "dispatch/operations/operands.h"

#include <cstring>

ggml_context * context;

namespace {
enum layout { in_order, row_gaps, plane_gaps, transposed, permuted, rotated };

constexpr size_t max_labels = 64;
int n_views;

int64_t times(int64_t a, int64_t b) {
    int64_t product = 0;
    sp_assume(!__builtin_mul_overflow(a, b, &product));
    return product;
}

void require_few(const int64_t * ne) {
    constexpr int64_t usual = int64_t{1} << 30;
    const int64_t most = sp_range("max_elements", usual, usual);
    int64_t count = 1;
    for (int i = 0; i < GGML_MAX_DIMS; i++) {
        count = times(count, ne[i]);
        sp_assume(count <= most);
    }
}

tensor with_gaps(ggml_type type, shape ne, size_t axis) {
    shape larger = ne;
    larger[axis] += axis ? 1 : ggml_blck_size(type);
    tensor parent = packed(type, larger);
    return ggml_view_4d(context, parent, ne[0], ne[1], ne[2], ne[3], parent->nb[1], parent->nb[2], parent->nb[3], 0);
}

// Axis i of the parent becomes axis to[i].
tensor reordered(ggml_type type, shape ne, std::array<int, 3> to) {
    sp_assume(!to[0] || !ggml_is_quantized(type)); // a block has only one direction
    return ggml_permute(context, packed(type, {ne[to[0]], ne[to[1]], ne[to[2]], ne[3]}), to[0], to[1], to[2], 3);
}
} // namespace

int64_t extent(const char * name) {
    return sp_range(name, 1, int64_t{1} << 24);
}

shape any_shape(ggml_type type, int rank) {
    const int64_t block = ggml_blck_size(type);
    return {block > 1 ? block * extent("n_blocks") : extent("ne0"), rank > 1 ? extent("ne1") : 1,
            rank > 2 ? extent("ne2") : 1, rank > 3 ? extent("ne3") : 1};
}

int any_of(const char * name, std::initializer_list<const char *> labels) {
    std::array<const char *, max_labels> list = {};
    size_t count = 0;
    for (const char * label : labels) {
        list[count++] = label;
    }
    return sp_choice(name, list.data());
}

ggml_type any_type(const char * name, std::initializer_list<ggml_type> types) {
    std::array<const char *, max_labels> list = {};
    size_t count = 0;
    for (const ggml_type type : types) {
        list[count++] = ggml_type_name(type);
    }
    return types.begin()[sp_choice(name, list.data())];
}

tensor packed(ggml_type type, shape ne) {
    require_few(ne.data());
    return ggml_new_tensor(context, type, GGML_MAX_DIMS, ne.data());
}

tensor operand(ggml_type type, shape ne) {
    static std::array<char, sizeof "layout0"> name = {"layout0"};
    const int chosen =
        n_views ? in_order
                : any_of(name.data(), {"packed", "row_gaps", "plane_gaps", "transposed", "permuted", "rotated"});
    name[std::strlen("layout")]++;
    n_views += chosen != in_order;
    switch (chosen) {
    case row_gaps:
    case plane_gaps:
        return with_gaps(type, ne, chosen == plane_gaps);
    case transposed:
        return reordered(type, ne, {1, 0, 2});
    case permuted:
        return reordered(type, ne, {0, 2, 1});
    case rotated:
        return reordered(type, ne, {1, 2, 0});
    default:
        return packed(type, ne);
    }
}

void require_within_limit(const ggml_tensor * made) {
    require_few(made->ne);
}
