#include "analyzer/result/points.h"

#include "base/json.h"

// The position of an equal value in `list`, to which it is added if there is none.
static json_t * intern(json_t * index, json_t * list, json_t * value) {
    char * key = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
    json_t * position = json_object_get(index, key);
    if (!position) {
        position = json_integer((json_int_t) json_array_size(list));
        json_object_set_new(index, key, position);
        json_array_append(list, value);
    }
    free(key);
    return position;
}

static void add_labels(json_t * choices, const char * subject, const json_t * labels) {
    for (size_t i = 0; i < json_array_size(labels); i++) {
        if (!sp_json_has(json_object_get(choices, subject), json_array_get(labels, i))) {
            json_array_append(json_object_get(choices, subject), json_array_get(labels, i));
        }
    }
}

json_t * sp_points_pack(const json_t * points) {
    const char * subject = SP_SUBJECT;
    json_t *conditions = json_array(), *pieces = json_array(), *index_of_condition = json_object(),
           *index_of_piece = json_object();
    for (size_t i = 0; i < json_array_size(points); i++) {
        json_t *piece = json_copy(json_array_get(points, i)), *choices = json_copy(json_object_get(piece, "choices"));
        json_t *where = json_object_get(piece, "where"), *numbers = json_array(),
               *labels = json_incref(json_object_get(choices, subject));
        for (size_t j = 0; j < json_array_size(where); j++) {
            json_array_append(numbers, intern(index_of_condition, conditions, json_array_get(where, j)));
        }
        if (labels) {
            json_object_set_new(choices, subject, json_array());
        }
        json_object_update_new(piece, json_pack("{s:o, s:o}", "choices", choices, "where", numbers));
        json_t * kept = json_array_get(pieces, (size_t) json_integer_value(intern(index_of_piece, pieces, piece)));
        add_labels(json_object_get(kept, "choices"), subject, labels);
        json_decref(labels);
        json_decref(piece);
    }
    json_decref(index_of_condition);
    json_decref(index_of_piece);
    return points ? json_pack("{s:o, s:o}", "conditions", conditions, "pieces", pieces) : json_null();
}

static bool has_only_labels(json_t * choices) {
    bool is_valid = json_is_object(choices);
    for (void * at = json_object_iter(choices); at; at = json_object_iter_next(choices, at)) {
        const json_t * labels = json_object_iter_value(at);
        is_valid &= json_is_array(labels) && sp_json_read_texts(labels).count == json_array_size(labels);
    }
    return is_valid;
}

json_t * sp_points_unpack(const json_t * packed) {
    const json_t *conditions = json_object_get(packed, "conditions"), *pieces = json_object_get(packed, "pieces");
    json_t * points = json_array();
    bool is_valid = json_is_array(conditions) && json_is_array(pieces);
    for (size_t i = 0; is_valid && i < json_array_size(pieces); i++) {
        json_t *piece = json_copy(json_array_get(pieces, i)), *where = json_array();
        const json_t * numbers = json_object_get(piece, "where");
        is_valid = json_is_array(numbers) && has_only_labels(json_object_get(piece, "choices"));
        for (size_t j = 0; is_valid && j < json_array_size(numbers); j++) {
            const json_t * number = json_array_get(numbers, j);
            is_valid = json_is_integer(number) &&
                       json_array_append(where, json_array_get(conditions, (size_t) json_integer_value(number))) == 0;
        }
        json_object_set_new(piece, "where", where);
        json_array_append_new(points, piece);
    }
    if (!is_valid) {
        json_decref(points);
    }
    return is_valid ? points : NULL;
}

json_t * sp_piece_of_subject(const char * subject) {
    return json_pack("{s:o, s:[]}", "choices",
                     subject ? json_pack("{s:[o]}", SP_SUBJECT, sp_json_text(subject)) : json_object(), "where");
}

json_t * sp_piece_subjects(const json_t * piece) {
    return json_object_get(json_object_get(piece, "choices"), SP_SUBJECT);
}

bool sp_piece_allows(const json_t * piece, const char * choice, const json_t * label) {
    const json_t * labels = json_object_get(json_object_get(piece, "choices"), choice);
    return !labels || sp_json_has(labels, label);
}
