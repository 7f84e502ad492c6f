/* The life of sources and their candidates. offer.c and foreign.c decide which there are. */
#include "rtm-run/rib/source.h"

#include <stdlib.h>

enum {
    DROPPED_PER_TURN = 4096,
    /* As in nldef.h and rtmpref.h. */
    PROTOCOL_LOCAL = 2,
    PROTOCOL_NETMGMT = 3,
    PREFERENCE_LOCAL = 1,
    PREFERENCE_NETMGMT = 10,
};

static void sweep(struct task *task)
{
    sources_work(OWNER_OF(task, struct sources, sweeper));
}

void sources_init(struct sources *sources, struct rib *rib)
{
    *sources = (struct sources){.rib = rib, .sweeper.run = sweep};
    TAILQ_INIT(&sources->all);
}

static bool is_taken(const struct sources *sources, uint16_t number)
{
    const struct source *source;

    TAILQ_FOREACH (source, &sources->all, link) {
        if (source->number == number)
            return true;
    }
    return number == MIRROR_SOURCE_KERNEL || number >= NO_SOURCE_YET;
}

/* Programs that keep starting and dying must not pile up for as long as their routes are held. */
static void make_room(struct sources *sources)
{
    struct source *source;

    TAILQ_FOREACH (source, &sources->all, link) {
        if (source->about.source.origin == CONTROL_FROM_ENDED_PROCESS && source->held_until > 0) {
            source_end(sources, source, 0);
            return;
        }
    }
}

struct source *source_open(struct sources *sources, enum control_origin origin)
{
    struct source *source = allocate(sizeof *source);

    if (origin != CONTROL_FROM_KERNEL) {
        if (sources->table_count++ >= 2 * MAX_TABLES)
            make_room(sources);
        while (is_taken(sources, ++sources->last_number)) {
        }
        source->number = sources->last_number;
    }
    source->about.source.origin = origin;
    source->held_until = NEVER;
    TAILQ_INIT(&source->candidates);
    TAILQ_INSERT_TAIL(&sources->all, source, link);
    return source;
}

void source_invalidate(struct sources *sources, struct source *source, uint32_t valid_since)
{
    if (valid_since > source->valid_since)
        source->valid_since = valid_since;
    task_wake(&sources->sweeper);
}

void source_end(struct sources *sources, struct source *source, uint64_t held_until)
{
    if (source->about.source.origin == CONTROL_FROM_PROCESS)
        source->about.source.origin = CONTROL_FROM_ENDED_PROCESS;
    source->held_until = held_until;
    source->about.imports_behind = 0;
    task_wake(&sources->sweeper);
}

void sources_hold_for_good(struct sources *sources)
{
    const uint64_t now = now_ms();
    struct source *source;

    TAILQ_FOREACH (source, &sources->all, link) {
        if (source->held_until != NEVER && source->held_until > now)
            source->held_until = HELD_FOR_GOOD;
    }
}

/* False if some are left. Each source has its own share, so a small one waits for no large one. */
static bool drop_due(struct sources *sources, struct source *source, bool expired)
{
    for (uint32_t count = 0; count < DROPPED_PER_TURN; count++) {
        struct candidate *oldest = TAILQ_FIRST(&source->candidates);

        if (!oldest || (!expired && oldest->generation >= source->valid_since))
            return true;
        candidate_drop(sources, oldest, QUEUE_REPAIRS);
    }
    return false;
}

void sources_work(struct sources *sources)
{
    const uint64_t now = now_ms();

    task_schedule(&sources->sweeper, NEVER);
    for (struct source *source = TAILQ_FIRST(&sources->all), *next; source; source = next) {
        next = TAILQ_NEXT(source, link);
        if (!drop_due(sources, source, source->held_until <= now)) {
            task_wake(&sources->sweeper);
        } else if (source->held_until == NEVER || source->about.routes > 0) {
            task_hasten(&sources->sweeper, source->held_until);
        } else {
            sources->table_count -= source->about.source.origin != CONTROL_FROM_KERNEL;
            TAILQ_REMOVE(&sources->all, source, link);
            free(source);
        }
    }
}

struct candidate *candidate_create(struct sources *sources, struct source *source,
                                   struct entry *entry, const struct action *pattern)
{
    struct candidate *candidate = pool_take(&sources->candidate_pool, sizeof *candidate);
    const bool is_first = entry->sole_source == NO_SOURCE_YET;

    entry->sole_source =
        is_first || entry->sole_source == source->number ? source->number : SEVERAL_SOURCES;
    candidate->entry = entry;
    candidate->source = source;
    candidate->action = action_intern(pattern);
    candidate->generation = source->generation;
    TAILQ_INSERT_TAIL(&source->candidates, candidate, in_source);
    source->about.routes++;
    return candidate;
}

void candidate_confirm(struct candidate *candidate)
{
    struct source *source = candidate->source;

    if (candidate->generation == source->generation)
        return;
    candidate->generation = source->generation;
    TAILQ_REMOVE(&source->candidates, candidate, in_source);
    TAILQ_INSERT_TAIL(&source->candidates, candidate, in_source);
}

static void publish(struct rib *rib, enum control_event event, const struct candidate *candidate)
{
    journal_note_change(&rib->journals[candidate->entry->prefix.family], candidate->entry);
    rib_notify(rib, event, candidate->entry, candidate);
}

void candidate_publish(struct sources *sources, const struct candidate *candidate)
{
    publish(sources->rib, CONTROL_OFFERED, candidate);
}

void entry_note_new_best(struct rib *rib, struct entry *entry, enum queue queue)
{
    entry->reported = false;
    rib_forget_refusals(rib, entry);
    rib_enqueue(rib, entry, queue);
}

void candidate_drop(struct sources *sources, struct candidate *candidate, enum queue queue)
{
    struct entry *entry = candidate->entry;
    struct source *source = candidate->source;
    struct candidate **link = is_foreign(candidate) ? &entry->foreign : &entry->candidates;

    if (entry->candidates == candidate)
        entry_note_new_best(sources->rib, entry, queue);
    while (*link != candidate)
        link = &(*link)->next;
    *link = candidate->next;
    publish(sources->rib, CONTROL_WITHDRAWN, candidate);
    TAILQ_REMOVE(&source->candidates, candidate, in_source);
    if (--source->about.routes == 0 && source->held_until != NEVER)
        task_wake(&sources->sweeper);
    action_release(candidate->action);
    pool_give(&sources->candidate_pool, candidate);
    rib_collect(sources->rib, entry);
}

struct mirror_rank rank_of(const struct candidate *candidate)
{
    if (is_foreign(candidate) && candidate->connected)
        return (struct mirror_rank){PROTOCOL_LOCAL, PREFERENCE_LOCAL, candidate->metric};
    if (is_foreign(candidate) || is_row(candidate))
        return (struct mirror_rank){PROTOCOL_NETMGMT, PREFERENCE_NETMGMT, candidate->metric};
    return (struct mirror_rank){candidate->protocol, candidate->preference, candidate->metric};
}
