// std::min and std::max return a reference, so they branch. Where the result is only read at once, the instrumenter
// calls these instead, and one region serves both orders.

#define SELECTION(name, type, pick)                                                                                    \
    const type * name(const type * a, const type * b) {                                                                \
        static _Thread_local type picked;                                                                              \
        picked = pick(*a, *b);                                                                                         \
        return &picked;                                                                                                \
    }

// The letter is the type's in a mangled name.
#define BOTH(letter, type)                                                                                             \
    SELECTION(sp_select_min_##letter, type, __builtin_elementwise_min)                                                 \
    SELECTION(sp_select_max_##letter, type, __builtin_elementwise_max)

BOTH(i, int)
BOTH(j, unsigned)
BOTH(l, long)
BOTH(m, unsigned long)
BOTH(x, long long)
BOTH(y, unsigned long long)
