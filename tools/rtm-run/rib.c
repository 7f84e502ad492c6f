/*
 * The RIB is a hash table of entries. A resync gives its source a new generation, and at its end
 * the candidates that still have an older one are dropped.
 */
#include "rib.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_BUCKET_COUNT = 256
};

static uint64_t mix(uint64_t value)
{
    value *= UINT64_C(0x9e3779b97f4a7c15);
    return value ^ value >> 32;
}

static size_t bucket_number(const struct rib *rib, const struct prefix *prefix)
{
    uint64_t halves[2];

    memcpy(halves, prefix->bytes, sizeof halves);
    return (size_t)mix(mix(mix(halves[0]) ^ halves[1]) + prefix->length) & (rib->bucket_count - 1);
}

/* The link that leads to the prefix's entry, or else the one that ends its bucket. */
static struct entry **link_to(const struct rib *rib, const struct prefix *prefix)
{
    struct entry **link = &rib->buckets[bucket_number(rib, prefix)];

    while (*link && memcmp(&(*link)->prefix, prefix, sizeof *prefix) != 0)
        link = &(*link)->next_in_bucket;
    return link;
}

struct entry *rib_find(const struct rib *rib, const struct prefix *prefix)
{
    return rib->entry_count > 0 ? *link_to(rib, prefix) : NULL;
}

struct entry *rib_next(const struct rib *rib, const struct entry *after)
{
    if (after && after->next_in_bucket)
        return after->next_in_bucket;
    for (size_t i = after ? bucket_number(rib, &after->prefix) + 1 : 0; i < rib->bucket_count;
         i++) {
        if (rib->buckets[i])
            return rib->buckets[i];
    }
    return NULL;
}

static void insert(struct rib *rib, struct entry *entry)
{
    struct entry **bucket = &rib->buckets[bucket_number(rib, &entry->prefix)];

    entry->next_in_bucket = *bucket;
    *bucket = entry;
}

/* Fourfold, since moving an entry costs a cache miss. */
static void grow(struct rib *rib)
{
    struct entry **old = rib->buckets;
    const size_t old_count = rib->bucket_count;

    rib->bucket_count = old_count > 0 ? old_count * 4 : FIRST_BUCKET_COUNT;
    rib->buckets = allocate(rib->bucket_count * sizeof(struct entry *));
    for (size_t i = 0; i < old_count; i++) {
        for (struct entry *entry = old[i], *next; entry; entry = next) {
            next = entry->next_in_bucket;
            insert(rib, entry);
        }
    }
    free(old);
}

static struct entry *create(struct rib *rib, const struct prefix *prefix)
{
    struct entry *entry = allocate(sizeof *entry);

    if (rib->entry_count++ == rib->bucket_count)
        grow(rib);
    entry->prefix = *prefix;
    insert(rib, entry);
    return entry;
}

void rib_enqueue(struct rib *rib, struct entry *entry)
{
    if (entry->queued)
        return;
    entry->queued = true;
    entry->next_queued = NULL;
    if (rib->oldest_queued)
        rib->newest_queued->next_queued = entry;
    else
        rib->oldest_queued = entry;
    rib->newest_queued = entry;
}

void rib_retry(struct rib *rib, struct entry *entry)
{
    entry->refused = false;
    entry->paths_tried = 0;
    entry->paths_refused = 0;
    rib_enqueue(rib, entry);
}

struct entry *rib_dequeue(struct rib *rib)
{
    struct entry *entry = rib->oldest_queued;

    if (entry) {
        rib->oldest_queued = entry->next_queued;
        entry->queued = false;
    }
    return entry;
}

void rib_set_installed(struct rib *rib, struct entry *entry, struct action *installed)
{
    action_release(entry->installed);
    entry->installed = installed;
    if (installed || entry->candidates || entry->queued)
        return;
    *link_to(rib, &entry->prefix) = entry->next_in_bucket;
    rib->entry_count--;
    free(entry);
}

static struct candidate **candidate_of(struct entry *entry, const struct source *source)
{
    struct candidate **link = &entry->candidates;

    while (*link && (*link)->source != source)
        link = &(*link)->next;
    return link;
}

static void note_change(struct rib *rib, struct entry *entry, struct candidate *const *changed)
{
    if (changed != &entry->candidates)
        return;
    entry->reported = false;
    rib_retry(rib, entry);
}

static void drop_candidate(struct rib *rib, struct entry *entry, struct candidate **link)
{
    struct candidate *candidate = *link;

    *link = candidate->next;
    candidate->source->candidate_count--;
    action_release(candidate->action);
    free(candidate);
    note_change(rib, entry, link);
}

static void set_candidate(struct rib *rib, struct entry *entry, struct source *source,
                          const struct mirror_message *message)
{
    struct action pattern = {.verb = message->head.verb, .path_count = message->head.path_count};
    struct candidate **link = candidate_of(entry, source);

    memcpy(pattern.paths, message->paths, pattern.path_count * sizeof *pattern.paths);
    if (!*link) {
        *link = allocate(sizeof **link);
        (*link)->source = source;
        source->candidate_count++;
    }

    struct candidate *candidate = *link;
    struct action *before = candidate->action;

    candidate->generation = source->generation;
    candidate->action = action_intern(&pattern);
    if (candidate->action != before)
        note_change(rib, entry, link);
    action_release(before);
}

static void drop_stale(struct rib *rib, const struct source *source)
{
    for (struct entry *entry = NULL;
         source->candidate_count > 0 && (entry = rib_next(rib, entry)) != NULL;) {
        struct candidate **link = candidate_of(entry, source);

        if (*link && (*link)->generation != source->generation)
            drop_candidate(rib, entry, link);
    }
}

void rib_drop_source(struct rib *rib, struct source *source)
{
    source->generation++;
    drop_stale(rib, source);
}

static void apply_route(struct rib *rib, struct source *source,
                        const struct mirror_message *message)
{
    struct prefix prefix = {.family = message->head.address_size == IPV4_BYTES ? FAMILY_IPV4
                                                                               : FAMILY_IPV6,
                            .length = message->head.length};

    memcpy(prefix.bytes, message->head.address, sizeof prefix.bytes);

    struct entry *entry = rib_find(rib, &prefix);

    if (message->head.verb != MIRROR_WITHDRAW)
        set_candidate(rib, entry ? entry : create(rib, &prefix), source, message);
    else if (entry && *candidate_of(entry, source))
        drop_candidate(rib, entry, candidate_of(entry, source));
}

void rib_apply(struct rib *rib, struct source *source, const struct mirror_message *message)
{
    if (message->head.verb == MIRROR_RESYNC_BEGIN)
        source->generation++;
    else if (message->head.verb == MIRROR_RESYNC_END)
        drop_stale(rib, source);
    else if (message->head.verb != MIRROR_HELLO)
        apply_route(rib, source, message);
}

void rib_free(struct rib *rib)
{
    free(rib->buckets);
    *rib = (struct rib){0};
}
