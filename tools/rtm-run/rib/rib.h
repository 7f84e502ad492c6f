/*
 * The routing information base: an entry for each prefix that anybody has a route to.
 *
 * An entry that may need a change in the kernel waits in a queue. It is queued only once, so a
 * burst of changes becomes one request.
 */
#ifndef RTM_RUN_RIB_RIB_H
#define RTM_RUN_RIB_RIB_H

#include "lib/wire/control.h"
#include "rtm-run/base/pool.h"
#include "rtm-run/rib/journal.h"

/* Whoever follows the run's changes embeds this, and gets it back. */
struct rib_observer {
    void (*notice)(struct rib_observer *observer, enum control_event event,
                   const struct entry *entry, const struct candidate *candidate);
    /* The entry's `installed` was that until now. The function may be NULL. */
    void (*installed)(struct rib_observer *observer, const struct entry *entry,
                      const struct action *before);
    LIST_ENTRY(rib_observer) link;
};

struct rib {
    struct entry **buckets;
    size_t bucket_count; /* a power of two */
    size_t entry_count;
    uint64_t hash_seed;
    struct pool entry_pool;
    struct journal journals[FAMILY_COUNT];
    struct entry_list queues[QUEUE_COUNT];
    uint32_t queue_lengths[QUEUE_COUNT];
    struct task *sender; /* serves the changes and the repairs */
    struct task reaper;  /* frees the empty entries that every follower has read */
    uint32_t installed_count;
    uint32_t refused_count;
    LIST_HEAD(rib_observer_list, rib_observer) observers;
};

void rib_init(struct rib *rib, struct task *sender);

struct entry *rib_find(const struct rib *rib, const struct prefix *prefix);
/* Makes the entry if need be. The caller puts something in it. */
struct entry *rib_obtain(struct rib *rib, const struct prefix *prefix);
/* Frees the entry if nothing is in it, at once or when every follower has read that. */
void rib_collect(struct rib *rib, struct entry *entry);

/* An entry among the changes stays there. */
void rib_enqueue(struct rib *rib, struct entry *entry, enum queue queue);
void rib_dequeue(struct rib *rib, struct entry *entry);

void rib_set_refused(struct rib *rib, struct entry *entry, bool refused);
/* So that all of its paths are tried again. */
void rib_forget_refusals(struct rib *rib, struct entry *entry);
/* Records what the kernel has, and keeps the caller's reference. */
void rib_set_installed(struct rib *rib, struct entry *entry, struct action *installed);

static inline struct entry *rib_first(const struct rib *rib, enum queue queue)
{
    return TAILQ_FIRST(&rib->queues[queue]);
}

static inline void rib_notify(const struct rib *rib, enum control_event event,
                              const struct entry *entry, const struct candidate *candidate)
{
    struct rib_observer *each;

    LIST_FOREACH (each, &rib->observers, link)
        each->notice(each, event, entry, candidate);
}

#endif
