/*
 * Our registration with the routing table. This DLL keeps no routes, route timers or change flags
 * of its own: learn.c writes to the table and announce.c reads from it.
 */
#ifndef RIP_TABLE_H
#define RIP_TABLE_H

#include "address.h"
#include "system.h"

typedef struct {
    RTM_ENTITY_HANDLE entity;
    RTM_NOTIFY_HANDLE changes;
    UINT batch; /* the most items to ask for in one call */
    /* Room for a route with as many next hops as any may have. It is used under router.lock. */
    RTM_ROUTE_INFO *route;
} Table;

enum {
    TABLE_MAX_BATCH = 32
};

extern Table table;

DWORD table_open(void);
void table_close(void);

/* How many items a call delivered. A portable client also takes those that come with the end. */
UINT table_delivered(DWORD status, UINT count);

RTM_NET_ADDRESS net_address_of(Prefix prefix);
Prefix prefix_of(const RTM_NET_ADDRESS *address);

#endif
