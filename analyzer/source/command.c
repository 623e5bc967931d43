#include "analyzer/source/command.h"

#include "analyzer/source/digest.h"
#include "analyzer/source/toolchain.h"
#include "base/file.h"
#include "base/map.h"
#include "base/process.h"
#include "base/words.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NESTING = 16, MAX_WORDS = 1 << 20 };

enum treatment { KEPT = 1, IDLE, LEFT_OUT };

// What comes before it is a launcher, such as ccache, with its own options.
static size_t find_compiler(const struct sp_strings * words) {
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i], *name = basename(word);
        if (*word != '-' && !strchr(word, '=') && !sp_is_c_source(word) && !sp_is_cpp_source(word) &&
            sp_strings_match(
                SP_STRINGS("*cc", "*cc-[0-9]*", "*++", "*++-[0-9]*", "*clang", "*clang-[0-9]*", "icx", "icpx"), name) &&
            !sp_strings_contain(SP_STRINGS("distcc", "icecc", "gomacc"), name)) {
            return i;
        }
        if (sp_starts_with(word, "-D") || sp_starts_with(word, "-I") || sp_equal(word, "-o") || sp_equal(word, "-c")) {
            break;
        }
    }
    return 0;
}

struct expansion {
    const struct sp_unit * unit;
    struct sp_strings words, *files;
    struct sp_error * error;
    size_t n_read;
};

static bool expand(struct expansion * expansion, const char * word, int depth) {
    // CMake writes a map of C++ modules only while it builds. A file that imports one does not compile without it.
    if (*word != '@' || sp_ends_with(word, ".modmap")) {
        SP_PUSH(&expansion->words, word);
        return true;
    }
    const char *path = sp_path_resolve(expansion->unit->directory, word + 1), *file = expansion->unit->file;
    if (depth == MAX_NESTING || expansion->words.count + expansion->n_read++ > MAX_WORDS) {
        return sp_fail(expansion->error,
                       "the response files of %s nest more than %d deep, or have over %d words, at %s", file,
                       MAX_NESTING, MAX_WORDS, path);
    }
    char * text = sp_file_read(path, NULL);
    if (!text) {
        return sp_fail(expansion->error,
                       "cannot read %s, which has flags for %s: %s; build once, or generate the compile database again",
                       path, file, strerror(errno));
    }
    struct sp_strings words = {0};
    bool done = sp_words_split(text + (sp_starts_with(text, "\uFEFF") ? strlen("\uFEFF") : 0), &words) ||
                sp_fail(expansion->error, "%s: a quote is not closed", path);
    free(text);
    sp_strings_add_once(expansion->files, path);
    for (size_t i = 0; done && i < words.count; i++) {
        done = expand(expansion, words.items[i], depth + 1);
    }
    return done;
}

// The driver puts what is passed through to the compiler after its own flags.
static void unwrap(const struct sp_strings * words, struct sp_strings * outer, struct sp_strings * inner) {
    for (size_t i = 0; i < words->count; i++) {
        const char * word = words->items[i];
        bool has_value = i + 1 < words->count;
        if (has_value && (sp_equal(word, "-Xpreprocessor") || sp_equal(word, "-Xclang"))) {
            SP_PUSH(inner, words->items[++i]);
        } else if (has_value && (sp_equal(word, "-Xlinker") || sp_equal(word, "-mllvm"))) {
            i++;
        } else if (sp_starts_with(word, "-Xclang=")) {
            SP_PUSH(inner, word + strlen("-Xclang="));
        } else if (sp_starts_with(word, "-Wp,")) {
            for (char *state = NULL, *part = strtok_r(sp_format("%s", word + strlen("-Wp,")), ",", &state); part;
                 part = strtok_r(NULL, ",", &state)) {
                SP_PUSH(inner, part);
            }
        } else {
            SP_PUSH(outer, word);
        }
    }
}

// They bear on messages, outputs, speed or linking.
static bool is_idle(const char * flag) {
    return sp_strings_match(
        SP_STRINGS("-[cSEvwspHP-]", "-[WgMlLBQR]*", "-pipe", "-*pedantic*", "-static*", "-shared*", "-rdynamic",
                   "-*pie", "-pg", "-save-temps*", "--coverage", "--gcc-*", "--driver-mode=*",
                   "--serialize-diagnostics", "-no-canonical-prefixes", "-dump*", "-m64", "-mtune=*",
                   "--target=x86_64*linux*", "-stdlib=libstdc++", "-f*PI[CE]", "-f*pic", "-f*lto*", "-f*diagnostics*",
                   "-fmessage-length*", "-fmax-errors*", "-ferror-limit*", "-f*visibility*", "-f*-sections",
                   "-f*stack-*", "-fcf-protection*", "-[fm]*frame-pointer", "-f*unwind-tables", "-f*prefix-map*",
                   "-f*profile*", "-f*coverage*", "-*-pch", "-f*pch-*", "-f*plt", "-f*semantic-interposition",
                   "-fuse-ld*", "-f*strict-aliasing", "-finline*", "-fno-inline*", "-f*tree-*", "-f*unroll*",
                   "-f*vectorize", "-f*sibling-calls", "-ftime-*", "-fmodule*", "-fdeps-*", "-f*debug*",
                   "-frandom-seed*", "-fsyntax-only", "-fno-sanitize*", "-fno-openmp*"),
        flag);
}

static bool clang_takes(const char * flag) {
    if (sp_strings_match(SP_STRINGS("-std=*", "-pthread", "-march=native", "-mavx*", "-msse*", "-mssse3", "-mf16c",
                                    "-mfma", "-mbmi*", "-mamx-*"),
                         flag)) {
        return true;
    }
    char * output = NULL;
    bool takes =
        sp_process_run(SP_STRINGS(sp_tool("clang"), "-fsyntax-only", "-w", "-x", "c++", "-", flag), NULL, &output);
    free(output);
    return takes;
}

static enum treatment treatment_of(const char * flag) {
    static struct sp_map known;
    uintptr_t treatment = (uintptr_t) sp_map_get(&known, sp_number_of(flag));
    if (!treatment) {
        const char * plain = sp_starts_with(flag, "-Xclang=") ? flag + strlen("-Xclang=") : flag;
        // A plugin is the build's own program, and the rest need libraries or a machine that a trace does not have.
        bool is_unusable =
            sp_strings_match(SP_STRINGS("-fopenmp*", "-fsanitize*", "-f*plugin*", "-load", "-*plugin*", "-finstrument*",
                                        "-fsycl*", "-stdlib=*", "--target=*", "-specs*", "--specs*", "--config*"),
                             plain);
        treatment = is_idle(plain) ? IDLE : !is_unusable && clang_takes(flag) ? KEPT : LEFT_OUT;
        sp_map_put(&known, sp_number_of(flag), (void *) treatment);
    }
    return (enum treatment) treatment;
}

static enum sp_language language_named(const char * name) {
    return sp_equal(name, "c")             ? SP_LANGUAGE_C
           : sp_equal(name, "c++")         ? SP_LANGUAGE_CPP
           : sp_ends_with(name, "-header") ? SP_LANGUAGE_HEADER
                                           : SP_LANGUAGE_OTHER;
}

static enum sp_language language_of(const char * file, bool is_cpp_driver) {
    return sp_is_c_source(file) && !is_cpp_driver                                       ? SP_LANGUAGE_C
           : sp_is_c_source(file) || sp_is_cpp_source(file)                             ? SP_LANGUAGE_CPP
           : sp_strings_match(SP_STRINGS("*.h", "*.hh", "*.hpp", "*.hxx", "*.H"), file) ? SP_LANGUAGE_HEADER
                                                                                        : SP_LANGUAGE_OTHER;
}

// Nothing is optimised for a trace, but the source may ask whether it is.
static void add_level_macros(struct sp_strings * flags, const char * level) {
    struct sp_strings macros = {0};
    if (!sp_equal(level, "-O0")) {
        SP_PUSH(&macros, "-D__OPTIMIZE__");
    }
    if (sp_equal(level, "-Os") || sp_equal(level, "-Oz") || sp_equal(level, "-Ofast")) {
        SP_PUSH(&macros, sp_equal(level, "-Ofast") ? "-ffast-math" : "-D__OPTIMIZE_SIZE__");
    }
    sp_strings_extend(&macros, flags);
    *flags = macros;
}

static void add_code_flag(struct sp_unit * unit, const char * flag, bool is_inner) {
    flag = sp_equal(flag, "-ansi") ? (unit->is_cpp ? "-std=c++98" : "-std=c89")
           : is_inner              ? sp_format("-Xclang=%s", flag)
                                   : flag;
    if (treatment_of(flag) != IDLE) {
        struct sp_strings * list = treatment_of(flag) == KEPT ? &unit->flags : &unit->left_out;
        SP_PUSH(list, flag);
    }
}

static void add_flags(struct sp_unit * unit, const struct sp_strings * words, bool are_inner) {
    const char * level = "-O0";
    for (size_t i = 0; i < words->count; i++) {
        const char * flag = sp_flag_read(words, &i, unit->directory);
        if (!flag || *flag != '-' || !flag[1] || sp_starts_with(flag, "-x")) {
            continue;
        }
        if (sp_starts_with(flag, "-O")) {
            level = flag;
        } else if (sp_starts_with(flag, "--sysroot=")) { // the C and C++ libraries stay the toolchain's
            SP_PUSH(&unit->flags, sp_format("-idirafter%s/usr/include", flag + strlen("--sysroot=")));
        } else if (sp_flag_is_for_preprocessor(flag) || sp_starts_with(flag, "-include-pch")) {
            SP_PUSH(&unit->flags, flag);
        } else {
            add_code_flag(unit, flag, are_inner);
        }
    }
    add_level_macros(&unit->flags, level);
}

// -x counts only ahead of the file.
static void find_language_and_output(const struct sp_strings * words, bool is_cpp_driver,
                                     struct sp_compile_command * command) {
    const struct sp_unit * unit = &command->unit;
    const char * language = "none";
    bool is_past_file = false;
    for (size_t i = 0; i < words->count; i++) {
        const char * word = words->items[i];
        is_cpp_driver |= sp_equal(word, "--driver-mode=g++");
        is_past_file |= *word != '-' && sp_equal(basename(word), basename(unit->file));
        if (sp_equal(word, "-o") && i + 1 < words->count) {
            command->output = sp_path_resolve(unit->directory, words->items[++i]);
        } else if (!is_past_file && (sp_starts_with(word, "-x") || sp_starts_with(word, "--language"))) {
            language = sp_flag_read(words, &i, unit->directory) + strlen("-x");
        }
    }
    command->language = sp_equal(language, "none") ? language_of(unit->file, is_cpp_driver) : language_named(language);
}

bool sp_compile_command_read(const struct sp_strings * words, struct sp_compile_command * command,
                             struct sp_strings * files, struct sp_error * error) {
    size_t compiler = find_compiler(words);
    const char * name = basename(words->items[compiler]);
    struct expansion expansion = {&command->unit, {0}, files, error, 0};
    if (sp_equal(name, "nvcc") ||
        sp_strings_contain(words, "-cc1")) { // Bear also sees clang's driver call its compiler
        return true;
    }
    for (size_t i = compiler + 1; i < words->count; i++) {
        if (!expand(&expansion, words->items[i], 0)) {
            return false;
        }
    }
    struct sp_strings outer = {0}, inner = {0};
    unwrap(&expansion.words, &outer, &inner);
    find_language_and_output(&outer, strstr(name, "++") || sp_equal(name, "icpx"), command);
    if (command->language == SP_LANGUAGE_C || command->language == SP_LANGUAGE_CPP) {
        command->unit.is_cpp = command->language == SP_LANGUAGE_CPP;
        add_flags(&command->unit, &outer, false);
        add_flags(&command->unit, &inner, true);
        for (size_t i = 0; i < compiler; i++) {
            if (sp_strings_match(SP_STRINGS("CPATH=*", "C*_INCLUDE_PATH=*"), words->items[i])) {
                SP_PUSH(&command->unit.left_out, words->items[i]);
            }
        }
    }
    return true;
}
