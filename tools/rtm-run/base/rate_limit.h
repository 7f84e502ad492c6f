/*
 * Limits how many messages are written in a period, and counts the rest. Otherwise losing a link
 * under a full table would write a million lines.
 */
#ifndef RTM_RUN_BASE_RATE_LIMIT_H
#define RTM_RUN_BASE_RATE_LIMIT_H

#include "rtm-run/base/loop.h"

/* Ready when zeroed. */
struct rate_limit {
    struct task summary;
    uint64_t period_end;
    uint32_t shown;
    uint32_t withheld;
};

/* Whether there is room for one more message. If not, the message is counted. */
bool rate_limit_admit(struct rate_limit *rate_limit);
/* Says how many were withheld, if any. The end of a period does this by itself. */
void rate_limit_summarize(struct rate_limit *rate_limit);

/* True only the first time that it is given this subject, and for a limited number of subjects. */
bool is_first_mention(const char *subject);

#endif
