/* Joining and leaving, and what that does to outgoing lists. Each of these steps out to alert. */
#ifndef RTM_MGM_JOINS_H
#define RTM_MGM_JOINS_H

#include "rtm/mgm/iface.h"

enum status membership_join(struct flow flow, struct iface *iface, enum role role);
void membership_leave(struct flow flow, const struct iface *iface, enum role role);

/* These change one forwarding entry, if it exists, and no membership. */
enum status forwarding_start(struct flow flow, struct iface *iface, enum role role);
void forwarding_stop(struct flow flow, const struct iface *iface, enum role role);

#endif
