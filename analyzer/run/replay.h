// Runs one point with no tracing, to see that a finding really happens.
#pragma once

#include "analyzer/build/program.h"
#include "tracer/abi/protocol.h"

// What a run must show.
struct sp_wanted {
    const char * rule; // NULL if the program must die of a signal
    const char * node; // if not NULL, the rule counts as broken by a node with these words
};

// The allocation that `overrun` is about gets a guard, so that the program dies of it.
bool sp_replay(const struct sp_program * native, const char * point, struct sp_wanted wanted, struct sp_overrun overrun,
               double seconds, bool * happened, struct sp_error * error);

// The last: it ran out of time or memory.
enum sp_ending { SP_ENDING_PASSES, SP_ENDING_REFUSES, SP_ENDING_FAILS, SP_ENDING_UNSEEN };

struct sp_replayed {
    enum sp_ending ending;
    const char * last_words;
};

struct sp_replayed sp_replay_ending(const struct sp_program * native, const char * point, double seconds,
                                    struct sp_error * error);
// Appends the graph that breaks the rule to a capture, or with no rule, each graph. The program must be one that
// captures.
bool sp_replay_into(const char * capture, const struct sp_program * native, const char * point, struct sp_wanted wanted,
                    double seconds, struct sp_error * error);
