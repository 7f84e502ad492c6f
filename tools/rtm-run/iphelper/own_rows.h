/* On an own link, a program may delete any row: also one that the kernel has made, or an implied
 * one. */
#ifndef RTM_RUN_IPHELPER_OWN_ROWS_H
#define RTM_RUN_IPHELPER_OWN_ROWS_H

#include "rtm-run/iphelper/table.h"

/* `route` is a row of an own link that is not the run's. */
enum helper_status own_rows_delete(struct table *table, const struct helper_route *route);
/* A new address implies the row again. */
void own_rows_imply(const struct link *link, const struct prefix *prefix);

#endif
