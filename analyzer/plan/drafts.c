#include "analyzer/plan/drafts.h"

#include "analyzer/prove/certificate.h"
#include "base/file.h"
#include "base/output.h"
#include "runtime/settings/capture_format.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static struct sp_output certificate_at(const char * path) {
    return (struct sp_output) {path, "certificate", SP_CERTIFICATE_START "*"};
}

static const char * draft_for(struct sp_output output, const char * cache, struct sp_error * error) {
    return output.path && sp_output_check(output, error) ? sp_file_draft(sp_format("%s/%s", cache, output.kind)) : NULL;
}

bool sp_drafts_open(const struct sp_request * request, const char * cache, struct sp_drafts * drafts,
                    struct sp_error * error) {
    drafts->capture = draft_for(SP_CAPTURE_OUTPUT(request->capture), cache, error);
    drafts->certificate = draft_for(certificate_at(request->certificate), cache, error);
    return !error->message;
}

static void publish(const char * draft, struct sp_output output, struct sp_error * error) {
    if (!draft) {
        return;
    }
    size_t size = 0;
    char * text = sp_file_read(draft, &size);
    unlink(draft);
    if (text && !error->message) {
        sp_output_write(output, text, size, error);
    } else if (!error->message && sp_file_exists(output.path) && !sp_output_is_stream(output.path)) {
        fprintf(stderr, "shapeproof: note: there is no new %s, so %s is as it was\n", output.kind, output.path);
    }
    free(text);
}

bool sp_drafts_close(const struct sp_request * request, const struct sp_drafts * drafts, struct sp_error * error) {
    publish(drafts->capture, SP_CAPTURE_OUTPUT(request->capture), error);
    publish(drafts->certificate, certificate_at(request->certificate), error);
    return !error->message;
}
