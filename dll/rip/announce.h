/*
 * Reading from the table: what we tell neighbours.
 *
 * A destination is announced with its best route, whoever owns that. Announcing it also arms its
 * hold-down. When its last route goes, the table keeps that route as the held one for RIP's
 * garbage-collection time. During that time we announce the destination with metric 16.
 */
#ifndef RIP_ANNOUNCE_H
#define RIP_ANNOUNCE_H

#include "link.h"

typedef struct {
    Prefix destination;
    uint32_t metric;
    uint16_t tag;
    Source source;
    ULONG interface_index; /* of the route's first next hop; 0 if it has none */
    Address gateway;
} Announcement;

/* Who an announcement goes to: one link or, if `link` is NULL, the routers on every link. */
typedef struct {
    Link *link;
    Endpoint to;
    bool withdraw_all; /* every route is to be called unreachable */
} Recipients;

typedef void AnnouncementSink(const Recipients *recipients, const Announcement *announcement);

/* The whole table, in address order. */
void announce_all(AnnouncementSink *sink, const Recipients *recipients);

/* What has changed since every link was last told. False if there is nothing to say. */
bool announce_changes(AnnouncementSink *sink, const Recipients *everyone);

/* Our metric for exactly that destination, or RIP_INFINITY. */
uint32_t announced_metric(Prefix destination);

#endif
