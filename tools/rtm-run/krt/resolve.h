/*
 * What the kernel is given for the next hops that a program asks for. Windows accepts gateways that
 * Linux does not, and Linux keeps sending packets down next hops that cannot carry them.
 */
#ifndef RTM_RUN_KRT_RESOLVE_H
#define RTM_RUN_KRT_RESOLVE_H

#include "rtm-run/netlink/links.h"
#include "rtm-run/rib/nexthops.h"

struct resolution {
    struct nexthops nexthops;     /* has no next hops if every link is down */
    uint32_t links[MAX_NEXTHOPS]; /* of each wanted next hop; 0 if it is not known */
    int8_t places[MAX_NEXTHOPS];  /* of each wanted next hop in the set of next hops; -1 if it is
                                     left out */
};

/* Asks the kernel, through the socket, for the links of gateways that name none. */
void resolve_nexthops(const struct links *links, struct mnl_socket *socket, enum family family,
                      const struct nexthops *wanted, struct resolution *resolution);

#endif
