/* IP Helper's routing table, in the tools' own types. Each DWORD is a Windows error code. */
#ifndef IP_COMMON_ROUTES_H
#define IP_COMMON_ROUTES_H

#include "ip_helper.h"
#include "lib/net/win32_socket.h"

#define LIFETIME_INFINITE UINT32_MAX

/* The first three members are the key by which IP Helper finds a route. */
struct ip_route {
    struct prefix prefix;
    struct prefix gateway; /* all zero is on-link */
    uint32_t interface_index;
    uint32_t metric; /* without the interface's */
    uint32_t valid_seconds;
    uint32_t preferred_seconds;
    uint8_t site_prefix_length;
    bool publish;
    bool is_local;   /* the system made it, for a subnet of the interface */
    bool is_implied; /* by a link or an address: no route stands behind it, so it cannot be changed
                      */
    uint32_t rank;   /* its place in IP Helper's listing, which settles a tie; 0 if it has none */
};

struct ip_routes {
    struct ip_route *at; /* to be freed */
    size_t count;
};

/* The address of all zeros, which as a gateway means "on the link". */
struct prefix on_link(enum family family);

/* A route that is on-link, has no interface yet, and lasts for ever. */
struct ip_route ip_route_to(const struct prefix *prefix, uint32_t metric);

DWORD ip_route_create(const struct ip_route *route);
DWORD ip_route_set(const struct ip_route *route);
DWORD ip_route_delete(const struct ip_route *key);
DWORD ip_route_get(const struct ip_route *key, struct ip_route *route);

struct ip_change {
    struct ip_route route;
    bool deletes; /* or else it creates */
    DWORD status; /* the result */
};

/* Makes up to HELPER_MOST_AHEAD changes in turn, at far less cost. Not for several threads. */
void ip_routes_change(struct ip_change changes[], uint32_t count);

/* Lists the routes to `only`, or to every prefix if that is NULL, in no order. */
DWORD ip_routes_read(enum family family, const struct prefix *only, struct ip_routes *routes);

#endif
