// The two times when nothing is traced: inside code that an assumption covers, and once there is a second thread.
#pragma once

#include <stdbool.h>

// Control leaves covered code in a way that its assumption ruled out. Returns whether any was running.
bool sp_pause_break_assumption(void);
void sp_pause_set_threaded(bool threaded);
