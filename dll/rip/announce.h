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
#include "table.h"

typedef struct {
    Prefix destination;
    uint32_t metric;
    uint16_t tag;
    Source source;
    ULONG preference;
    size_t hop_count;
    Hop hops[MAX_PATHS];
} Announcement;

/* Who an announcement goes to: one link or, if `link` is NULL, the routers on every link. */
typedef struct {
    Link *link;
    Endpoint to;
    bool withdraw_all; /* every route is to be called unreachable */
} Recipients;

typedef void AnnouncementSink(const Recipients *recipients, const Announcement *announcement);

typedef enum {
    SAID_ONE,
    SAID_NOTHING, /* there was nothing to say of that destination */
    AT_THE_END,
} Progress;

/* A walk of the whole table, in address order. It is NULL if it cannot begin, and after its end. */
RTM_ENUM_HANDLE announce_begin(void);
Progress announce_next(RTM_ENUM_HANDLE cursor, AnnouncementSink *sink,
                       const Recipients *recipients);
void announce_end(RTM_ENUM_HANDLE *cursor);

/* The next destination that has changed since every link was last told. */
Progress announce_next_change(AnnouncementSink *sink, const Recipients *recipients);

/* What we would say of exactly that destination. */
Announcement announcement_of(Prefix destination);

/*
 * Our metric for it if that comes from another protocol's route which no route of RIP's can unseat,
 * and otherwise RIP_INFINITY. A static route that is only a backup must not keep offers out.
 */
uint32_t originated_metric(Prefix destination);

#endif
