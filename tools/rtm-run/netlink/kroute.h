/* Reading the kernel's routes, from an event, a dump or a lookup. */
#ifndef RTM_RUN_NETLINK_KROUTE_H
#define RTM_RUN_NETLINK_KROUTE_H

#include "rtm-run/netlink/netlink.h"
#include "rtm-run/rib/rib.h"

struct kroute {
    struct prefix prefix;
    struct prefix source; /* the preferred one; of length 0 if it has none */
    uint32_t table;
    uint32_t metric;
    uint8_t protocol;
    uint8_t type;           /* RTN_UNICAST and so on */
    bool is_multipath;      /* whether or not all of its next hops are in the set of next hops */
    bool has_dead_nexthops; /* beside those */
    bool has_object;        /* its next hops are those of a nexthop object */
    struct nexthops
        nexthops; /* ROUTE_NONE if it neither forwards nor drops; dead next hops are left out */
};

/* False for what cannot be one of ours, or collide with one: other families, source routes... */
bool kroute_parse(const struct nlmsghdr *message, struct kroute *kroute);
/* The route by which this machine sends to an address. Gives 0, or the errno of such a packet. */
int32_t kroute_lookup(struct mnl_socket *socket, const struct prefix *address,
                      struct kroute *kroute);

/* Whether it has the table and metric that a route of this params would. */
bool kroute_is_at(const struct kroute *kroute, const struct krt_params *params);
/* The dest whose route has that prefix, table and metric, or is waiting to. NULL for none. */
struct dest *kroute_dest(const struct kroute *kroute, const struct krt_params *params,
                         const struct rib *rib);
/* Whether it has the params's preferred source, if it can have one. */
bool kroute_has_source(const struct kroute *kroute, const struct krt_params *params);

#endif
