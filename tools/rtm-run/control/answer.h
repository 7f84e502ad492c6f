/* The answer to one request. It goes into the stream a part at a time, as rtmctl reads. */
#ifndef RTM_RUN_CONTROL_ANSWER_H
#define RTM_RUN_CONTROL_ANSWER_H

#include "rtm-run/control/report.h"
#include "rtm-run/ipc/stream.h"

struct answer {
    const struct kernel *kernel;
    struct stream *stream;
    enum control_command command;
    struct prefix prefix;
    /* For CONTROL_SHOW. */
    enum family family;
    struct cursor cursor;
    bool has_shown;
    struct prefix last_shown;
    /* For CONTROL_WHY, under which `prefix` gets shorter with each step. */
    struct fib_match match;
};

/* The answer must be zeroed, and the request must have passed its check. */
void answer_begin(struct answer *answer, const struct reporter *reporter, struct stream *stream,
                  const struct control_request *request);
/* Puts a bounded amount more. True if there is more still. */
bool answer_continue(struct answer *answer);
void answer_finish(struct answer *answer);

#endif
