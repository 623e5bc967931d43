#include "term/term.h"

#include <stdlib.h>
#include <string.h>

enum { N_BUCKETS = 1 << 14, MAX_STORED_ADDENDS = 4 * SP_MAX_TERMS };

void sp_terms_init(struct sp_terms * terms) {
    *terms = (struct sp_terms) {.nodes = sp_reserve(SP_MAX_TERMS, sizeof(struct sp_node)),
                                .addends = sp_reserve(MAX_STORED_ADDENDS, sizeof(struct sp_addend)),
                                .buckets = sp_reserve(N_BUCKETS, sizeof(sp_term)),
                                .count = 1};
}

static uint64_t mix(uint64_t hash, sp_int value) {
    return (hash ^ (hash >> 29) ^ (uint64_t) value ^ (uint64_t) (value >> 65)) * 0x9E3779B97F4A7C15U;
}

static size_t bucket_of(const struct sp_node * node) {
    uint64_t hash = mix(mix(mix(node->kind, node->constant), node->range.lo), node->range.hi);
    for (size_t i = 0; i < 3; i++) {
        hash = mix(hash, node->operands[i]);
    }
    for (size_t i = 0; i < node->n_addends; i++) {
        hash = mix(mix(hash, node->addends[i].coefficient), node->addends[i].monomial);
    }
    return (hash >> 40) % N_BUCKETS;
}

static bool same_node(const struct sp_node * a, const struct sp_node * b) {
    bool same = a->kind == b->kind && a->constant == b->constant && a->range.lo == b->range.lo &&
                a->range.hi == b->range.hi && a->n_addends == b->n_addends &&
                memcmp(a->operands, b->operands, sizeof a->operands) == 0;
    for (size_t i = 0; same && i < a->n_addends; i++) {
        same =
            a->addends[i].monomial == b->addends[i].monomial && a->addends[i].coefficient == b->addends[i].coefficient;
    }
    return same;
}

static void inherit(struct sp_node * node, const struct sp_node * child) {
    node->parameters |= child->parameters;
    node->has_floats |= child->has_floats || node->kind == SP_TERM_FLOAT;
    if (node->depth <= child->depth) {
        node->depth = (uint16_t) (child->depth + 1);
    }
}

static sp_term intern(struct sp_terms * terms, struct sp_node node) {
    sp_term * bucket = &terms->buckets[bucket_of(&node)];
    for (sp_term term = *bucket; term; term = terms->nodes[term].next_in_bucket) {
        if (same_node(&terms->nodes[term], &node)) {
            return term;
        }
    }
    if (terms->count == SP_MAX_TERMS || terms->n_addends + node.n_addends > MAX_STORED_ADDENDS) {
        return 0;
    }
    for (size_t i = 0; i < 3; i++) {
        inherit(&node, &terms->nodes[node.operands[i]]);
    }
    struct sp_addend * stored = terms->addends + terms->n_addends;
    for (size_t i = 0; i < node.n_addends; i++) {
        stored[i] = node.addends[i];
        inherit(&node, &terms->nodes[stored[i].monomial]);
    }
    if (node.depth > SP_MAX_DEPTH) {
        return 0;
    }
    node.addends = stored;
    node.next_in_bucket = *bucket;
    terms->n_addends += node.n_addends;
    terms->nodes[terms->count] = node;
    return *bucket = terms->count++;
}

sp_term sp_term_constant(struct sp_terms * terms, sp_int value) {
    return sp_int_is_finite(value) ? intern(terms, (struct sp_node) {.kind = SP_TERM_SUM, .constant = value}) : 0;
}

sp_term sp_term_parameter(struct sp_terms * terms, unsigned index) {
    return intern(terms, (struct sp_node) {.kind = SP_TERM_PARAMETER, .constant = index, .parameters = 1ULL << index});
}

sp_term sp_term_atom(struct sp_terms * terms, enum sp_term_kind kind, sp_term a, sp_term b, sp_term c) {
    if (kind != SP_TERM_OPAQUE && (!a || !b || (kind == SP_TERM_CHOOSE && !c))) {
        return 0;
    }
    bool swap = a > b && (kind == SP_TERM_MIN || kind == SP_TERM_MAX || kind == SP_TERM_AND);
    return intern(terms, (struct sp_node) {.kind = (uint16_t) kind,
                                           .operands = {swap ? b : a, swap ? a : b, c},
                                           .parameters = a || b ? 0 : UINT64_MAX});
}

sp_term sp_term_within(struct sp_terms * terms, sp_term operand, struct sp_interval range) {
    return operand ? intern(terms, (struct sp_node) {.kind = SP_TERM_WITHIN, .operands = {operand}, .range = range})
                   : 0;
}

static void clear(struct sp_sum * sum, sp_int constant) {
    sum->constant = constant;
    sum->count = 0;
    sum->overflowed = false;
}

void sp_term_expand(const struct sp_terms * terms, sp_term term, struct sp_sum * sum) {
    const struct sp_node * node = &terms->nodes[term];
    clear(sum, 0);
    if (!term) {
        sum->overflowed = true;
    } else if (node->kind == SP_TERM_SUM) {
        sum->constant = node->constant;
        sum->count = node->n_addends;
        memcpy(sum->addends, node->addends, node->n_addends * sizeof *node->addends);
    } else {
        sum->addends[sum->count++] = (struct sp_addend) {1, term};
    }
}

static void accumulate(struct sp_sum * sum, sp_int * total, sp_int more) {
    sum->overflowed |= sp_add_overflows(*total, more, total) || !sp_int_is_finite(*total);
}

void sp_sum_add(struct sp_sum * sum, sp_int coefficient, sp_term monomial) {
    if (!monomial || !coefficient) {
        accumulate(sum, &sum->constant, coefficient);
        return;
    }
    size_t at = 0;
    while (at < sum->count && sum->addends[at].monomial < monomial) {
        at++;
    }
    struct sp_addend * slot = &sum->addends[at];
    if (at == sum->count || slot->monomial != monomial) {
        if (sum->count == SP_MAX_ADDENDS) {
            sum->overflowed = true;
            return;
        }
        memmove(slot + 1, slot, (sum->count++ - at) * sizeof *slot);
        *slot = (struct sp_addend) {0, monomial};
    }
    accumulate(sum, &slot->coefficient, coefficient);
    if (!slot->coefficient) {
        memmove(slot, slot + 1, (--sum->count - at) * sizeof *slot);
    }
}

static void add_product(struct sp_sum * sum, sp_int a, sp_int b, sp_term monomial) {
    sp_int coefficient;
    sum->overflowed |= sp_multiply_overflows(a, b, &coefficient);
    sp_sum_add(sum, coefficient, monomial);
}

sp_term sp_term_from_sum(struct sp_terms * terms, const struct sp_sum * sum) {
    if (sum->overflowed || !sp_int_is_finite(sum->constant)) {
        return 0;
    }
    if (sum->count == 1 && sum->constant == 0 && sum->addends[0].coefficient == 1) {
        return sum->addends[0].monomial;
    }
    return intern(
        terms, (struct sp_node) {
                   .kind = SP_TERM_SUM, .constant = sum->constant, .addends = sum->addends, .n_addends = sum->count});
}

static sp_term add_scaled(struct sp_terms * terms, struct sp_sum * sum, sp_int factor, sp_term term) {
    struct sp_sum more;
    sp_term_expand(terms, term, &more);
    sum->overflowed |= more.overflowed;
    add_product(sum, factor, more.constant, 0);
    for (size_t i = 0; i < more.count; i++) {
        add_product(sum, factor, more.addends[i].coefficient, more.addends[i].monomial);
    }
    return sp_term_from_sum(terms, sum);
}

sp_term sp_term_combine(struct sp_terms * terms, sp_term a, sp_int factor, sp_term b) {
    struct sp_sum sum;
    sp_term_expand(terms, a, &sum);
    return add_scaled(terms, &sum, factor, b);
}

sp_term sp_term_scale(struct sp_terms * terms, sp_term a, sp_int factor, sp_int offset) {
    struct sp_sum sum;
    clear(&sum, offset);
    return add_scaled(terms, &sum, factor, a);
}

size_t sp_monomial_factors(const struct sp_terms * terms, sp_term monomial, sp_term factors[SP_MAX_DEGREE]) {
    size_t count = 0;
    for (; terms->nodes[monomial].kind == SP_TERM_PRODUCT; monomial = terms->nodes[monomial].operands[1]) {
        factors[count++] = terms->nodes[monomial].operands[0];
    }
    if (monomial) {
        factors[count++] = monomial;
    }
    return count;
}

sp_term sp_monomial_from_factors(struct sp_terms * terms, sp_term * factors, size_t count) {
    for (size_t i = 1; i < count; i++) {
        for (size_t j = i; j > 0 && factors[j - 1] > factors[j]; j--) {
            sp_term older = factors[j];
            factors[j] = factors[j - 1];
            factors[j - 1] = older;
        }
    }
    sp_term monomial = count && count <= SP_MAX_DEGREE ? factors[--count] : 0;
    while (monomial && count) {
        monomial = sp_term_atom(terms, SP_TERM_PRODUCT, factors[--count], monomial, 0);
    }
    return monomial;
}

static struct sp_addend addend_or_constant(const struct sp_sum * sum, size_t index) {
    return index < sum->count ? sum->addends[index] : (struct sp_addend) {sum->constant, 0};
}

sp_term sp_term_multiply(struct sp_terms * terms, sp_term a, sp_term b) {
    struct sp_sum left, right, product;
    sp_term_expand(terms, a, &left);
    sp_term_expand(terms, b, &right);
    clear(&product, 0);
    product.overflowed = left.overflowed || right.overflowed;
    for (size_t i = 0; i <= left.count; i++) {
        for (size_t j = 0; j <= right.count && !product.overflowed; j++) {
            struct sp_addend x = addend_or_constant(&left, i), y = addend_or_constant(&right, j);
            sp_term factors[2 * SP_MAX_DEGREE];
            size_t count = sp_monomial_factors(terms, x.monomial, factors);
            count += sp_monomial_factors(terms, y.monomial, factors + count);
            sp_term monomial = sp_monomial_from_factors(terms, factors, count);
            product.overflowed |= count && !monomial;
            add_product(&product, x.coefficient, y.coefficient, monomial);
        }
    }
    return sp_term_from_sum(terms, &product);
}
