#include "profiles/profile.h"

#include "analyzer/source/cache.h"
#include "profiles/llama_cpp/architectures.h"
#include "profiles/llama_cpp/command_line.h"

#include <string.h>

extern const struct sp_embedded sp_profile_files[];

static const struct sp_profile profiles[] = {
    {"llama.cpp", "src/llama-context.cpp", "profiles/llama_cpp/",
     (const char * const[]) {SP_ARCH_PARAMETER, "weights", "experts", "optional", "depth", NULL}, sp_llama_read_command,
     sp_llama_write_command, sp_llama_architectures_of, sp_llama_architectures_named},
    {"whisper.cpp", "src/whisper.cpp", "profiles/whisper_cpp/", NULL, NULL, NULL, NULL, NULL},
};

const struct sp_profile * sp_profile_detect(const struct sp_database * database, const char ** root) {
    for (size_t i = 0; i < SP_COUNT(profiles); i++) {
        const struct sp_unit * unit = sp_database_find(database, profiles[i].marker);
        if (unit) {
            *root = sp_format("%.*s", (int) (strlen(unit->file) - strlen(profiles[i].marker) - 1), unit->file);
            return &profiles[i];
        }
    }
    return NULL;
}

// In the order of their names.
static bool parse(const struct sp_profile * profile, const char * ending, const char * root, struct sp_config * config,
                  struct sp_error * error) {
    for (const struct sp_embedded * file = sp_profile_files; file->path && !error->message; file++) {
        if (sp_starts_with(file->path, profile->folder) && sp_ends_with(file->path, ending)) {
            sp_config_parse(file->data, file->size, file->path, root, config, error);
        }
    }
    return !error->message;
}

bool sp_profile_load(const struct sp_profile * profile, const char * root, const char * cache,
                     struct sp_config * config, struct sp_error * error) {
    struct SP_LIST(struct sp_embedded) harness = {0};
    for (const struct sp_embedded * file = sp_profile_files; file->path; file++) {
        if (sp_starts_with(file->path, profile->folder) && !sp_ends_with(file->path, ".yaml")) {
            SP_PUSH(&harness, *file);
        }
    }
    SP_PUSH(&harness, (struct sp_embedded) {0});
    const char * folder = sp_cache_unpack(cache, harness.items, error);
    for (const struct sp_embedded * file = harness.items; folder && file->path; file++) {
        if ((sp_is_c_source(file->path) || sp_is_cpp_source(file->path)) &&
            !strstr(file->path, "/" SP_STAND_IN_FOLDER "/")) {
            SP_PUSH(&config->harness, sp_format("%s/%s", folder, file->path));
        }
    }
    return folder && parse(profile, ".yaml", root, config, error);
}

struct sp_bindings sp_profiles_customary_values(void) {
    struct sp_config config = {0};
    parse(profiles, "/profile.yaml", "/", &config, &(struct sp_error) {0});
    return config.defaults;
}
