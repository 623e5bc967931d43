#include "profiles/mtmd/projectors.h"

#include "analyzer/source/lines.h"
#include "base/file.h"
#include "profiles/holders.h"

#include <ctype.h>

static const char constant_prefix[] = "PROJECTOR_TYPE_", class_prefix[] = "clip_graph_";

// One pass finds all, since a class is declared behind its base.
static void add_heirs(const char * root, struct sp_strings * classes) {
    const struct sp_strings * lines = sp_lines_of(sp_format("%s/tools/mtmd/models/models.h", root));
    for (size_t i = 0; i < lines->count; i++) {
        struct sp_strings declared = {0};
        sp_words_add(sp_starts_with(lines->items[i], "struct ") ? lines->items[i] : "", class_prefix, "", &declared);
        if (sp_words_overlap(&declared, classes)) {
            sp_strings_add_once(classes, declared.items[0]);
        }
    }
}

static void add_names(const char * root, struct sp_strings classes, struct sp_strings constants,
                      struct sp_strings * names) {
    add_heirs(root, &classes);
    sp_holders_follow(
        sp_holders_of_cases(sp_format("%s/tools/mtmd/clip.cpp", root), constant_prefix, SP_STRINGS(class_prefix)),
        SP_TO_DEFINITIONS, &classes, &constants);
    sp_holders_follow(sp_holders_of_names(sp_format("%s/tools/mtmd/clip-impl.h", root), constant_prefix),
                      SP_TO_MENTIONS, &constants, names);
}

bool sp_mtmd_projectors_of(const char * root, const char * file, struct sp_strings * names) {
    if (!sp_path_under(file, sp_format("%s/tools/mtmd/models", root)) || !sp_ends_with(file, ".cpp")) {
        return false;
    }
    const struct sp_strings * lines = sp_lines_of(file);
    struct sp_strings classes = {0}, own = {0};
    for (size_t i = 0; i < lines->count; i++) {
        sp_words_add(isalpha((unsigned char) *lines->items[i]) ? lines->items[i] : "", class_prefix, "::", &classes);
    }
    add_names(root, classes, (struct sp_strings) {0}, &own);
    for (size_t i = 0; i < own.count; i++) {
        sp_strings_add_once(names, own.items[i]);
    }
    return own.count > 0;
}

struct sp_strings sp_mtmd_projectors_named(const char * root, const char * patch) {
    struct sp_strings classes = {0}, constants = {0}, names = {0};
    sp_words_add(patch, constant_prefix, "", &constants);
    sp_words_add(patch, class_prefix, "", &classes);
    add_names(root, classes, constants, &names);
    return names;
}
