/* The kernel's routes as netlink has them: in requests, events, dumps and lookups. */
#ifndef RTM_RUN_NETLINK_KROUTE_H
#define RTM_RUN_NETLINK_KROUTE_H

#include <linux/rtnetlink.h>

#include "rtm-run/netlink/netlink.h"
#include "rtm-run/rib/nexthops.h"

/* What all the routes of a run have in common in the kernel. The protocol says whose they are. */
struct krt_params {
    uint32_t table;
    uint32_t metric; /* for next hops that have no metric of their own */
    uint8_t protocol;
    struct prefix sources[FAMILY_COUNT]; /* the preferred ones; of length 0 for none */
};

/* The metrics of an overlay's halves (krt/overlay.h). Kept halves are known by them. */
#define HALF_METRIC UINT32_MAX
#define UPPER_HALF_METRIC (UINT32_MAX - 1)

enum {
    /*
     * Linux deletes a dense table several times as slowly in address order, because it keeps
     * rebuilding its trie's nodes. So more routes than this are *thinned*: every second one goes,
     * then every second of the rest, and so on.
     */
    MOST_DELETED_IN_ORDER = 16384
};

enum request_kind {
    REQUEST_ADD,         /* refused if any route has that prefix and metric */
    REQUEST_REPLACE,     /* replaces the route that has them, whoever owns it */
    REQUEST_DELETE,      /* deletes only a route of the given protocol */
    REQUEST_DELETE_PATH, /* likewise, and only one with the given next hops */
};

struct kroute {
    struct prefix prefix;
    struct prefix source; /* the preferred one; of length 0 if the route has none */
    uint32_t table;
    uint32_t metric;
    uint32_t mtu; /* 0 if the route has none */
    uint8_t protocol;
    uint8_t type;             /* RTN_UNICAST and so on */
    bool is_multipath;        /* even if only one next hop is alive */
    bool has_dead_nexthops;   /* a route that is not multipath keeps its dead one in `nexthops` */
    int8_t router_preference; /* IPv6's: 1 is high, and -1 low */
    uint32_t object;          /* the kernel's nexthop object that the route uses, or 0 */
    struct nexthops nexthops; /* the first live ones; ROUTE_NONE if it neither forwards nor drops */
    /* These are for kroute_further_paths. */
    uint32_t path_count;
    const struct nlattr *multipath;
};

/* A packet that this machine sends. */
struct packet {
    struct prefix destination;
    struct prefix source; /* of length 0 for none */
    uint32_t link;        /* to which its socket is tied, or 0 */
};

typedef void kroute_fn(const struct kroute *kroute, void *context);

/* A dump of one family's routes or FAMILY_ANY's, in one table or RT_TABLE_UNSPEC for all. */
struct route_dump {
    enum family family;
    uint32_t table;
    kroute_fn *visit;
    void *context;
    struct dump dump;
};

/* Turns an IPv6 metric of 0, which the kernel would take for 1024, into 1. */
uint32_t metric_in_kernel(uint32_t metric, const struct prefix *prefix);
/* A row's Linux metric stays below those of the halves that its prefix can be. */
static inline uint32_t worst_metric_of_rows(const struct prefix *prefix)
{
    return (prefix->length == 1 ? UPPER_HALF_METRIC : HALF_METRIC) - 1;
}

/* The next hops' own metric, or else the run's. `nexthops` may be NULL. */
uint32_t metric_of(const struct krt_params *params, const struct prefix *prefix,
                   const struct nexthops *nexthops);

/* Writes a request. Next hops of the type ROUTE_NONE make a throw route. */
void kroute_put(struct nlmsghdr *room, enum request_kind kind, const struct krt_params *params,
                const struct prefix *prefix, const struct nexthops *nexthops);
/* Prints the request as a dry run's line. `nexthops` may be NULL. */
void kroute_print(enum request_kind kind, const struct prefix *prefix,
                  const struct nexthops *nexthops);
/* Whether this process has the privilege to change routes. */
bool kroute_may_change(struct mnl_socket *socket);

/* False for a route that cannot be ours or collide with ours, such as one with a TOS. */
bool kroute_parse(const struct nlmsghdr *message, struct kroute *kroute);
/* The paths past the first MAX_NEXTHOPS, with a reference; or NULL. The message must still exist.
 */
struct nexthops *kroute_further_paths(const struct kroute *kroute);
/* Whether the route has the run's preferred source, if its type can have one. */
bool kroute_has_source(const struct kroute *kroute, const struct krt_params *params);
/* The route by which this machine sends to an address. Gives 0, or the errno of such a packet. */
int32_t kroute_lookup(struct mnl_socket *socket, const struct prefix *address,
                      struct kroute *kroute);
/* Likewise, but the route's first next hop and its source are those that the packet gets. */
int32_t kroute_trace(struct mnl_socket *socket, const struct packet *packet, struct kroute *kroute);

/* The caller then steps `routes->dump`. */
void route_dump_start(struct route_dump *routes, enum family family, uint32_t table,
                      kroute_fn *visit, void *context);
/* A whole dump at once. Gives its error. */
int32_t for_each_route(enum family family, uint32_t table, kroute_fn *visit, void *context);

#endif
