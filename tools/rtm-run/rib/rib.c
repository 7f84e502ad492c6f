/* The RIB is a hash table of entries, with a secret seed so that no client can fill one bucket. */
#include "rtm-run/rib/rib.h"

#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

enum {
    FIRST_BUCKET_COUNT = 256,
    /* A table that lags by more removals than this is sent everything again instead. */
    MAX_EMPTY_ENTRIES = 1 << 20,
    REAPED_PER_TURN = 16384,
};

static void reap(struct task *task);

void rib_init(struct rib *rib, struct task *sender)
{
    *rib = (struct rib){.buckets = allocate(FIRST_BUCKET_COUNT * sizeof(struct entry *)),
                        .bucket_count = FIRST_BUCKET_COUNT,
                        .sender = sender,
                        .reaper.run = reap};
    if (getrandom(&rib->hash_seed, sizeof rib->hash_seed, 0) < 0)
        die("cannot get random numbers: %s", last_error());
    for (enum family family = 0; family < FAMILY_COUNT; family++)
        journal_init(&rib->journals[family]);
    for (enum queue queue = 0; queue < QUEUE_COUNT; queue++)
        TAILQ_INIT(&rib->queues[queue]);
}

static uint64_t mix(uint64_t value)
{
    value *= UINT64_C(0x9e3779b97f4a7c15);
    return value ^ value >> 32;
}

/* A prefix's last byte is added unmixed, so that a dump or a resync, which go in order, miss less.
 */
static struct entry **bucket_of(const struct rib *rib, const struct prefix *prefix)
{
    const uint32_t last = prefix->length > 0 ? (prefix->length - 1U) / 8 : 0;
    union {
        uint8_t bytes[IPV6_BYTES];
        uint64_t halves[2];
    } rest;

    memcpy(rest.bytes, prefix->bytes, sizeof rest.bytes);
    rest.bytes[last] = 0;

    const uint64_t hash =
        mix(mix(mix(rest.halves[0] ^ rib->hash_seed) ^ rest.halves[1]) + prefix->length);

    return &rib->buckets[(hash + prefix->bytes[last]) & (rib->bucket_count - 1)];
}

/* The link that leads to the prefix's entry, or else the one that ends its bucket. */
static struct entry **link_to(const struct rib *rib, const struct prefix *prefix)
{
    struct entry **link = bucket_of(rib, prefix);

    while (*link && memcmp(&(*link)->prefix, prefix, sizeof *prefix) != 0)
        link = &(*link)->next_in_bucket;
    return link;
}

struct entry *rib_find(const struct rib *rib, const struct prefix *prefix)
{
    return *link_to(rib, prefix);
}

static void insert(struct rib *rib, struct entry *entry)
{
    struct entry **bucket = bucket_of(rib, &entry->prefix);

    entry->next_in_bucket = *bucket;
    *bucket = entry;
}

/* Fourfold, and in the journals' order, which is near that of memory: both save cache misses. */
static void grow(struct rib *rib)
{
    struct entry *entry;

    free(rib->buckets);
    rib->bucket_count *= 4;
    rib->buckets = allocate(rib->bucket_count * sizeof(struct entry *));
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        TAILQ_FOREACH (entry, &rib->journals[family].entries, in_journal)
            insert(rib, entry);
    }
}

struct entry *rib_obtain(struct rib *rib, const struct prefix *prefix)
{
    struct entry *entry = rib_find(rib, prefix);

    if (entry) {
        if (entry->queue == QUEUE_EMPTY)
            rib_dequeue(rib, entry);
        return entry;
    }
    if (rib->entry_count++ == rib->bucket_count)
        grow(rib);
    entry = pool_take(&rib->entry_pool, sizeof *entry);
    entry->prefix = *prefix;
    entry->sole_source = NO_SOURCE_YET;
    insert(rib, entry);
    journal_add(&rib->journals[prefix->family], entry);
    return entry;
}

static void destroy(struct rib *rib, struct entry *entry)
{
    rib_dequeue(rib, entry);
    journal_remove(&rib->journals[entry->prefix.family], entry);
    *link_to(rib, &entry->prefix) = entry->next_in_bucket;
    rib->entry_count--;
    pool_give(&rib->entry_pool, entry);
}

void rib_collect(struct rib *rib, struct entry *entry)
{
    if (entry->candidates || entry->foreign || entry->installed || entry->plan ||
        entry->queue != QUEUE_NONE)
        return;
    if (journal_is_unread(&rib->journals[entry->prefix.family], entry))
        rib_enqueue(rib, entry, QUEUE_EMPTY);
    else
        destroy(rib, entry);
}

static void reap(struct task *task)
{
    struct rib *rib = OWNER_OF(task, struct rib, reaper);

    for (uint32_t count = 0; count < REAPED_PER_TURN; count++) {
        struct entry *entry = rib_first(rib, QUEUE_EMPTY);

        if (!entry)
            return;

        struct journal *journal = &rib->journals[entry->prefix.family];

        if (rib->queue_lengths[QUEUE_EMPTY] > MAX_EMPTY_ENTRIES)
            journal_overtake(journal, entry);
        if (journal_is_unread(journal, entry))
            return;
        destroy(rib, entry);
    }
    task_wake(task);
}

void rib_enqueue(struct rib *rib, struct entry *entry, enum queue queue)
{
    if (entry->queue == queue || entry->queue == QUEUE_CHANGES)
        return;
    rib_dequeue(rib, entry);
    entry->queue = (uint8_t)queue;
    rib->queue_lengths[queue]++;
    TAILQ_INSERT_TAIL(&rib->queues[queue], entry, in_queue);
    task_wake(queue == QUEUE_EMPTY ? &rib->reaper : rib->sender);
}

void rib_dequeue(struct rib *rib, struct entry *entry)
{
    if (entry->queue == QUEUE_NONE)
        return;
    TAILQ_REMOVE(&rib->queues[entry->queue], entry, in_queue);
    rib->queue_lengths[entry->queue]--;
    entry->queue = QUEUE_NONE;
}

void rib_set_refused(struct rib *rib, struct entry *entry, bool refused)
{
    rib->refused_count += (uint32_t)refused - entry->refused;
    entry->refused = refused;
}

void rib_forget_refusals(struct rib *rib, struct entry *entry)
{
    rib_set_refused(rib, entry, false);
    entry->paths_tried = 0;
    entry->paths_refused = 0;
}

void rib_set_installed(struct rib *rib, struct entry *entry, struct action *installed)
{
    struct action *before = entry->installed;
    struct rib_observer *each;

    rib->installed_count += (uint32_t)(installed != NULL) - (before != NULL);
    entry->installed = installed;
    LIST_FOREACH (each, &rib->observers, link) {
        if (each->installed && installed != before)
            each->installed(each, entry, before);
    }
    action_release(before);
}
