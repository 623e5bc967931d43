// Sees an abort or a fatal signal begin, ahead of the program's own handlers. They still run, but a run that exits from
// one has crashed, whatever its status.
#pragma once

#include <stdint.h>

#define SP_FATAL_SIGNALS SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT

// From now on, the program's calls of sigaction only change what is called next.
void sp_fatal_catch(int signal);
// `address` is that of the instruction that trapped, or 0.
void sp_fatal_begin(int signal, uintptr_t address);
// The signal of which the program is dying, or 0.
int sp_fatal_signal(void);
__attribute__((noreturn)) void sp_fatal_raise(int signal);

typedef void sp_abort_callback(const char * message);
extern sp_abort_callback * sp_fatal_callback; // the program's
sp_abort_callback sp_fatal_call_back;

// Defined by the host.
void sp_host_begin_dying(int signal, uintptr_t address);
void sp_host_survive(void); // a handler has mended the fault
__attribute__((noreturn)) void sp_host_die(int signal);
