/* Counts the messages of the current period, and says how many were left out. */
#include "rtm-run/base/rate_limit.h"

enum {
    PERIOD_MS = 5000,
    SHOWN_PER_PERIOD = 100,
};

bool rate_limit_admit(struct rate_limit *rate_limit)
{
    const uint64_t now = now_ms();

    if (now >= rate_limit->period_end) {
        rate_limit_summarize(rate_limit);
        *rate_limit = (struct rate_limit){.period_end = now + PERIOD_MS};
    }
    if (rate_limit->shown == SHOWN_PER_PERIOD) {
        rate_limit->withheld++;
        return false;
    }
    rate_limit->shown++;
    return true;
}

void rate_limit_summarize(struct rate_limit *rate_limit)
{
    if (rate_limit->withheld > 0)
        say("and %u more like those", rate_limit->withheld);
    rate_limit->withheld = 0;
}

uint64_t rate_limit_deadline(const struct rate_limit *rate_limit)
{
    return rate_limit->withheld > 0 ? rate_limit->period_end : NEVER;
}
