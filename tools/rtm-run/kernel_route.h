/* Reading the kernel's routes, from an event or from a dump of all its tables. */
#ifndef RTM_RUN_KERNEL_ROUTE_H
#define RTM_RUN_KERNEL_ROUTE_H

#include "netlink.h"

struct kernel_route {
    struct prefix prefix;
    struct placement placement;
    struct action action; /* only the paths, and no more of them than fit */
};

/* A caller embeds this, and gets it back. */
struct route_visitor {
    void (*visit)(struct route_visitor *visitor, const struct kernel_route *route);
};

/* False for what cannot be one of ours, or collide with one: other families, source routes... */
bool kernel_route_parse(const struct nlmsghdr *message, struct kernel_route *route);
void kernel_routes_dump(struct mnl_socket *socket, struct route_visitor *visitor);

#endif
