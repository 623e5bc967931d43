#include "needs.h"

#include <shapeproof.h>

#include <cstring>

// The callees of the cuts that matched a function, one after the other.
extern const char cuts_start[] __asm__("__start_sp_cuts") __attribute__((weak));
extern const char cuts_end[] __asm__("__stop_sp_cuts") __attribute__((weak));

bool has_cut(const char * callee) {
    const char * next = cuts_start;
    while (next != cuts_end && std::strcmp(next, callee) != 0) {
        next += std::strlen(next) + 1;
    }
    return next != cuts_end;
}

void need_cut(const char * callee, const char * function) {
    if (!has_cut(callee)) {
        sp_undecided((std::string("this tree has no ") + function + ", which the profile needs here").c_str());
    }
}

void lack(const std::string & ability, const std::string & problem) {
    sp_undecided(("the profile cannot " + ability + " in this tree: " + problem).c_str());
}
