/* The two halves of a route: its prefix, and the action taken on packets for it. */
#ifndef RTM_RUN_RIB_NEXTHOPS_H
#define RTM_RUN_RIB_NEXTHOPS_H

#include <sys/socket.h>

#include "lib/net/prefix.h"
#include "rtm-run/base/common.h"

/* A million routes have few actions between them, so equal actions are one counted object. */
struct action {
    uint32_t references;
    struct plan *plans[FAMILY_COUNT]; /* while some prefix of that family wants it */
    /* The rest is what makes two actions equal. */
    uint8_t type; /* enum route_type */
    uint8_t path_count;
    /* These have a bit for each path. */
    uint8_t onlink;   /* the kernel is to take the gateway for a neighbour, whatever its subnet */
    uint8_t unpinned; /* the kernel chooses the link; the index is only the one that we expect */
    bool adopted;     /* it was read from the kernel, so `onlink` is already as it should be */
    /* A row of IP Helper has a Linux metric of its own. All other routes have the run's. */
    bool has_metric;
    uint32_t metric;
    struct prefix source; /* a foreign route's preferred one; of length 0 for none */
    struct nexthop paths[MAX_NEXTHOPS];
};

/* The shared action that equals the pattern, with a reference for the caller. */
struct action *action_intern(const struct action *pattern);
/* These two take NULL too. */
struct action *action_keep(struct action *action);
void action_release(struct action *action);

/* Appends a path of `from`, with its bits. */
void action_add_path(struct action *action, const struct action *from, uint32_t path);
bool action_has_path(const struct action *action, const struct nexthop *path);
bool action_has_gateway(const struct action *action);
/* Whether a route with this action makes its prefix a place where gateways can be. */
bool action_is_on_link(const struct action *action);
/* Whether a route in the kernel with the first action has the paths of the second. */
bool action_fulfils(const struct action *present, const struct action *wanted);

struct route_text {
    char chars[1024];
};

/* As `ip route` writes it; only the prefix if the action is NULL. */
struct route_text route_text(const struct prefix *prefix, const struct action *action);

static inline bool has_bit(uint32_t bits, uint32_t place)
{
    return (bits >> place & 1) != 0;
}

static inline uint8_t socket_family(enum family family)
{
    return family == FAMILY_IPV4 ? AF_INET : AF_INET6;
}

#endif
