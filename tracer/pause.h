// The two times when nothing is traced: inside assumed code, and once there is a second thread.
#pragma once

#include "tracer/tracer.h"

// Control leaves assumed code in a way that its assumption ruled out. Returns whether any was running.
bool sp_pause_break_assumption(void);
// Assumed code has read this term, so what it writes from now on may depend on it.
void sp_pause_note_read(sp_term term);
void sp_pause_set_threaded(bool threaded);
