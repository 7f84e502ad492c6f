/* Reading the kernel's routes, from an event, a dump or a lookup. */
#ifndef RTM_RUN_NETLINK_KROUTE_H
#define RTM_RUN_NETLINK_KROUTE_H

#include "rtm-run/netlink/netlink.h"
#include "rtm-run/rib/rib.h"

struct kernel_route {
    struct prefix prefix;
    struct prefix source; /* the preferred one; of length 0 if it has none */
    uint32_t table;
    uint32_t metric;
    uint8_t protocol;
    uint8_t type;         /* RTN_UNICAST and so on */
    bool is_multipath;    /* whether or not all of its paths are in the action */
    bool has_dead_paths;  /* beside those */
    bool has_object;      /* its paths are those of a nexthop object */
    struct action action; /* ROUTE_NONE if it neither forwards nor drops; dead paths are left out */
};

/* False for what cannot be one of ours, or collide with one: other families, source routes... */
bool kernel_route_parse(const struct nlmsghdr *message, struct kernel_route *route);
/* The route by which this machine sends to an address. Gives 0, or the errno of such a packet. */
int32_t kernel_route_lookup(struct mnl_socket *socket, const struct prefix *address,
                            struct kernel_route *route);

/* Whether it has the table and metric that a route of this placement would. */
bool kernel_route_is_at(const struct kernel_route *route, const struct placement *placement);
/* The entry whose route has that prefix, table and metric, or is waiting to. NULL for none. */
struct entry *kernel_route_entry(const struct kernel_route *route,
                                 const struct placement *placement, const struct rib *rib);
/* Whether it has the placement's preferred source, if it can have one. */
bool kernel_route_has_source(const struct kernel_route *route, const struct placement *placement);

#endif
