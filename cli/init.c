#include "cli/init.h"

#include "analyzer/config/config.h"
#include "analyzer/source/database.h"
#include "analyzer/source/ggml_tree.h"
#include "base/embedded.h"
#include "base/file.h"
#include "base/output.h"

#include <jansson.h>

#include <stdio.h>
#include <string.h>

extern const struct sp_embedded sp_starter_files[];

static bool has_cpp_of_its_own(struct sp_database * database) {
    sp_ggml_tree_adopt(database);
    for (size_t i = 0; i < database->units.count; i++) {
        if (database->units.items[i].is_cpp && database->units.items[i].origin != SP_ORIGIN_GGML) {
            return true;
        }
    }
    return false;
}

static const char * configuration(const char * harness, const char * build, struct sp_error * error) {
    char * text = sp_format("version: %d\nharness: %s\n", SP_CONFIG_VERSION, harness);
    if (build) {
        const char * quoted = json_dumps(json_string(build), JSON_ENCODE_ANY); // JSON's strings are YAML's too
        if (!quoted) {
            sp_fail(error, "the name of the build folder is not UTF-8");
            return NULL;
        }
        sp_append(
            &text,
            "build: %s\n\n# Naming the files that the harness needs saves compiling the rest.\n# sources: [src]\n",
            quoted);
    }
    sp_append(
        &text,
        "\n# The values that people use. A finding's example is chosen near them.\n# defaults: {n_tokens: 512}\n");
    return text;
}

bool sp_init(const struct sp_strings * words, struct sp_error * error) {
    if (words->count && (words->count != 2 || !sp_equal(words->items[0], "-p"))) {
        return sp_fail(error, "init takes only -p BUILD_DIR");
    }
    const char * build = words->count                                    ? words->items[1]
                         : sp_file_exists("build/compile_commands.json") ? "build"
                                                                         : NULL;
    struct sp_database database = {0};
    if (build && !sp_database_read(build, &database, error)) {
        return false;
    }
    const char * harness = has_cpp_of_its_own(&database) ? "shapes.cpp" : "shapes.c";
    if (sp_file_exists(SP_CONFIG_FILE) || sp_file_exists(harness)) {
        return sp_fail(error, "%s is there already, and init overwrites nothing",
                       sp_file_exists(SP_CONFIG_FILE) ? SP_CONFIG_FILE : harness);
    }
    const char * text = configuration(harness, build, error);
    if (!text ||
        !sp_output_write((struct sp_output) {harness, "empty file", ""}, sp_starter_files->data, sp_starter_files->size,
                         error) ||
        !sp_output_write((struct sp_output) {SP_CONFIG_FILE, "empty file", ""}, text, strlen(text), error)) {
        return false;
    }
    printf("Wrote %s and " SP_CONFIG_FILE
           ", for %s.\n`shapeproof check` now proves its example graph. Put your own builder in its place.\n",
           harness, build ? "your compile database" : "the installed ggml");
    return true;
}
