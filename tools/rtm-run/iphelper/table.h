/* Those who must learn of each change to IP Helper's table: the kernel, the listeners, the next
 * run. */
#ifndef RTM_RUN_IPHELPER_TABLE_H
#define RTM_RUN_IPHELPER_TABLE_H

#include "rtm-run/iphelper/contest.h"
#include "rtm-run/iphelper/ledger.h"
#include "rtm-run/iphelper/subscribers.h"

struct table {
    struct kernel *kernel;
    struct ifaces *ifaces;
    struct contests contests;
    struct subscribers subscribers;
    struct ledger ledger;
};

/* Tells the subscribers what shows under a key, once a route has come or gone there. */
void table_tell_of_key(const struct table *table, const struct helper_route *route,
                       enum helper_change change);
/* Logs that a program may not do that to the row, such as "delete". */
void table_refuse(const struct table *table, const char *deed, const struct helper_route *route,
                  const char *reason);

#endif
