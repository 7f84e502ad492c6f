/*
 * Reading from the table: what we tell neighbours.
 *
 * A destination is offered with its best route, whoever owns that. Offering it also arms its
 * hold-down. When its last route goes, the table then keeps that route as the held one for RIP's
 * garbage-collection time, and all that while we offer the destination with metric 16.
 */
#ifndef RIP_OFFER_H
#define RIP_OFFER_H

#include "link.h"

typedef struct {
    Prefix destination;
    uint32_t metric;
    uint16_t tag;
    Source source;
    ULONG interface_index; /* of the route's first next hop; 0 if it has none */
    Address gateway;
} Offer;

/* Whom offers are for: one link, or with NULL the routers on every link. */
typedef struct {
    Link *link;
    Endpoint to;
    bool farewell; /* every route is to be called unreachable */
} Audience;

typedef void OfferSink(const Audience *audience, const Offer *offer);

/* The whole table, in address order. */
void offer_all(OfferSink *sink, const Audience *audience);

/* What has changed since every link was last told. False if there is nothing to say. */
bool offer_changes(OfferSink *sink, const Audience *everyone);

/* Our metric for exactly that destination, or RIP_INFINITY. */
uint32_t offer_metric(Prefix destination);

#endif
