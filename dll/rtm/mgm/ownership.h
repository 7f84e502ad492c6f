/* Taking and releasing interfaces. Both step out, for IGMP's callbacks and for alerts. */
#ifndef RTM_MGM_OWNERSHIP_H
#define RTM_MGM_OWNERSHIP_H

#include "rtm/mgm/client.h"

enum status ownership_take(const struct client *client, struct iface_name name);
enum status ownership_release(const struct client *client, struct iface_name name);

#endif
