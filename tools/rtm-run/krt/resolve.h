/*
 * What the kernel is given for the next hops that a program asks for. Windows accepts gateways that
 * Linux does not, and Linux keeps sending packets down next hops that cannot carry them.
 */
#ifndef RTM_RUN_KRT_RESOLVE_H
#define RTM_RUN_KRT_RESOLVE_H

#include "rtm-run/netlink/links.h"
#include "rtm-run/rib/nexthops.h"

enum {
    MAX_SUBNETS = 64
};

enum health {
    HEALTH_DOWN,
    /* Used only if no next hop is sound, so that packets do not leak to another route. */
    HEALTH_WEAK,
    HEALTH_SOUND,
};

/* A set of on-link prefixes, which are where gateways can be. Empty when zeroed. */
struct subnets {
    uint32_t count; /* above MAX_SUBNETS, the set covers every address */
    struct subnet {
        struct prefix prefix;
        uint32_t link;
    } at[MAX_SUBNETS];
};

struct resolver {
    const struct links *links;
    struct mnl_socket *socket; /* for asking the kernel which link a gateway is on */
    /*
     * Where the run's table, unless it is the main one, has ever had an on-link route. The kernel
     * seeks a gateway in that table first, but a lookup follows the rules, and may not see it.
     */
    struct subnets in_table;
};

void subnets_add(struct subnets *subnets, const struct prefix *prefix, uint32_t link);
/* Whether one of the link's subnets has all of the prefix. The link 0 stands for any. */
bool subnets_cover(const struct subnets *subnets, const struct prefix *prefix, uint32_t link);

/*
 * Gives what to send, with a reference, or NULL if every link is down. For each wanted next hop,
 * `links` gets its link, or 0 if that is not known, and `places` its place in the result, or -1.
 */
struct nexthops *resolve_nexthops(const struct resolver *resolver, enum family family,
                                  const struct nexthops *wanted, uint32_t links[MAX_NEXTHOPS],
                                  int8_t places[MAX_NEXTHOPS]);
/* That of the best next hop. A gateway without an interface that is on no link is weak. */
enum health resolve_health(const struct resolver *resolver, enum family family,
                           const struct nexthops *wanted);
enum health link_health(const struct link *link, enum family family);

#endif
