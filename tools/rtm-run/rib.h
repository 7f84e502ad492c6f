/*
 * The ledger: for each prefix, what the program's tables ask for and what the kernel was given.
 *
 * Each table that talks to us is a source. If several claim a prefix, the oldest claim holds. An
 * entry whose two sides may differ waits in a queue, once, so changes coalesce here too.
 */
#ifndef RTM_RUN_RIB_H
#define RTM_RUN_RIB_H

#include "route.h"

struct source {
    uint32_t generation; /* of restating */
    uint32_t candidate_count;
};

struct candidate {
    struct candidate *next;
    struct source *source;
    struct action *action;
    uint32_t generation; /* in which it was last stated */
};

struct entry {
    struct entry *next_in_bucket;
    struct entry *next_queued;
    struct candidate *candidates;
    struct action *installed;
    struct prefix prefix;
    uint8_t paths_tried;   /* one by one; 0 while all are offered together */
    uint8_t paths_refused; /* a bit for each of those */
    bool queued : 1;
    bool refused : 1;      /* by the kernel, and not to be tried until something changes */
    bool reported : 1;     /* the user was told so */
    bool must_replace : 1; /* the kernel may have lost some of its paths */
    bool in_conflict : 1;  /* someone else has a route with this prefix and metric */
    bool seen : 1;         /* in the audit that is under way */
};

/* Empty when zeroed. */
struct rib {
    struct entry **buckets;
    size_t bucket_count; /* 0, or a power of two */
    size_t entry_count;
    struct entry *oldest_queued;
    struct entry *newest_queued;
};

/* Takes a valid message. */
void rib_apply(struct rib *rib, struct source *source, const struct mirror_message *message);
void rib_drop_source(struct rib *rib, struct source *source);

struct entry *rib_find(const struct rib *rib, const struct prefix *prefix);
/* Every entry, in no useful order: pass NULL for the first. */
struct entry *rib_next(const struct rib *rib, const struct entry *after);

void rib_enqueue(struct rib *rib, struct entry *entry);
/* Enqueues it, and forgets what the kernel refused. */
void rib_retry(struct rib *rib, struct entry *entry);
struct entry *rib_dequeue(struct rib *rib);
/* Takes over the caller's reference, and frees the entry if nothing is left in it. */
void rib_set_installed(struct rib *rib, struct entry *entry, struct action *installed);
/* Once it has no entries. */
void rib_free(struct rib *rib);

#endif
