/*
 * Writing to the table: what neighbours tell us.
 *
 * The table tells routes apart by destination, owner and neighbour. So what each neighbour
 * announces is a route of its own, hearing it again is an update, and the table picks the best.
 * When that one goes, the next best takes over at once. RIP's timeout is the route's time to live.
 */
#ifndef RIP_LEARN_H
#define RIP_LEARN_H

#include "link.h"

typedef struct {
    Prefix destination;
    Address neighbour; /* who said it */
    Address gateway;   /* where packets go: most often the neighbour */
    uint32_t metric;   /* with the link's cost; RIP_INFINITY or more withdraws the route */
    uint16_t tag;
} LearnedRoute;

/* learn_end deletes every route and next hop that was learned on the link. */
DWORD learn_begin(Link *link);
void learn_end(Link *link);

void learn_route(Link *link, const LearnedRoute *learned);

#endif
