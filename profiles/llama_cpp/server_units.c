#include "profiles/llama_cpp/command_line.h"

#include "base/file.h"

#include <dirent.h>
#include <string.h>

static void add_folder(struct sp_units * units, struct sp_unit unit, const char * folder, bool with_subfolders) {
    struct dirent ** entries = NULL;
    for (int i = 0, count = scandir(folder, &entries, NULL, alphasort); i < count; i++) {
        const char * name = entries[i]->d_name;
        struct sp_unit next = unit;
        next.file = sp_format("%s/%s", folder, name);
        if (sp_equal(name, "main.cpp") || sp_equal(name, "server.cpp")) {
            next.flags = (struct sp_strings) {0};
            sp_strings_extend(&next.flags, &unit.flags);
            SP_PUSH(&next.flags, "-Dmain=sp_llama_server_main");
        }
        if (*name != '.' && sp_ends_with(name, ".cpp")) {
            SP_PUSH(units, next);
        } else if (*name != '.' && with_subfolders) {
            add_folder(units, unit, next.file, false);
        }
    }
}

struct sp_units sp_llama_server_units(const char * root, const struct sp_unit * like, const char * folder,
                                      struct sp_error * error) {
    static const char * const headers[] = {"common", "vendor", "tools/server", "tools/mtmd", "."};
    struct sp_units units = {0};
    if (!sp_file_exists(sp_format("%s/tools/server/server.cpp", root)) ||
        !sp_file_exists(sp_format("%s/common/arg.cpp", root))) {
        sp_fail(error,
                "--args runs the tree's own llama-server, and %s lacks tools/server/server.cpp or common/arg.cpp",
                root);
        return units;
    }
    struct sp_unit unit = {.directory = like->directory, .origin = SP_ORIGIN_PROJECT, .is_cpp = true};
    sp_strings_extend(&unit.flags,
                      SP_STRINGS(sp_format("-I%s", folder), sp_format(SP_FORCED_INCLUDE "%s/first.h", folder)));
    for (size_t i = 0; i < SP_COUNT(headers); i++) {
        SP_PUSH(&unit.flags, sp_format("-I%s", sp_path_resolve(root, headers[i])));
    }
    sp_strings_extend(&unit.flags, &like->flags);
    add_folder(&units, unit, sp_format("%s/common", root), true);
    add_folder(&units, unit, sp_format("%s/tools/server", root), false);
    add_folder(&units, unit, sp_format("%s/vendor/cpp-httplib", root), false);
    return units;
}
