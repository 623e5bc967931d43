// A check writes its capture and its certificate in the cache, and the user's files get them only if it succeeds.
#pragma once

#include "analyzer/plan/request.h"

// Each is NULL unless the request asks for it.
struct sp_drafts {
    const char *capture, *certificate;
};

bool sp_drafts_open(const struct sp_request * request, const char * cache, struct sp_drafts * drafts,
                    struct sp_error * error);
// Publishes them unless there is an error, and deletes them.
bool sp_drafts_close(const struct sp_request * request, const struct sp_drafts * drafts, struct sp_error * error);
