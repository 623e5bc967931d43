// What is known of functions that are not instrumented. Calling any other concretizes every parameter.
#pragma once

// `effects` has a word for each argument, with spaces between. N is an argument's number, from 0.
//   v    its value matters                    l    the result depends on it, and nothing else does
//   -    it does not matter                   x    an exit status
//   s    a string that is read                sN   the same, of at most N's bytes
//   rN   N's bytes are read                   wN   N's bytes are written
//   S    a std::string that is read           cN   N's bytes are copied here from the next argument
//   R    16 bytes are read and written        W    8 bytes are written, unless it is NULL
//   mN   N's bytes are compared with the next argument's
//   T    16 bytes are written                 P    where the address of an allocation goes
//   a    a size to allocate                   F    memory that is freed
//   f    a printf format, with its arguments  fN   the same, with a va_list in N
//   p    a format that is only printed        o    a stream, which must be standard output or error
//   >    (no argument) prints to stdout
//   !    control leaves by a jump             O    the standard streams are redirected
struct sp_library_function {
    const char * symbol;
    const char * effects;
};

void sp_library_init(void);
// NULL for an unknown function.
const char * sp_library_effects(const void * function);
