/* Writing to the table: what neighbours tell us becomes their offers (see candidates.h). */
#ifndef RIP_LEARN_H
#define RIP_LEARN_H

#include "link.h"

typedef struct {
    Prefix destination;
    Address neighbour; /* who said it */
    Address gateway;   /* where packets go: most often the neighbour */
    uint8_t metric;    /* the neighbour's; if the link's cost makes it 16, it is a withdrawal */
    uint16_t tag;
} LearnedRoute;

/* learn_end deletes every offer and next hop that was learned on the link. */
DWORD learn_begin(Link *link);
void learn_end(Link *link);

void learn_route(Link *link, const LearnedRoute *learned);

#endif
