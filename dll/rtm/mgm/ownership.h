/*
 * A protocol takes an interface before it reports members there, and releases it afterwards. If
 * IGMP is on the interface too, it is disabled while the owner changes. Both calls step out, for
 * IGMP's callbacks and for alerts.
 */
#ifndef RTM_MGM_OWNERSHIP_H
#define RTM_MGM_OWNERSHIP_H

#include "rtm/mgm/client.h"

enum status ownership_take(const struct client *client, struct iface_name name);
enum status ownership_release(const struct client *client, struct iface_name name);

#endif
