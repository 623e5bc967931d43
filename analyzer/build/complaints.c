#include "analyzer/build/complaints.h"

#include "analyzer/build/missing.h"
#include "analyzer/instrument/matches.h"
#include "base/file.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_NAMED = 3 };

// A guess by the text alone, since those files were not compiled.
static struct sp_strings files_naming(const struct sp_recipe * recipe, const char * name) {
    struct sp_strings files = {0};
    for (size_t i = 0; i < recipe->unused.count && files.count < MAX_NAMED; i++) {
        char * text = sp_file_read(recipe->unused.items[i], NULL);
        if (text && strstr(text, name)) {
            SP_PUSH(&files, sp_path_shorten(recipe->unused.items[i], recipe->root));
        }
        free(text);
    }
    return files;
}

void sp_complain_of_link(const struct sp_recipe * recipe, const char * output, struct sp_error * error) {
    struct sp_strings symbols = sp_missing_symbols(output);
    const char * name = symbols.count ? sp_symbol_name(*symbols.items) : NULL;
    struct sp_strings files =
        name ? files_naming(recipe, strrchr(name, ':') ? strrchr(name, ':') + 1 : name) : (struct sp_strings) {0};
    sp_fail(error, "the harness does not link%s:\n%.4000s",
            !name         ? ""
            : files.count ? sp_format(", since no file that is compiled defines %s. `sources` or `exclude` leaves out "
                                      "%s, which has that name",
                                      name, sp_strings_join(&files, ", "))
                          : sp_format(", since no file that is compiled defines %s. Name its source beside the "
                                      "harness%s, or its library after --",
                                      name, recipe->project.count ? " or generate the compile database again" : ""),
            output);
}

// Its bytes are read when they are first needed, since most checks require no match.
struct image {
    const char * path;
    char * bytes;
    size_t size;
};

static bool check_match(struct image * image, const char * kind, size_t index, const struct sp_strings * functions,
                        struct sp_error * error) {
    image->bytes = image->bytes ? image->bytes : sp_file_read(image->path, &image->size);
    const char * text = sp_match_text(kind, index);
    bool matches = image->bytes && memmem(image->bytes, image->size, text, strlen(text));
    return matches || sp_fail(error,
                              "the %s for %s matches no function of the harness or the project. Mend the name, or give "
                              "it `optional: true`",
                              kind, sp_strings_join(functions, ", "));
}

bool sp_check_matches(const struct sp_recipe * recipe, const char * program, struct sp_error * error) {
    struct image image = {.path = program};
    bool all = true;
    for (size_t i = 0; all && i < recipe->cuts.count; i++) {
        all = !recipe->cuts.items[i].is_required ||
              check_match(&image, "cut", i, &recipe->cuts.items[i].functions, error);
    }
    for (size_t i = 0; all && i < recipe->assumptions.count; i++) {
        all = !recipe->assumptions.items[i].is_required ||
              check_match(&image, "assumption", i, &recipe->assumptions.items[i].functions, error);
    }
    free(image.bytes);
    return all;
}
