/* Whether a row can carry packets, asked before the table is changed. Each refusal is logged. */
#ifndef RTM_RUN_IPHELPER_ADMISSION_H
#define RTM_RUN_IPHELPER_ADMISSION_H

#include "rtm-run/iphelper/table.h"

/* What the kernel is to have. If someone's route has that metric, krt/ tries higher ones. */
struct nexthops row_nexthops(const struct helper_route *route, uint32_t complete_metric,
                             const struct options *options);

/* What can be told without the kernel, which does not hear of a row that waits. */
enum helper_status admission_check_form(struct table *table, const struct helper_route *route);
bool admission_can_win(struct table *table, struct helper_route route);
/* Beside other routes a row may not reach the kernel until later, so an odd one is tried alone. */
bool admission_passes_trial(struct table *table, const struct helper_route *route);
/* Whether the kernel's refusal may end when the link is up, or the machine has an address. */
bool admission_may_wait(const struct table *table, const struct helper_route *route);

#endif
