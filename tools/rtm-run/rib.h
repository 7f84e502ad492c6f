/*
 * The ledger: for each prefix, what the program's tables ask for and what the kernel was given.
 *
 * Each table that talks to us is a source. If several claim a prefix, the oldest claim holds. An
 * entry whose two sides may differ waits in a queue, once, so changes coalesce here too.
 */
#ifndef RTM_RUN_LEDGER_H
#define RTM_RUN_LEDGER_H

#include "route.h"

struct source {
    uint32_t round; /* of restating */
    uint32_t claim_count;
};

struct claim {
    struct claim *next;
    struct source *source;
    struct action *action;
    uint32_t round; /* in which it was last stated */
};

struct entry {
    struct entry *next_in_bucket;
    struct entry *next_queued;
    struct claim *claims;
    struct action *installed;
    struct prefix prefix;
    uint8_t paths_tried;   /* one by one; 0 while all are offered together */
    uint8_t paths_refused; /* a bit for each of those */
    bool queued : 1;
    bool refused : 1;   /* by the kernel, and not to be tried until something changes */
    bool reported : 1;  /* the user was told so */
    bool doubtful : 1;  /* the kernel may have lost some of its paths */
    bool contested : 1; /* someone else has a route with this prefix and metric */
    bool sighted : 1;   /* in the audit that is under way */
};

/* Empty when zeroed. */
struct ledger {
    struct entry **buckets;
    size_t bucket_count; /* 0, or a power of two */
    size_t entry_count;
    struct entry *oldest_queued;
    struct entry *newest_queued;
};

/* Takes a valid message. */
void ledger_apply(struct ledger *ledger, struct source *source,
                  const struct mirror_message *message);
void ledger_drop_source(struct ledger *ledger, struct source *source);

struct entry *ledger_find(const struct ledger *ledger, const struct prefix *prefix);
/* Every entry, in no useful order: pass NULL for the first. */
struct entry *ledger_next(const struct ledger *ledger, const struct entry *after);

void ledger_enqueue(struct ledger *ledger, struct entry *entry);
/* Enqueues it, and forgets what the kernel refused. */
void ledger_try_afresh(struct ledger *ledger, struct entry *entry);
struct entry *ledger_dequeue(struct ledger *ledger);
/* Takes over the caller's reference, and frees the entry if nothing is left in it. */
void ledger_settle(struct ledger *ledger, struct entry *entry, struct action *installed);
/* Once it has no entries. */
void ledger_free(struct ledger *ledger);

#endif
