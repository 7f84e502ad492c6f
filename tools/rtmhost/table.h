/* The manager as a client of rtm.dll: its entities, the routes it keeps there, and reading them. */
#ifndef RTMHOST_TABLE_H
#define RTMHOST_TABLE_H

#include "routing.h"

#include "../common/prefix_text.h"
#include "list.h"

/* A route with one next hop, or with none if `interface_index` is 0. */
struct table_route {
    uint32_t protocol;
    uint32_t interface_index;
    struct prefix gateway;
    struct prefix dest;
    uint32_t metric;
    uint32_t preference;
    uint32_t views;
    uint16_t flags;
    RTM_ROUTE_HANDLE handle; /* for table.c */
};

struct table_routes {
    LIST_OF(struct table_route);
};

bool table_open(struct problem *problem);

void table_close(void);

/*
 * Makes `wanted` the manager's routes, and takes the list over. New routes go in before old ones
 * leave, so a change leaves no gap. For one thread at a time.
 */
void table_replace(struct table_routes *wanted);

/*
 * Lists each destination's best unicast route, once for each next hop. Given a protocol, it lists
 * the best of those that the protocol has added in this process.
 */
bool table_read(enum family family, uint32_t protocol, struct table_routes *routes);

/* The same for the longest match of an address. */
void table_look_up(const struct prefix *address, struct table_routes *routes);

#endif
