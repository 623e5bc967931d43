// A capture has one JSON object on each line, and each is a graph. docs/runtime.md has the keys.
#pragma once

#define SP_CAPTURE_FORMAT "shapeproof-graph"

// As a struct sp_output.
#define SP_CAPTURE_OUTPUT(path) ((struct sp_output) {path, "capture", "{*\"format\":*\"" SP_CAPTURE_FORMAT "\"*"})

enum { SP_CAPTURE_VERSION = 1, SP_MAX_CAPTURED_GRAPHS = 16 };
