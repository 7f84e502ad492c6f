/*
 * Our routes to one destination.
 *
 * What each neighbour announces is an *offer*: a route of its own, inactive and in no view, so
 * nothing forwards by it. RIP's timeout is its time to live. From the offers, choose.c makes the
 * *chosen* route, which is in the views, competes with other protocols' routes, and may have
 * several hops.
 */
#ifndef RIP_CANDIDATES_H
#define RIP_CANDIDATES_H

#include "settings.h"
#include "system.h"

enum {
    MAX_OFFERS = 32
};

typedef struct {
    RTM_ROUTE_HANDLE handle; /* NULL if it is not in the table */
    RTM_NEXTHOP_HANDLE neighbour;
    RTM_NEXTHOP_HANDLE gateway;
    uint32_t metric;    /* with the link's cost */
    uint8_t advertised; /* the neighbour's own metric */
    uint16_t tag;
    DWORD heard; /* GetTickCount's time */
} Offer;

typedef struct {
    RTM_ROUTE_HANDLE handle; /* NULL if it is not in the table */
    RTM_NEXTHOP_HANDLE neighbour;
    uint32_t metric; /* RIP_INFINITY if there is no such route */
    uint16_t tag;
    USHORT path_count;
    RTM_NEXTHOP_HANDLE gateways[MAX_PATHS];
} Chosen;

/* It holds a reference to each route, and so keeps their hops alive too. */
typedef struct {
    Prefix destination;
    Chosen chosen;
    size_t count;
    Offer offers[MAX_OFFERS];
} Candidates;

void candidates_read(Prefix destination, Candidates *candidates);
void candidates_release(Candidates *candidates);

/* Each adds the route, or updates it if it has a handle. */
DWORD candidates_store_offer(Prefix destination, const Offer *offer, RTM_ROUTE_LIST_HANDLE list);
DWORD candidates_store_chosen(Prefix destination, const Chosen *chosen);

/* Deletes the route, gives up the reference, and sets the handle to NULL. */
void candidates_delete(RTM_ROUTE_HANDLE *route);

#endif
