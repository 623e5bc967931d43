// Takes requests from shapeproof. The program runs once up to its first sp_range that is not held fixed, and forks
// there for each point.
#pragma once

struct sp_requested {
    const char *range, *usual, *value; // each may be empty
};

void sp_server_init(void);
// Returns in a new process for each request; or, where forking would change what the program does, in this one.
void sp_server_fork_once(void);
struct sp_requested sp_server_request_for(const char * name);
