/*
 * The answer to one request of rtmctl. It is written into a buffer of a fixed size, a part at a
 * time, as rtmctl reads it.
 */
#ifndef RTM_RUN_CONTROL_ANSWER_H
#define RTM_RUN_CONTROL_ANSWER_H

#include "rtm-run/control/report.h"

enum {
    ANSWER_BYTES = 1 << 20
};

struct answer {
    const struct reporter *reporter;
    enum control_command command;
    bool is_complete;
    bool has_prefix;
    struct prefix prefix;
    /* Showing. */
    enum family family;
    bool has_cursor;
    struct cursor cursor;
    uint64_t steps_left;
    bool has_shown;
    struct prefix last_shown;
    /* Saying why: the prefix gets shorter with each step. */
    struct carrier carrier;
    /* Monitoring. */
    uint64_t lost;
    size_t size;
    uint8_t bytes[ANSWER_BYTES];
};

/* The answer must be zeroed. False if the request is not valid. */
bool answer_begin(struct answer *answer, const struct reporter *reporter,
                  const struct control_request *request);
/* Appends a bounded amount more, if there is any. The buffer must be empty. */
void answer_continue(struct answer *answer);
bool answer_has_more(const struct answer *answer);
/* These two are for a monitor. */
void answer_add_change(struct answer *answer, enum control_event event, const struct entry *entry,
                       const struct candidate *candidate);
void answer_finish(struct answer *answer);
void answer_cancel(struct answer *answer);

#endif
