#include "runtime/watch/report.h"

#include "base/map.h"
#include "runtime/ggml/describe.h"
#include "runtime/settings/native.h"
#include "runtime/watch/makers.h"
#include "runtime/watch/session.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void append_caller(char ** text, const void * caller) {
    char * place = sp_describe_caller(caller, false);
    sp_append_plainly(text, place);
    free(place);
}

static void append_tensor(char ** text, struct sp_role role) {
    const struct sp_tensor * tensor = role.tensor;
    sp_append_role(text, role);
    struct sp_maker maker = sp_maker_of(tensor->origin);
    if (maker.tensor) {
        sp_append(text, "%17smade by %s (%s) at ", "", maker.function, tensor->op);
        append_caller(text, maker.caller);
        sp_append(text, "\n");
    } else if (tensor->origin) {
        sp_append(text, "%17smade by %s\n", "", tensor->op);
    }
}

// Quoted so that it can be pasted into a shell.
static void append_command(char ** text) {
    struct sp_strings words = sp_command_line();
    sp_append(text, "  %-12s", "command");
    for (size_t i = 0; i < words.count; i++) {
        const char * word = words.items[i];
        bool is_plain =
            *word && !word[strspn(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@%")];
        sp_append(text, is_plain ? " " : " '");
        for (const char * c = word; *c; c++) {
            sp_append_plainly(text, *c == '\'' ? "'\\''" : (char[]) {*c, '\0'});
        }
        sp_append(text, "%s", is_plain ? "" : "'");
    }
    sp_append(text, "\n  %-12s %d\n", "process", getpid());
}

static char * describe(const struct sp_violation * violation, const struct sp_site * site, const void * caller,
                       bool is_note) {
    char * text = sp_format("%s%s]: %s\n", is_note ? "shapeproof: note [" : SP_VIOLATION_PREFIX,
                            sp_violation_id(violation), violation->message);
    sp_append(&text, "  %-12s %s, %s\n", "effect", sp_effect_name(sp_violation_effect(violation)), site->where);
    if (caller) {
        sp_append(&text, "  %-12s ", sp_maker_of(site->node).tensor || !site->node ? "built at" : "computed at");
        append_caller(&text, caller);
        sp_append(&text, "\n");
    }
    for (size_t i = 0; i < SP_MAX_ROLES; i++) {
        if (violation->roles[i].tensor) {
            append_tensor(&text, violation->roles[i]);
        }
    }
    if (!is_note) {
        append_command(&text);
    }
    return text;
}

// Where makers are not seen, a site is the node's name without its layer.
static uint64_t key_of(const struct sp_violation * violation, const struct sp_site * site, const void * caller) {
    uint64_t key =
        ((uintptr_t) violation->message * 0x9E3779B97F4A7C15U + (uintptr_t) caller) * 31 + (uint64_t) getpid();
    const char * name =
        site->node && !sp_maker_of(site->node).tensor ? ((const struct ggml_tensor *) site->node)->name : "";
    for (; *name; name++) {
        key = isdigit((unsigned char) *name) ? key : key * 31 + (unsigned char) *name;
    }
    return key | 1;
}

bool sp_report(const struct sp_violation * violation, const struct sp_site * site) {
    static struct sp_map reported;
    struct sp_session * session = sp_session();
    bool is_note = sp_violation_effect(violation) == SP_EFFECT_FALLS_BACK;
    const void * caller = sp_maker_of(site->node).tensor ? sp_maker_of(site->node).caller : site->caller;
    uint64_t key = key_of(violation, site, caller);
    pthread_mutex_lock(&session->lock);
    if (!sp_map_get(&reported, key)) {
        sp_map_put(&reported, key, &reported);
        session->tally->violations += !is_note;
        char * text = describe(violation, site, caller, is_note);
        fputs(text, stderr);
        fflush(stderr);
        free(text);
    }
    pthread_mutex_unlock(&session->lock);
    return !is_note;
}
