#include "analyzer/explain/names.h"

#include "analyzer/solve/formula.h"
#include "analyzer/solve/rewrite.h"
#include "analyzer/source/arguments.h"

#include <ctype.h>
#include <string.h>

enum { FIRST_EXTENT = 3, MAX_FORMULA = 48 }; // after the callee, its context, and a type or a source

void sp_names_open(struct sp_names * names, struct sp_space * space, struct sp_symbolizer * symbolizer,
                   const struct sp_record * record, const struct sp_import * import, const struct sp_point * point) {
    *names = (struct sp_names) {.space = space, .point = *point};
    sp_evaluator_init(&names->evaluator, &space->terms);
    sp_evaluator_move(&names->evaluator, &names->point);
    for (uint32_t i = 0; i < record->n_extents; i++) {
        sp_symbolizer_want(symbolizer, &(struct sp_stack) {{record->extents[i].call}});
    }
    for (const struct sp_recorded_extent * extent = record->extents; extent < record->extents + record->n_extents;
         extent++) {
        struct sp_place place = sp_symbolize(symbolizer, &(struct sp_stack) {{extent->call}});
        struct sp_strings call =
            place.column ? sp_call_text(place.file, place.line, place.column) : (struct sp_strings) {0};
        const char * argument = call.count > FIRST_EXTENT + extent->dimension && sp_starts_with(call.items[0], "ggml_")
                                    ? call.items[FIRST_EXTENT + extent->dimension]
                                    : "";
        const char * name = sp_expression_name(argument);
        if (name || (isdigit((unsigned char) *argument) && !argument[sp_word_length(argument)])) {
            sp_term term = extent->number.term ? import->terms[extent->number.term]
                                               : sp_term_constant(&space->terms, extent->number.value);
            SP_PUSH(&names->given, (struct sp_named_size) {term, name, place, extent->dimension});
        }
    }
}

void sp_names_close(struct sp_names * names) {
    sp_release(names->evaluator.memos);
}

static bool varies(const struct sp_names * names, sp_term term) {
    return names->space->terms.nodes[term].parameters;
}

static bool is_free(const struct sp_names * names, const char * name, sp_term term) {
    bool is_taken = false;
    for (size_t i = 0; i < names->used.count; i++) {
        is_taken |= sp_equal(names->used.items[i].name, name) && names->used.items[i].term != term;
    }
    return name && !is_taken;
}

static size_t count_votes(const struct sp_names * names, sp_term term, const char * name) {
    size_t votes = 0;
    for (size_t i = 0; i < names->given.count; i++) {
        votes += names->given.items[i].term == term && sp_equal(names->given.items[i].name, name);
    }
    return votes;
}

// Two constants may be equal by chance, so one is named only if all calls agree, as n_head and n_head_q do.
static const char * name_by_others(const struct sp_names * names, sp_term term) {
    const char * best = NULL;
    for (const struct sp_named_size * size = names->given.items; size < names->given.items + names->given.count;
         size++) {
        if (size->term == term && is_free(names, size->name, term) &&
            (!best || count_votes(names, term, size->name) > count_votes(names, term, best))) {
            best = size->name;
        }
    }
    for (size_t i = 0; best && !varies(names, term) && i < names->given.count; i++) {
        const char * other = names->given.items[i].name;
        bool agrees = other && (sp_starts_with(other, best) || sp_starts_with(best, other));
        best = names->space->terms.nodes[term].constant > 1 && (names->given.items[i].term != term || agrees) ? best
                                                                                                              : NULL;
    }
    return best;
}

const char * sp_name_extent(struct sp_names * names, sp_term term, struct sp_place made_at, unsigned dimension,
                            bool asks_others) {
    const char *name = NULL, *earlier = NULL;
    for (const struct sp_named_size * size = names->given.items; size < names->given.items + names->given.count;
         size++) {
        if (size->term == term && size->dimension == dimension && size->place.column == made_at.column &&
            sp_place_compare(size->place, made_at) == 0 && is_free(names, size->name, term)) {
            name = size->name;
        }
    }
    for (size_t i = names->used.count; i-- > 0;) {
        earlier = names->used.items[i].term == term ? names->used.items[i].name : earlier;
    }
    // A parameter has a name already, and several sizes tend to equal it.
    if (!name && asks_others && names->space->terms.nodes[term].kind != SP_TERM_PARAMETER) {
        name = earlier ? earlier : name_by_others(names, term);
    }
    bool is_new = name && varies(names, term);
    for (size_t i = 0; i < names->used.count; i++) {
        is_new &= !sp_equal(names->used.items[i].name, name);
    }
    if (is_new) {
        SP_PUSH(&names->used, (struct sp_named_size) {.term = term, .name = name});
    }
    return name;
}

static const char * replaced(const char * text, const char * old, const char * new) {
    const char * at = strstr(text, old);
    return at ? sp_format("%.*s%s%s", (int) (at - text), text, new, replaced(at + strlen(old), old, new)) : text;
}

// Only a call, such as min(a, b), or what stands in brackets is surely a whole operand.
static const char * with_name(const char * formula, const char * definition, const char * name) {
    const char * at = definition + sp_word_length(definition);
    for (int depth = *at == '(' && at > definition; depth && *++at;) {
        depth += (*at == '(') - (*at == ')');
    }
    bool is_call = at > definition && sp_equal(at, ")");
    return replaced(formula, is_call ? definition : sp_format(" (%s)", definition),
                    is_call ? name : sp_format(" %s", name));
}

static const char * nearby_formula(struct sp_names * names, sp_term term) {
    return sp_formula_of_term(names->space, sp_term_nearby(&names->space->terms, &names->evaluator, term));
}

// A formula can contain only a shorter one, so the longer go first.
const char * sp_name_formula(struct sp_names * names, sp_term term) {
    if (!varies(names, term)) {
        return NULL;
    }
    const char * formula = sp_formula_of_term(names->space, term);
    for (size_t round = 0; round < names->used.count; round++) {
        const char * shortest = formula;
        for (size_t i = 0; i < names->used.count; i++) {
            const char * other = with_name(formula, sp_formula_of_term(names->space, names->used.items[i].term),
                                           names->used.items[i].name);
            shortest = strlen(other) < strlen(shortest) ? other : shortest;
        }
        formula = shortest;
    }
    formula = strlen(formula) > MAX_FORMULA ? nearby_formula(names, term) : formula;
    return strlen(formula) > MAX_FORMULA ? NULL : formula;
}

struct sp_strings sp_names_define(struct sp_names * names) {
    struct sp_strings definitions = {0};
    for (const struct sp_named_size * size = names->used.items; size < names->used.items + names->used.count; size++) {
        const char * formula = sp_formula_of_term(names->space, size->term);
        formula = strlen(formula) > MAX_FORMULA ? nearby_formula(names, size->term) : formula;
        if (!sp_equal(formula, size->name) && strlen(formula) <= (size_t) 2 * MAX_FORMULA) {
            SP_PUSH(&definitions, sp_format("%s = %s", size->name, formula));
        }
    }
    return definitions;
}
