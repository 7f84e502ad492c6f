/*
 * The way back to a source: the best route to it in the multicast view of instance 0, and the first
 * of that route's next hops whose interface has an owner. These lock the table, and unlock it
 * again.
 */
#ifndef RTM_MGM_REVERSE_PATH_H
#define RTM_MGM_REVERSE_PATH_H

#include "rtm/mgm/callbacks.h"
#include "rtm/mgm/mfe.h"

/* NULL if there is no route, or no owner. */
struct iface *reverse_path_iface(uint32_t source);
/* The same for a first packet, but steps out to let that owner choose otherwise. */
struct iface *reverse_path_choose(const struct packet *packet, struct upstream *upstream);

#endif
