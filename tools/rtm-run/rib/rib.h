/*
 * The routing information base (RIB): every route that the run knows of.
 *
 * `struct rib` is a hash table with a `struct dest` (dest.h) for each prefix. A dest lists the
 * `struct route`s that programs offer, best first, and apart from them the kernel's foreign routes.
 * It also records what the run has installed in the kernel. A route belongs to a `struct source`
 * (source.h), and points at a `struct nexthops` (nexthops.h), which equal routes share.
 *
 * A table's message comes to offer.c, which makes a route and ranks it among the dest's others. If
 * the best route has changed, the dest enters a queue, from which krt/ takes it to the kernel. A
 * dest is queued only once, so a burst of changes becomes one request. The dest also moves to the
 * end of its family's `struct journal` (journal.h), where the tables that import find it, and each
 * `struct rib_observer` is told.
 *
 * A dest is freed when it has no route, nothing is installed, and every table has read that.
 */
#ifndef RTM_RUN_RIB_RIB_H
#define RTM_RUN_RIB_RIB_H

#include "lib/wire/control.h"
#include "rtm-run/base/pool.h"
#include "rtm-run/conf/options.h"
#include "rtm-run/rib/journal.h"

/* Whoever follows the run's changes embeds this, and gets it back. */
struct rib_observer {
    void (*notice)(struct rib_observer *observer, enum control_event event, const struct dest *dest,
                   const struct route *route);
    /* Called when `dest->installed` has changed. May be NULL. */
    void (*installed)(struct rib_observer *observer, const struct dest *dest,
                      const struct nexthops *before);
    LIST_ENTRY(rib_observer) link;
};

struct rib {
    const struct options *options;
    bool frozen;          /* see offers_freeze */
    bool has_kill_switch; /* a default route of the machine's is out of use; see owner/owner.h */
    struct dest **buckets;
    size_t bucket_count; /* a power of two */
    size_t dest_count;
    uint64_t hash_seed;
    struct pool dest_pool;
    struct pool route_pool;
    TAILQ_HEAD(source_list, source) sources;
    uint32_t table_count; /* of the sources that are not the kernel */
    uint16_t last_source_number;
    struct journal journals[FAMILY_COUNT];
    struct dest_list queues[QUEUE_COUNT];
    uint32_t queue_lengths[QUEUE_COUNT];
    struct task *sender; /* serves the changes and the repairs */
    struct task reaper;  /* frees the empty dests that every follower has read */
    struct task sweeper; /* drops the routes that their sources no longer have */
    uint32_t installed_count;
    uint32_t refused_count;
    LIST_HEAD(rib_observer_list, rib_observer) observers;
};

void rib_init(struct rib *rib, const struct options *options, struct task *sender);

uint64_t rib_hash(const struct rib *rib, const struct prefix *prefix);
struct dest *rib_find(const struct rib *rib, const struct prefix *prefix);
/* Makes the dest if need be. The caller then gives it a route, or calls rib_collect. */
struct dest *rib_obtain(struct rib *rib, const struct prefix *prefix);
/* Frees the dest if nothing is in it, at once or when every follower has read that. */
void rib_collect(struct rib *rib, struct dest *dest);

/* A dest that is in QUEUE_CHANGES stays there. */
void rib_enqueue(struct rib *rib, struct dest *dest, enum queue queue);
void rib_dequeue(struct rib *rib, struct dest *dest);

void rib_set_refused(struct rib *rib, struct dest *dest, bool refused);
/* Lets the route be sent again, with all of its next hops. */
void rib_forget_refusals(struct rib *rib, struct dest *dest);
/* Records what the kernel has, and takes over the caller's reference. */
void rib_set_installed(struct rib *rib, struct dest *dest, struct nexthops *installed);

static inline struct dest *rib_first(const struct rib *rib, enum queue queue)
{
    return TAILQ_FIRST(&rib->queues[queue]);
}

static inline void rib_notify(const struct rib *rib, enum control_event event,
                              const struct dest *dest, const struct route *route)
{
    struct rib_observer *each;

    LIST_FOREACH (each, &rib->observers, link)
        each->notice(each, event, dest, route);
}

#endif
