/*
 * The kernel's nexthop objects. With net.ipv4.nexthop_compat_mode off, a route that uses one says
 * only its number, and the paths have to be asked for.
 */
#ifndef RTM_RUN_NETLINK_OBJECTS_H
#define RTM_RUN_NETLINK_OBJECTS_H

#include "lib/base/array.h"
#include "lib/net/prefix.h"
#include "rtm-run/netlink/netlink.h"

struct object_path {
    struct nexthop nexthop;
    bool is_onlink;
};

struct object_paths {
    ARRAY_OF(struct object_path);
};

/* The result lasts until the next call, and is empty if the object has gone. */
const struct object_paths *object_paths(uint32_t id);
/* Call it when an object or a link has changed. True if any route has needed object_paths. */
bool objects_forget(void);

#endif
