/*
 * A source is whoever offers routes: a table of a process, IP Helper, an earlier run, or the kernel
 * for one of its links.
 *
 * A resync of a table, or a scan of the kernel, begins a new generation of the source. Each route
 * that is then named gets that generation, and moves to the end of the source's list. So the routes
 * that the source no longer has collect at the front, where they are dropped a few thousand at a
 * time.
 */
#ifndef RTM_RUN_RIB_SOURCE_H
#define RTM_RUN_RIB_SOURCE_H

#include "lib/wire/mirror.h"
#include "rtm-run/rib/rib.h"

struct source {
    TAILQ_ENTRY(source) link;
    TAILQ_HEAD(route_list, route) routes;
    struct control_table about; /* its origin, name and counts, as rtmctl gets them */
    uint16_t number;            /* on the wire */
    uint32_t generation;        /* for the routes that it names from now on */
    uint32_t valid_since;       /* routes of an earlier generation are to be dropped */
    uint64_t held_until;        /* when the routes of a source that has ended go; else NEVER */
    /* The rest is for the kernel's sources. */
    LIST_ENTRY(source) in_family;
    uint32_t link_index;  /* 0 for the routes that have no link, or several */
    bool for_helper_only; /* the run does not import these routes */
};

enum {
    MAX_TABLES = 1024,
};

#define HELD_FOR_GOOD (NEVER - 1)

/* Drops a bounded number of the routes that are due. The loop calls it too. */
void sources_work(struct rib *rib);
/* Drops all the routes that are due. */
void sources_finish_work(struct rib *rib);

struct source *source_open(struct rib *rib, enum control_origin origin);
void source_invalidate(struct rib *rib, struct source *source, uint32_t valid_since);
/* The source's routes go at that time, and then the source does. */
void source_end(struct rib *rib, struct source *source, uint64_t held_until);

/* The caller ranks the route, puts it in one of the dest's lists, and publishes it. */
struct route *route_create(struct rib *rib, struct source *source, struct dest *dest,
                           const struct nexthops *pattern);
/* Gives the route its source's current generation. */
void route_confirm(struct route *route);
/* Tells the journal and the observers of a route that is new or has changed. */
void route_publish(struct rib *rib, const struct route *route);
/* If the route was the best, its dest goes into the queue. The dest may be freed. */
void route_drop(struct rib *rib, struct route *route, enum queue queue);
/* Queues a dest whose best next hops have changed, and forgets what was refused. */
void dest_note_new_best(struct rib *rib, struct dest *dest, enum queue queue);

struct overruling_text {
    char chars[CONTROL_REASON_BYTES];
};

struct overruling_text overruling_text(struct overruling overruling);

/* How RTMv2 ranks a route, a foreign one too. */
struct mirror_rank rank_of(const struct route *route);

/* Whether some routes are due to be dropped. */
static inline bool sources_are_busy(const struct rib *rib)
{
    return task_is_awake(&rib->sweeper);
}

static inline bool is_foreign(const struct route *route)
{
    return route->source->about.source.origin == CONTROL_FROM_KERNEL;
}

static inline bool is_row(const struct route *route)
{
    return route->source->about.source.origin == CONTROL_FROM_IP_HELPER;
}

#endif
