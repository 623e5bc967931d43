// Changes to ggml that made a rule stricter or looser, and three ways to tell whether a ggml has them.
#pragma once

enum sp_change { SP_CHANGE_CONCAT_TAKES_GAPS, SP_N_CHANGES };

struct sp_change_record {
    const char * name;
    const char * date;    // the first day that has it
    const char * version; // the first release that has it
    // In a source tree, it is there if this function, in a file of this folder, names this predicate.
    const char * folder;
    const char * function;
    const char * predicate;
};

extern const struct sp_change_record sp_changes[SP_N_CHANGES];
