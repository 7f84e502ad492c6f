/* Counts the messages of the current period, and says how many were left out. */
#include "rtm-run/base/rate_limit.h"

#include <string.h>

enum {
    PERIOD_MS = 5000,
    SHOWN_PER_PERIOD = 100,
    MAX_SUBJECTS = 1024,
};

static void end_period(struct task *task)
{
    rate_limit_summarize(OWNER_OF(task, struct rate_limit, summary));
}

bool rate_limit_admit(struct rate_limit *rate_limit)
{
    const uint64_t now = now_ms();

    if (now >= rate_limit->period_end) {
        rate_limit_summarize(rate_limit);
        *rate_limit = (struct rate_limit){.summary.run = end_period, .period_end = now + PERIOD_MS};
    }
    if (rate_limit->shown == SHOWN_PER_PERIOD) {
        rate_limit->withheld++;
        task_schedule(&rate_limit->summary, rate_limit->period_end);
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
    task_schedule(&rate_limit->summary, NEVER);
}

bool is_first_mention(const char *subject)
{
    static char *subjects[MAX_SUBJECTS];

    for (size_t i = 0; i < MAX_SUBJECTS; i++) {
        if (!subjects[i]) {
            subjects[i] = strdup(subject);
            return true;
        }
        if (strcmp(subjects[i], subject) == 0)
            break;
    }
    return false;
}
