#include "analyzer/solve/term_json.h"

#include "analyzer/source/digest.h"
#include "base/json.h"
#include "term/floating.h"

#include <string.h>

// A term shares its parts, and written out it could be exponentially long. A condition past this is left out.
enum { MAX_TERM_BYTES = 1 << 18 };

static const char * const operations[] = {
    [SP_TERM_SUM] = "sum",       [SP_TERM_PRODUCT] = "times", [SP_TERM_QUOTIENT] = "over",
    [SP_TERM_MIN] = "min",       [SP_TERM_MAX] = "max",       [SP_TERM_CHOOSE] = "if",
    [SP_TERM_WITHIN] = "within", [SP_TERM_AND] = "and",       [SP_TERM_FLOAT] = "float"};

static json_t * export_number(sp_int number) {
    char digits[SP_INT_DIGITS];
    return !sp_int_is_finite(number)  ? json_null()
           : sp_int_abs(number) >> 53 ? json_string(sp_int_print(number, digits))
                                      : json_integer((json_int_t) number);
}

// Borrowed. One that is too long becomes a parameter that is named for its text, and so equals only itself.
static json_t * export_term(struct sp_space * space, sp_term term) {
    const struct sp_node * node = &space->terms.nodes[term];
    json_t * known = sp_map_get(&space->exported, term);
    if (known) {
        return known;
    }
    json_t * value = node->kind == SP_TERM_PARAMETER ? sp_json_text(space->parameters[node->constant].name)
                                                     : json_pack("[s]", operations[node->kind]);

    if (node->kind == SP_TERM_SUM) {
        json_array_append_new(value, export_number(node->constant));
    }
    for (size_t i = 0; i < node->n_addends + 3; i++) {
        sp_term part = i < node->n_addends ? node->addends[i].monomial : node->operands[i - node->n_addends];
        if (i < node->n_addends) {
            json_array_append_new(value, export_number(node->addends[i].coefficient));
        }
        if (part) {

            json_array_append(value, export_term(space, part));
        }
    }
    if (node->kind == SP_TERM_WITHIN) {
        json_array_append_new(value, export_number(node->range.lo));
        json_array_append_new(value, export_number(node->range.hi));
    }
    if (json_dumpb(value, NULL, 0, JSON_COMPACT) > MAX_TERM_BYTES) {
        char * text = json_dumps(value, JSON_COMPACT);
        value = json_sprintf("#%s", sp_key_of(text, strlen(text)).text);
        free(text);
    }
    sp_map_put(&space->exported, term, value);
    return value;
}

json_t * sp_condition_export(struct sp_space * space, struct sp_literal literal) {
    return json_pack("[s, O, o, o]", literal.outside ? "outside" : "within", export_term(space, literal.term),
                     export_number(literal.range.lo), export_number(literal.range.hi));
}

static bool import_number(const json_t * value, sp_int unbounded, sp_int * number) {
    const char *text = json_string_value(value), *digit = text ? text + (*text == '-') : "";
    *number = json_is_null(value) ? unbounded : json_integer_value(value);
    for (; *digit >= '0' && *digit <= '9'; digit++) {
        if (sp_multiply_overflows(*number, (sp_int) 10, number) ||
            sp_add_overflows(*number, (sp_int) (*text == '-' ? '0' - *digit : *digit - '0'), number)) {
            return false;
        }
    }
    return json_is_null(value) ? unbounded != 0
                               : !*digit && (text || json_is_integer(value)) && sp_int_is_finite(*number);
}

static bool import_range(const json_t * value, struct sp_interval * range) {
    return import_number(json_array_get(value, 2), -SP_INFINITY, &range->lo) &&
           import_number(json_array_get(value, 3), SP_INFINITY, &range->hi) && range->lo <= range->hi;
}

static sp_term import_parameter(struct sp_space * space, const char * name) {
    unsigned index = 0;
    while (index < space->n_parameters && !sp_equal(space->parameters[index].name, name)) {
        index++;
    }
    if (index == space->n_parameters && index < SP_MAX_PARAMETERS) {
        space->parameters[space->n_parameters++] =
            (struct sp_parameter) {.name = name, .range = {INT64_MIN, INT64_MAX}};
    }
    return index < SP_MAX_PARAMETERS ? sp_term_parameter(&space->terms, index) : 0;
}

static sp_term import_term(struct sp_space * space, const json_t * value);

static sp_term import_sum(struct sp_space * space, const json_t * value) {
    sp_int number = 0;
    sp_term sum = import_number(json_array_get(value, 1), 0, &number) ? sp_term_constant(&space->terms, number) : 0;
    for (size_t i = 2; sum && i < json_array_size(value); i += 2) {
        sum = import_number(json_array_get(value, i), 0, &number)
                  ? sp_term_combine(&space->terms, sum, number, import_term(space, json_array_get(value, i + 1)))
                  : 0;
    }
    return sum;
}

static sp_term import_term(struct sp_space * space, const json_t * value) {
    const char * operation = json_string_value(json_array_get(value, 0));
    if (!operation) {
        return json_is_string(value) ? import_parameter(space, json_string_value(value)) : 0;
    }
    size_t kind = 0;
    while (kind < SP_COUNT(operations) && !(operations[kind] && sp_equal(operations[kind], operation))) {
        kind++;
    }
    if (kind == SP_TERM_SUM || kind == SP_COUNT(operations)) {
        return kind == SP_TERM_SUM ? import_sum(space, value) : 0;
    }
    sp_term a = import_term(space, json_array_get(value, 1));
    struct sp_interval range;
    if (kind == SP_TERM_WITHIN) {
        return a && import_range(value, &range) ? sp_term_within(&space->terms, a, range) : 0;
    }
    sp_term b = import_term(space, json_array_get(value, 2)),
            c = kind == SP_TERM_CHOOSE || kind == SP_TERM_FLOAT ? import_term(space, json_array_get(value, 3)) : 0;
    if (kind == SP_TERM_FLOAT) {
        sp_int code = space->terms.nodes[a].constant;
        return sp_term_is_constant(&space->terms, a) && code == (uint8_t) code
                   ? sp_term_float(&space->terms, (unsigned) code, b, c)
                   : 0;
    }
    if (!a || !b || (kind == SP_TERM_CHOOSE && !c)) {
        return 0;
    }
    return kind == SP_TERM_PRODUCT ? sp_term_multiply(&space->terms, a, b)
                                   : sp_term_atom(&space->terms, (enum sp_term_kind) kind, a, b, c);
}

struct sp_literal sp_condition_import(struct sp_space * space, const json_t * condition) {
    const char * side = json_string_value(json_array_get(condition, 0));
    sp_term term = import_term(space, json_array_get(condition, 1));
    struct sp_interval range;
    bool is_valid =
        side && sp_strings_contain(SP_STRINGS("within", "outside"), side) && term && import_range(condition, &range);
    return is_valid ? sp_literal_make(&space->terms, term, range, sp_equal(side, "outside")) : (struct sp_literal) {0};
}
