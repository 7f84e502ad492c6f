/*
 * The static routes and the preferences of rtmhost: those that are stored, and those of the one
 * that runs. mprapi.dll is loaded only here, so that the rest of netsh works without it.
 */
#ifndef NETSH_ROUTING_STORE_H
#define NETSH_ROUTING_STORE_H

#include "ip-common/ip_helper.h"
#include "lib/net/prefix.h"
#include "lib/text/text.h"

enum router_copy {
    ROUTER_STORED,
    ROUTER_RUNNING,
};

/* Each list is to be freed, even after a failure, and has room for one more item. */
struct static_routes {
    MIB_IPFORWARDROW *at;
    size_t count;
};

struct preference {
    uint32_t protocol;
    uint32_t level;
};

struct preferences {
    struct preference *at;
    size_t count;
};

/* The others may be called between these two. No other netsh edits meanwhile. */
DWORD router_open(struct problem *hint);
void router_close(void);

/* Whether one ran when it was opened. */
bool router_runs(void);

/* An interface that the copy does not have has no routes. */
DWORD router_read_routes(enum router_copy copy, const char *link_name,
                         struct static_routes *routes);
DWORD router_write_routes(enum router_copy copy, const char *link_name,
                          const struct static_routes *routes);

DWORD router_read_preferences(enum router_copy copy, struct preferences *preferences);
DWORD router_write_preferences(enum router_copy copy, const struct preferences *preferences);

/* Calls `visit` with the name of each stored interface, until it fails. */
DWORD router_visit_stored_links(DWORD (*visit)(const char *link_name));

/* The best route of each destination in the running router's table, once for each next hop. */
DWORD router_read_table(struct static_routes *routes);

/* The rows hold IPv4 addresses as numbers in network order. */
static inline DWORD ipv4_number(const struct prefix *address)
{
    DWORD number;

    memcpy(&number, address->bytes, sizeof number);
    return number;
}

#define HINT_NO_ROUTER "no rtmhost runs in this Wine prefix, as the service or without --config"

#endif
