/* Group enumerations: a copy of the joined flows, and a place in it. Each belongs to a client. */
#ifndef MGM_LISTING_H
#define MGM_LISTING_H

#include "rtm/mgm/client.h"

struct listing {
    struct slot slot;
    struct link in_client;
    struct flow *flows;
    uint32_t count;
    uint32_t delivered;
};

/* Without sources it has each group once. NULL if memory ran out. */
struct listing *listing_start(struct client *client, bool with_sources);
void listing_end(struct listing *listing);
void listings_end_all(struct client *client);

#endif
