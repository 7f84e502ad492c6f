/* The life of sources and their routes. offer.c and foreign.c decide which there are. */
#include "rtm-run/rib/source.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
    sources_work(OWNER_OF(task, struct rib, sweeper));
}

static bool is_taken(const struct rib *rib, uint16_t number)
{
    const struct source *source;

    TAILQ_FOREACH (source, &rib->sources, link) {
        if (source->number == number)
            return true;
    }
    return number == MIRROR_SOURCE_KERNEL || number >= NO_SOURCE_YET;
}

/* Programs that keep starting and dying must not pile up for as long as their routes are held. */
static void make_room(struct rib *rib)
{
    struct source *source;

    TAILQ_FOREACH (source, &rib->sources, link) {
        if (source->about.source.origin == CONTROL_FROM_ENDED_PROCESS && source->held_until > 0) {
            source_end(rib, source, 0);
            return;
        }
    }
}

struct source *source_open(struct rib *rib, enum control_origin origin)
{
    struct source *source = allocate(sizeof *source);

    if (origin != CONTROL_FROM_KERNEL) {
        if (rib->table_count++ >= 2 * MAX_TABLES)
            make_room(rib);
        while (is_taken(rib, ++rib->last_source_number)) {
        }
        source->number = rib->last_source_number;
    }
    rib->sweeper.run = sweep; /* the sweeper has no work before there is a source */
    source->about.source.origin = origin;
    source->held_until = NEVER;
    TAILQ_INIT(&source->routes);
    TAILQ_INSERT_TAIL(&rib->sources, source, link);
    return source;
}

void source_invalidate(struct rib *rib, struct source *source, uint32_t valid_since)
{
    if (valid_since > source->valid_since)
        source->valid_since = valid_since;
    task_wake(&rib->sweeper);
}

void source_end(struct rib *rib, struct source *source, uint64_t held_until)
{
    if (source->about.source.origin == CONTROL_FROM_PROCESS)
        source->about.source.origin = CONTROL_FROM_ENDED_PROCESS;
    source->held_until = held_until;
    source->about.imports_behind = 0;
    task_wake(&rib->sweeper);
}

/* False if more are due. Each source has its own share, so a small one waits for no large one. */
static bool drop_due(struct rib *rib, struct source *source, bool expired)
{
    for (uint32_t count = 0; count < DROPPED_PER_TURN; count++) {
        struct route *oldest = TAILQ_FIRST(&source->routes);

        if (!oldest || (!expired && oldest->generation >= source->valid_since))
            return true;
        route_drop(rib, oldest, QUEUE_REPAIRS);
    }
    return false;
}

void sources_work(struct rib *rib)
{
    const uint64_t now = now_ms();

    task_schedule(&rib->sweeper, NEVER);
    for (struct source *source = TAILQ_FIRST(&rib->sources), *next; source; source = next) {
        next = TAILQ_NEXT(source, link);
        if (!drop_due(rib, source, source->held_until <= now)) {
            task_wake(&rib->sweeper);
        } else if (source->held_until == NEVER || source->about.routes > 0) {
            task_hasten(&rib->sweeper, source->held_until);
        } else {
            rib->table_count -= source->about.source.origin != CONTROL_FROM_KERNEL;
            TAILQ_REMOVE(&rib->sources, source, link);
            free(source);
        }
    }
}

void sources_finish_work(struct rib *rib)
{
    while (sources_are_busy(rib))
        sources_work(rib);
}

struct route *route_create(struct rib *rib, struct source *source, struct dest *dest,
                           const struct nexthops *pattern)
{
    struct route *route = pool_take(&rib->route_pool, sizeof *route);
    const bool is_first = dest->sole_source == NO_SOURCE_YET;

    dest->sole_source =
        is_first || dest->sole_source == source->number ? source->number : SEVERAL_SOURCES;
    route->dest = dest;
    route->source = source;
    route->nexthops = nexthops_intern(pattern);
    route->generation = source->generation;
    TAILQ_INSERT_TAIL(&source->routes, route, in_source);
    source->about.routes++;
    return route;
}

void route_confirm(struct route *route)
{
    struct source *source = route->source;

    if (route->generation == source->generation)
        return;
    route->generation = source->generation;
    TAILQ_REMOVE(&source->routes, route, in_source);
    TAILQ_INSERT_TAIL(&source->routes, route, in_source);
}

static void publish(struct rib *rib, enum control_event event, const struct route *route)
{
    journal_note_change(&rib->journals[route->dest->prefix.family], route->dest);
    rib_notify(rib, event, route->dest, route);
}

void route_publish(struct rib *rib, const struct route *route)
{
    publish(rib, CONTROL_OFFERED, route);
}

void dest_note_new_best(struct rib *rib, struct dest *dest, enum queue queue)
{
    dest->reported = false;
    rib_forget_refusals(rib, dest);
    rib_enqueue(rib, dest, queue);
}

void route_drop(struct rib *rib, struct route *route, enum queue queue)
{
    struct dest *dest = route->dest;
    struct source *source = route->source;
    struct route **link = is_foreign(route) ? &dest->foreign : &dest->routes;

    if (dest->routes == route)
        dest_note_new_best(rib, dest, queue);
    while (*link != route)
        link = &(*link)->next;
    *link = route->next;
    publish(rib, CONTROL_WITHDRAWN, route);
    TAILQ_REMOVE(&source->routes, route, in_source);
    if (--source->about.routes == 0 && source->held_until != NEVER)
        task_wake(&rib->sweeper);
    nexthops_release(route->nexthops);
    pool_give(&rib->route_pool, route);
    rib_collect(rib, dest);
}

struct overruling_text overruling_text(struct overruling overruling)
{
    struct overruling_text text = {""};
    const size_t size = sizeof text.chars;
    const uint32_t number = overruling.number;

    switch (overruling.cause) {
    case NOT_OVERRULED:
        break;
    case OVERRULED_BY_RULE:
        snprintf(text.chars, size, "policy rule %u sends packets past it", number);
        break;
    case OVERRULED_BY_TABLE:
        snprintf(text.chars, size, "with --table %u, the policy rules decide", number);
        break;
    case OVERRULED_BY_METRIC:
        snprintf(text.chars, size, "with --metric %u, the machine's route wins", number);
        break;
    case OVERRULED_BY_HOST:
        snprintf(text.chars, size,
                 "the machine's route to that host has the least metric there is");
        break;
    case OVERRULED_BY_REFUSAL:
        snprintf(text.chars, size, "the kernel refused its halves: %s", strerror((int)number));
        break;
    }
    return text;
}

struct mirror_rank rank_of(const struct route *route)
{
    if (is_foreign(route) && route->connected)
        return (struct mirror_rank){PROTOCOL_LOCAL, PREFERENCE_LOCAL, route->metric};
    if (is_foreign(route) || is_row(route))
        return (struct mirror_rank){PROTOCOL_NETMGMT, PREFERENCE_NETMGMT, route->metric};
    return (struct mirror_rank){route->protocol, route->preference, route->metric};
}
