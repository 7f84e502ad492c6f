/*
 * The routing information base: a dest for each prefix that anybody has a route to.
 *
 * A dest that may need a change in the kernel waits in a queue. It is queued only once, so a
 * burst of changes becomes one request.
 */
#ifndef RTM_RUN_RIB_RIB_H
#define RTM_RUN_RIB_RIB_H

#include "lib/wire/control.h"
#include "rtm-run/base/pool.h"
#include "rtm-run/rib/journal.h"

/* Whoever follows the run's changes embeds this, and gets it back. */
struct rib_observer {
    void (*notice)(struct rib_observer *observer, enum control_event event, const struct dest *dest,
                   const struct route *route);
    /* The dest's `installed` was that until now. The function may be NULL. */
    void (*installed)(struct rib_observer *observer, const struct dest *dest,
                      const struct nexthops *before);
    LIST_ENTRY(rib_observer) link;
};

struct rib {
    struct dest **buckets;
    size_t bucket_count; /* a power of two */
    size_t dest_count;
    uint64_t hash_seed;
    struct pool dest_pool;
    struct journal journals[FAMILY_COUNT];
    struct dest_list queues[QUEUE_COUNT];
    uint32_t queue_lengths[QUEUE_COUNT];
    struct task *sender; /* serves the changes and the repairs */
    struct task reaper;  /* frees the empty dests that every follower has read */
    uint32_t installed_count;
    uint32_t refused_count;
    LIST_HEAD(rib_observer_list, rib_observer) observers;
};

void rib_init(struct rib *rib, struct task *sender);

struct dest *rib_find(const struct rib *rib, const struct prefix *prefix);
/* Makes the dest if need be. The caller puts something in it. */
struct dest *rib_obtain(struct rib *rib, const struct prefix *prefix);
/* Frees the dest if nothing is in it, at once or when every follower has read that. */
void rib_collect(struct rib *rib, struct dest *dest);

/* A dest among the changes stays there. */
void rib_enqueue(struct rib *rib, struct dest *dest, enum queue queue);
void rib_dequeue(struct rib *rib, struct dest *dest);

void rib_set_refused(struct rib *rib, struct dest *dest, bool refused);
/* So that all of its next hops are tried again. */
void rib_forget_refusals(struct rib *rib, struct dest *dest);
/* Records what the kernel has, and keeps the caller's reference. */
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
