/* Keeps a link's loss under a full table from writing a million lines. */
#ifndef RTM_RUN_REPORTS_H
#define RTM_RUN_REPORTS_H

#include "common.h"

/* Ready when zeroed. */
struct reports {
    uint64_t period_end;
    uint32_t shown;
    uint32_t withheld;
};

/* Whether there is room for one more. If not, it is counted. */
bool reports_admit(struct reports *reports);
/* Says how many were withheld, if any. */
void reports_summarize(struct reports *reports);
uint64_t reports_deadline(const struct reports *reports);

#endif
