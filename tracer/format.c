#include "tracer/format.h"

#include "tracer/abi/hooks.h"

#include <stdlib.h>
#include <string.h>

struct arguments {
    uint32_t slot;
    va_list * list;
};

// On x86-64 every integer and pointer takes the same kind of place in a va_list.
static uint64_t next_word(struct arguments * arguments) {
    return arguments->list ? va_arg(*arguments->list, uint64_t) : sp_hook_values[arguments->slot++ % SP_MAX_SLOTS];
}

static void skip_double(struct arguments * arguments) {
    if (arguments->list) {
        va_arg(*arguments->list, double);
    }
    arguments->slot++;
}

// Reads a width or a precision.
static uint64_t read_count(const char ** format, struct arguments * arguments) {
    if (**format == '*') {
        ++*format;
        return (uint64_t) (int) next_word(arguments);
    }
    const char * digits = *format;
    *format += strspn(digits, "0123456789");
    return *format == digits ? 0 : strtoull(digits, NULL, 10);
}

bool sp_format_visit_strings(const char * format, uint32_t first_slot, va_list * list,
                             void (*visit)(const char * text, uint64_t limit)) {
    struct arguments arguments = {first_slot, list};
    for (; (format = strchr(format, '%')); format++) {
        format += 1 + strspn(format + 1, "-+ #0'");
        read_count(&format, &arguments);
        uint64_t limit = UINT64_MAX;
        if (*format == '.') {
            format++;
            limit = read_count(&format, &arguments);
        }
        size_t modifiers = strspn(format, "hljzt");
        format += modifiers;
        if (!*format || (*format == 's' && modifiers)) {
            return false;
        }
        if (*format == 's') {
            visit((const char *) next_word(&arguments), limit);
        } else if (strchr("diouxXcp", *format)) {
            next_word(&arguments);
        } else if (strchr("eEfFgGaA", *format)) {
            skip_double(&arguments);
        } else if (*format != '%') {
            return false;
        }
    }
    return true;
}
