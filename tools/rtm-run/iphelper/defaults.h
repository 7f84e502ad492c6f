/*
 * Takes the machine's default routes out of use, which is how a program makes a kill switch. The
 * routes stay in the kernel. The view hides them, and the contest lays a guard over them.
 */
#ifndef RTM_RUN_IPHELPER_DEFAULTS_H
#define RTM_RUN_IPHELPER_DEFAULTS_H

#include "rtm-run/iphelper/table.h"

/* `route` is a default row of the machine's. `slot` is 0, unless an earlier run deleted it. */
enum helper_status defaults_delete(struct table *table, const struct helper_route *route,
                                   uint32_t slot);
/* Whether the link may ignore its default routes. A refusal is also logged. */
bool defaults_may_be_ignored(struct table *table, const struct link *link, enum family family);
/* The link has begun or ceased to ignore its default routes. */
void defaults_follow_link(struct table *table, const struct link *link, enum family family);
void defaults_forget_link(struct table *table, const struct link *link);

#endif
