/* The RIB is a hash table of dests, with a secret seed so that no client can fill one bucket. */
#include "rtm-run/rib/rib.h"

#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

enum {
    FIRST_BUCKET_COUNT = 256,
    /* A table that lags by more removals than this is sent everything again instead. */
    MAX_EMPTY_DESTS = 1 << 20,
    REAPED_PER_TURN = 16384,
};

static void reap(struct task *task);

void rib_init(struct rib *rib, const struct options *options, struct task *sender)
{
    *rib = (struct rib){.options = options,
                        .buckets = allocate(FIRST_BUCKET_COUNT * sizeof(struct dest *)),
                        .bucket_count = FIRST_BUCKET_COUNT,
                        .sender = sender,
                        .reaper.run = reap};
    if (getrandom(&rib->hash_seed, sizeof rib->hash_seed, 0) < 0)
        die("cannot get random numbers: %s", last_error());
    for (enum family family = 0; family < FAMILY_COUNT; family++)
        journal_init(&rib->journals[family]);
    TAILQ_INIT(&rib->sources);
    for (enum queue queue = 0; queue < QUEUE_COUNT; queue++)
        TAILQ_INIT(&rib->queues[queue]);
}

static uint64_t mix(uint64_t value)
{
    value *= UINT64_C(0x9e3779b97f4a7c15);
    return value ^ value >> 32;
}

/* A prefix's last byte is added unmixed, so that prefixes that come in order share cache lines. */
uint64_t rib_hash(const struct rib *rib, const struct prefix *prefix)
{
    const uint32_t last = prefix->length > 0 ? (prefix->length - 1U) / 8 : 0;
    union {
        uint8_t bytes[IPV6_BYTES];
        uint64_t halves[2];
    } rest;

    memcpy(rest.bytes, prefix->bytes, sizeof rest.bytes);
    rest.bytes[last] = 0;
    return mix(mix(mix(rest.halves[0] ^ rib->hash_seed) ^ rest.halves[1]) + prefix->length) +
           prefix->bytes[last];
}

static struct dest **bucket_of(const struct rib *rib, const struct prefix *prefix)
{
    return &rib->buckets[rib_hash(rib, prefix) & (rib->bucket_count - 1)];
}

/* The link that leads to the prefix's dest, or else the one that ends its bucket. */
static struct dest **link_to(const struct rib *rib, const struct prefix *prefix)
{
    struct dest **link = bucket_of(rib, prefix);

    while (*link && memcmp(&(*link)->prefix, prefix, sizeof *prefix) != 0)
        link = &(*link)->next_in_bucket;
    return link;
}

struct dest *rib_find(const struct rib *rib, const struct prefix *prefix)
{
    return *link_to(rib, prefix);
}

static void insert(struct rib *rib, struct dest *dest)
{
    struct dest **bucket = bucket_of(rib, &dest->prefix);

    dest->next_in_bucket = *bucket;
    *bucket = dest;
}

/* Growing fourfold, and rehashing in the journals' order, which is near memory's, save misses. */
static void grow(struct rib *rib)
{
    struct dest *dest;

    free(rib->buckets);
    rib->bucket_count *= 4;
    rib->buckets = allocate(rib->bucket_count * sizeof(struct dest *));
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        TAILQ_FOREACH (dest, &rib->journals[family].dests, in_journal)
            insert(rib, dest);
    }
}

struct dest *rib_obtain(struct rib *rib, const struct prefix *prefix)
{
    struct dest *dest = rib_find(rib, prefix);

    if (dest) {
        if (dest->queue == QUEUE_EMPTY)
            rib_dequeue(rib, dest);
        return dest;
    }
    if (rib->dest_count++ == rib->bucket_count)
        grow(rib);
    dest = pool_take(&rib->dest_pool, sizeof *dest);
    dest->prefix = *prefix;
    dest->sole_source = NO_SOURCE_YET;
    insert(rib, dest);
    journal_add(&rib->journals[prefix->family], dest);
    return dest;
}

static void destroy(struct rib *rib, struct dest *dest)
{
    rib_dequeue(rib, dest);
    journal_remove(&rib->journals[dest->prefix.family], dest);
    *link_to(rib, &dest->prefix) = dest->next_in_bucket;
    rib->dest_count--;
    pool_give(&rib->dest_pool, dest);
}

void rib_collect(struct rib *rib, struct dest *dest)
{
    if (dest->routes || dest->foreign || dest->installed || dest->group ||
        dest->queue != QUEUE_NONE)
        return;
    if (journal_is_unread(&rib->journals[dest->prefix.family], dest))
        rib_enqueue(rib, dest, QUEUE_EMPTY);
    else
        destroy(rib, dest);
}

static void reap(struct task *task)
{
    struct rib *rib = OWNER_OF(task, struct rib, reaper);

    for (uint32_t count = 0; count < REAPED_PER_TURN; count++) {
        struct dest *dest = rib_first(rib, QUEUE_EMPTY);

        if (!dest)
            return;

        struct journal *journal = &rib->journals[dest->prefix.family];

        if (rib->queue_lengths[QUEUE_EMPTY] > MAX_EMPTY_DESTS)
            journal_overtake(journal, dest);
        if (journal_is_unread(journal, dest))
            return;
        destroy(rib, dest);
    }
    task_wake(task);
}

void rib_enqueue(struct rib *rib, struct dest *dest, enum queue queue)
{
    if (dest->queue == queue || dest->queue == QUEUE_CHANGES)
        return;
    rib_dequeue(rib, dest);
    dest->queue = (uint8_t)queue;
    rib->queue_lengths[queue]++;
    TAILQ_INSERT_TAIL(&rib->queues[queue], dest, in_queue);
    task_wake(queue == QUEUE_EMPTY ? &rib->reaper : rib->sender);
}

void rib_dequeue(struct rib *rib, struct dest *dest)
{
    if (dest->queue == QUEUE_NONE)
        return;
    TAILQ_REMOVE(&rib->queues[dest->queue], dest, in_queue);
    rib->queue_lengths[dest->queue]--;
    dest->queue = QUEUE_NONE;
}

void rib_set_refused(struct rib *rib, struct dest *dest, bool refused)
{
    rib->refused_count += (uint32_t)refused - dest->refused;
    dest->refused = refused;
}

void rib_forget_refusals(struct rib *rib, struct dest *dest)
{
    rib_set_refused(rib, dest, false);
    dest->nexthops_tried = 0;
    dest->nexthops_refused = 0;
}

void rib_set_installed(struct rib *rib, struct dest *dest, struct nexthops *installed)
{
    struct nexthops *before = dest->installed;
    struct rib_observer *each;

    rib->installed_count += (uint32_t)(installed != NULL) - (before != NULL);
    dest->installed = installed;
    LIST_FOREACH (each, &rib->observers, link) {
        if (each->installed && installed != before)
            each->installed(each, dest, before);
    }
    nexthops_release(before);
}
