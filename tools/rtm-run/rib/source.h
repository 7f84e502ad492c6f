/*
 * A source is whoever offers routes: a table of a process, IP Helper, an earlier run, or the kernel
 * for one of its links. Each keeps its routes in the order in which it last named them, with a
 * generation. So all that it no longer has lie at the front, whether it resynced, was scanned or
 * has ended, and they are dropped a few thousand at a time.
 */
#ifndef RTM_RUN_RIB_SOURCE_H
#define RTM_RUN_RIB_SOURCE_H

#include "lib/wire/mirror.h"
#include "rtm-run/rib/rib.h"

struct source {
    TAILQ_ENTRY(source) link;
    TAILQ_HEAD(route_list, route) routes;
    struct control_table about;
    bool for_helper_only; /* the kernel's routes that the run does not import */
    uint16_t number;      /* on the wire */
    uint32_t generation;  /* for the routes that it names from now on */
    uint32_t valid_since; /* routes of an earlier generation are to be dropped */
    uint64_t held_until;  /* once it has ended, when its routes go; else NEVER */
};

struct sources {
    struct rib *rib;
    TAILQ_HEAD(source_list, source) all;
    struct pool route_pool;
    struct task sweeper;
    uint16_t last_number;
    uint32_t table_count; /* sources that are not the kernel */
};

enum {
    MAX_TABLES = 1024,
};

#define HELD_FOR_GOOD (NEVER - 1)

void sources_init(struct sources *sources, struct rib *rib);
/* Drops a bounded number of the routes that are due. The loop calls it too. */
void sources_work(struct sources *sources);
/* No source that is being held expires any more. */
void sources_hold_for_good(struct sources *sources);

struct source *source_open(struct sources *sources, enum control_origin origin);
void source_invalidate(struct sources *sources, struct source *source, uint32_t valid_since);
/* Its routes go at that time, and then the source does. */
void source_end(struct sources *sources, struct source *source, uint64_t held_until);

/* A route that is in no list of the dest yet. The caller sets its rank. */
struct route *route_create(struct sources *sources, struct source *source, struct dest *dest,
                           const struct nexthops *pattern);
/* The source has named it again. */
void route_confirm(struct route *route);
/* After it was listed or altered: tells the tables that import, and those who monitor. */
void route_publish(struct sources *sources, const struct route *route);
/* If it was the best, its dest goes into the queue. The dest may be freed. */
void route_drop(struct sources *sources, struct route *route, enum queue queue);
/* The dest has another best route, or that one has another set of next hops. */
void dest_note_new_best(struct rib *rib, struct dest *dest, enum queue queue);

/* How RTMv2 ranks a route, a foreign one too. */
struct mirror_rank rank_of(const struct route *route);

/* Whether some routes are due to be dropped. */
static inline bool sources_are_busy(const struct sources *sources)
{
    return task_is_awake(&sources->sweeper);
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
