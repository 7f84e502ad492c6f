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

static size_t bucket_number(const struct ledger *ledger, const struct prefix *prefix)
{
    uint64_t halves[2];

    memcpy(halves, prefix->address, sizeof halves);
    return (size_t)mix(mix(mix(halves[0]) ^ halves[1]) + prefix->length) &
           (ledger->bucket_count - 1);
}

/* The link that leads to the prefix's entry, or else the one that ends its bucket. */
static struct entry **link_to(const struct ledger *ledger, const struct prefix *prefix)
{
    struct entry **link = &ledger->buckets[bucket_number(ledger, prefix)];

    while (*link && memcmp(&(*link)->prefix, prefix, sizeof *prefix) != 0)
        link = &(*link)->next_in_bucket;
    return link;
}

struct entry *ledger_find(const struct ledger *ledger, const struct prefix *prefix)
{
    return ledger->entry_count > 0 ? *link_to(ledger, prefix) : NULL;
}

struct entry *ledger_next(const struct ledger *ledger, const struct entry *after)
{
    if (after && after->next_in_bucket)
        return after->next_in_bucket;
    for (size_t i = after ? bucket_number(ledger, &after->prefix) + 1 : 0; i < ledger->bucket_count;
         i++) {
        if (ledger->buckets[i])
            return ledger->buckets[i];
    }
    return NULL;
}

static void insert(struct ledger *ledger, struct entry *entry)
{
    struct entry **bucket = &ledger->buckets[bucket_number(ledger, &entry->prefix)];

    entry->next_in_bucket = *bucket;
    *bucket = entry;
}

/* Fourfold, since moving an entry costs a cache miss. */
static void grow(struct ledger *ledger)
{
    struct entry **old = ledger->buckets;
    const size_t old_count = ledger->bucket_count;

    ledger->bucket_count = old_count > 0 ? old_count * 4 : FIRST_BUCKET_COUNT;
    ledger->buckets = allocate(ledger->bucket_count * sizeof(struct entry *));
    for (size_t i = 0; i < old_count; i++) {
        for (struct entry *entry = old[i], *next; entry; entry = next) {
            next = entry->next_in_bucket;
            insert(ledger, entry);
        }
    }
    free(old);
}

static struct entry *create(struct ledger *ledger, const struct prefix *prefix)
{
    struct entry *entry = allocate(sizeof *entry);

    if (ledger->entry_count++ == ledger->bucket_count)
        grow(ledger);
    entry->prefix = *prefix;
    insert(ledger, entry);
    return entry;
}

void ledger_enqueue(struct ledger *ledger, struct entry *entry)
{
    if (entry->queued)
        return;
    entry->queued = true;
    entry->next_queued = NULL;
    if (ledger->oldest_queued)
        ledger->newest_queued->next_queued = entry;
    else
        ledger->oldest_queued = entry;
    ledger->newest_queued = entry;
}

void ledger_try_afresh(struct ledger *ledger, struct entry *entry)
{
    entry->refused = false;
    entry->paths_tried = 0;
    entry->paths_refused = 0;
    ledger_enqueue(ledger, entry);
}

struct entry *ledger_dequeue(struct ledger *ledger)
{
    struct entry *entry = ledger->oldest_queued;

    if (entry) {
        ledger->oldest_queued = entry->next_queued;
        entry->queued = false;
    }
    return entry;
}

void ledger_settle(struct ledger *ledger, struct entry *entry, struct action *installed)
{
    action_release(entry->installed);
    entry->installed = installed;
    if (installed || entry->claims || entry->queued)
        return;
    *link_to(ledger, &entry->prefix) = entry->next_in_bucket;
    ledger->entry_count--;
    free(entry);
}

static struct claim **claim_of(struct entry *entry, const struct source *source)
{
    struct claim **link = &entry->claims;

    while (*link && (*link)->source != source)
        link = &(*link)->next;
    return link;
}

static void note_change(struct ledger *ledger, struct entry *entry, struct claim *const *changed)
{
    if (changed != &entry->claims)
        return;
    entry->reported = false;
    ledger_try_afresh(ledger, entry);
}

static void drop_claim(struct ledger *ledger, struct entry *entry, struct claim **link)
{
    struct claim *claim = *link;

    *link = claim->next;
    claim->source->claim_count--;
    action_release(claim->action);
    free(claim);
    note_change(ledger, entry, link);
}

static void state_claim(struct ledger *ledger, struct entry *entry, struct source *source,
                        const struct mirror_message *message)
{
    struct action pattern = {.verb = message->head.verb, .path_count = message->head.path_count};
    struct claim **link = claim_of(entry, source);

    memcpy(pattern.paths, message->paths, pattern.path_count * sizeof *pattern.paths);
    if (!*link) {
        *link = allocate(sizeof **link);
        (*link)->source = source;
        source->claim_count++;
    }

    struct claim *claim = *link;
    struct action *before = claim->action;

    claim->round = source->round;
    claim->action = action_intern(&pattern);
    if (claim->action != before)
        note_change(ledger, entry, link);
    action_release(before);
}

static void drop_unstated(struct ledger *ledger, const struct source *source)
{
    for (struct entry *entry = NULL;
         source->claim_count > 0 && (entry = ledger_next(ledger, entry)) != NULL;) {
        struct claim **link = claim_of(entry, source);

        if (*link && (*link)->round != source->round)
            drop_claim(ledger, entry, link);
    }
}

void ledger_drop_source(struct ledger *ledger, struct source *source)
{
    source->round++;
    drop_unstated(ledger, source);
}

static void apply_route(struct ledger *ledger, struct source *source,
                        const struct mirror_message *message)
{
    struct prefix prefix = {message->head.address_size, message->head.length, {0}};

    memcpy(prefix.address, message->head.address, sizeof prefix.address);

    struct entry *entry = ledger_find(ledger, &prefix);

    if (message->head.verb != MIRROR_WITHDRAW)
        state_claim(ledger, entry ? entry : create(ledger, &prefix), source, message);
    else if (entry && *claim_of(entry, source))
        drop_claim(ledger, entry, claim_of(entry, source));
}

void ledger_apply(struct ledger *ledger, struct source *source,
                  const struct mirror_message *message)
{
    if (message->head.verb == MIRROR_RESTATING)
        source->round++;
    else if (message->head.verb == MIRROR_RESTATED)
        drop_unstated(ledger, source);
    else if (message->head.verb != MIRROR_HELLO)
        apply_route(ledger, source, message);
}

void ledger_free(struct ledger *ledger)
{
    free(ledger->buckets);
    *ledger = (struct ledger){0};
}
