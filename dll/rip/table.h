/*
 * Our registration with the routing table. This DLL keeps no routes, route timers or change flags
 * of its own: learn.c and choose.c write to the table, and announce.c reads from it.
 */
#ifndef RIP_TABLE_H
#define RIP_TABLE_H

#include "address.h"
#include "system.h"

typedef struct {
    RTM_ENTITY_HANDLE entity;
    RTM_NOTIFY_HANDLE changes;     /* of best routes, for triggered updates */
    RTM_NOTIFY_HANDLE any_changes; /* of any route, for choose.c */
    UINT max_hops;
    UINT batch; /* the most items to ask for in one call */
    /* Room for a route with as many next hops as any may have. It is used under router.lock. */
    RTM_ROUTE_INFO *route;
} Table;

enum {
    TABLE_MAX_BATCH = 32
};

typedef struct {
    ULONG interface_index;
    Address gateway;
} Hop;

extern Table table;

DWORD table_open(void);
void table_close(void);

/* How many items a call delivered. A portable client also takes those that come with the end. */
UINT table_delivered(DWORD status, UINT count);

/* All of a route's next hops. The structure declares only the first. */
RTM_NEXTHOP_HANDLE *table_hops(RTM_ROUTE_INFO *route);

/* All zeros if it cannot be read. */
Hop table_read_hop(RTM_NEXTHOP_HANDLE handle);

RTM_NET_ADDRESS net_address_of(Prefix prefix);
Prefix prefix_of(const RTM_NET_ADDRESS *address);

#endif
