#include "rate_limit.h"

enum {
    PERIOD_MS = 5000,
    SHOWN_PER_PERIOD = 100,
};

bool reports_admit(struct reports *reports)
{
    const uint64_t now = now_ms();

    if (now >= reports->period_end) {
        reports_summarize(reports);
        *reports = (struct reports){.period_end = now + PERIOD_MS};
    }
    if (reports->shown == SHOWN_PER_PERIOD) {
        reports->withheld++;
        return false;
    }
    reports->shown++;
    return true;
}

void reports_summarize(struct reports *reports)
{
    if (reports->withheld > 0)
        say("and %u more like those", reports->withheld);
    reports->withheld = 0;
}

uint64_t reports_deadline(const struct reports *reports)
{
    return reports->withheld > 0 ? reports->period_end : NEVER;
}
