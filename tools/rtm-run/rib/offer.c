/* Turns a table's messages into routes, and keeps each dest's in order. */
#include "rtm-run/rib/offer.h"

#include <assert.h>
#include <string.h>

enum {
    /* A table's connection closes before the run can know that its program has crashed. */
    CRASH_NOTICE_MS = 2000
};

static uint64_t cost_of(uint32_t preference, uint32_t metric)
{
    return (uint64_t)preference << 32 | metric;
}

static struct route **link_of(struct dest *dest, const struct source *source)
{
    struct route **link = &dest->routes;

    while (*link && (*link)->source != source)
        link = &(*link)->next;
    return link;
}

bool offer_outranks(const struct rib *rib, const struct route *a, const struct route *b)
{
    return offers_go_by_rank(rib) &&
           cost_of(a->preference, a->metric) < cost_of(b->preference, b->metric);
}

static bool stays_before(const struct rib *rib, const struct route *listed,
                         const struct route *fresh)
{
    if (is_row(listed) != is_row(fresh))
        return is_row(listed) ? !row_waits(listed->row) : row_waits(fresh->row);
    if (!is_row(fresh))
        return !offer_outranks(rib, fresh, listed);
    if (listed->row->state != fresh->row->state)
        return listed->row->state < fresh->row->state;
    return listed->metric != fresh->metric ? listed->metric < fresh->metric
                                           : listed->row->serial < fresh->row->serial;
}

static void enlist(const struct rib *rib, struct route *route)
{
    struct route **link = &route->dest->routes;

    while (*link && stays_before(rib, *link, route))
        link = &(*link)->next;
    route->next = *link;
    *link = route;
}

/*
 * A dead process's route gives way to a new one of its protocol. If it is not held at all, and only
 * waits for the sweeper, it gives way to any.
 */
static bool is_superseded(const struct route *held, const struct route *fresh)
{
    const enum control_origin origin = held->source->about.source.origin;

    return origin == CONTROL_FROM_EARLIER_RUN ||
           (origin == CONTROL_FROM_ENDED_PROCESS &&
            ((!is_row(fresh) && held->protocol == fresh->protocol) ||
             held->source->held_until == 0));
}

static void drop_superseded(struct rib *rib, const struct route *fresh)
{
    for (struct route *each = fresh->dest->routes, *next; each; each = next) {
        next = each->next;
        if (is_superseded(each, fresh))
            route_drop(rib, each, QUEUE_CHANGES);
    }
}

static struct route *add(struct rib *rib, struct source *source, struct dest *dest,
                         const struct nexthops *pattern, const struct mirror_rank *rank)
{
    struct route *route = route_create(rib, source, dest, pattern);

    route->protocol = rank->protocol;
    route->preference = rank->preference;
    route->metric = rank->metric;
    enlist(rib, route);
    return route;
}

/* False if nothing changed. */
static bool update(const struct rib *rib, struct route **link, const struct nexthops *pattern,
                   const struct mirror_rank *rank)
{
    struct route *route = *link;
    struct nexthops *before = route->nexthops;
    const uint64_t old_cost = cost_of(route->preference, route->metric);
    const uint64_t cost = cost_of(rank->preference, rank->metric);

    /* A stopping protocol withdraws its route, and its table then sends the next best instead. */
    if (rib->frozen && cost >= old_cost)
        return false;
    route_confirm(route);
    route->nexthops = nexthops_intern(pattern);

    const bool changed =
        route->nexthops != before || cost != old_cost || route->protocol != rank->protocol;

    nexthops_release(before);
    route->protocol = rank->protocol;
    route->preference = rank->preference;
    route->metric = rank->metric;
    if (cost != old_cost && offers_go_by_rank(rib)) {
        *link = route->next;
        enlist(rib, route);
    }
    return changed;
}

/* `best` is what keep_best gave before the route changed, and is released here. */
static void announce(struct rib *rib, const struct route *route, struct nexthops *best)
{
    struct dest *dest = route->dest;

    drop_superseded(rib, route);
    assert(dest->routes);
    if (dest->routes->nexthops != best)
        dest_note_new_best(rib, dest, QUEUE_CHANGES);
    else if (dest->is_ailing)
        rib_enqueue(rib, dest, QUEUE_CHANGES);
    route_publish(rib, route);
    nexthops_release(best);
}

static struct nexthops *keep_best(const struct dest *dest)
{
    return dest->routes ? nexthops_keep(dest->routes->nexthops) : NULL;
}

void offers_place_row(struct rib *rib, struct route *route, const struct nexthops *pattern)
{
    struct nexthops *best = keep_best(route->dest);
    struct nexthops *before = route->nexthops;
    struct route **link = &route->dest->routes;

    while (*link && *link != route)
        link = &(*link)->next;
    if (*link)
        *link = route->next;
    route->nexthops = nexthops_intern(pattern);
    nexthops_release(before);
    enlist(rib, route);
    announce(rib, route, best);
}

static void ignore(struct source *source)
{
    if (source->about.routes_ignored == 0)
        say("a table has %u routes, which is the most: its further routes are ignored",
            MAX_ROUTES_PER_TABLE);
    source->about.routes_ignored += source->about.routes_ignored < UINT32_MAX;
}

static void offer(struct rib *rib, struct source *source, const struct mirror_route *message)
{
    struct dest *dest = rib_obtain(rib, &message->prefix);
    struct route **link = link_of(dest, source);
    struct route *route = *link;
    struct nexthops pattern = {.type = message->frame.code, .count = message->nexthop_count};

    if (!route && source->about.routes == MAX_ROUTES_PER_TABLE) {
        ignore(source);
        rib_collect(rib, dest);
        return;
    }

    struct nexthops *best = keep_best(dest);
    bool changed = true;

    memcpy(pattern.at, message->nexthops, pattern.count * sizeof *pattern.at);
    if (route)
        changed = update(rib, link, &pattern, &message->rank);
    else
        route = add(rib, source, dest, &pattern, &message->rank);
    if (changed)
        announce(rib, route, best);
    else
        nexthops_release(best);
}

static void withdraw(struct rib *rib, const struct source *source, const struct prefix *prefix)
{
    struct dest *dest = rib_find(rib, prefix);

    if (dest && *link_of(dest, source))
        route_drop(rib, *link_of(dest, source), QUEUE_CHANGES);
}

void offers_apply(struct rib *rib, struct source *source, const struct frame *frame)
{
    const struct mirror_route *route = mirror_route_in(frame);

    if (route && frame->code != ROUTE_NONE)
        offer(rib, source, route);
    else if (route && !rib->frozen)
        withdraw(rib, source, &route->prefix);
    else if (frame->kind == MIRROR_RESYNC_BEGIN)
        source->generation++;
    else if (frame->kind == MIRROR_RESYNC_END && !rib->frozen)
        source_invalidate(rib, source, source->generation);
}

static uint64_t end_of_hold(const struct rib *rib)
{
    const uint64_t kept_ms = rib->options->keep_seconds * UINT64_C(1000);

    if (rib->frozen)
        return HELD_FOR_GOOD;
    return now_ms() +
           (rib->has_kill_switch && kept_ms < CRASH_NOTICE_MS ? CRASH_NOTICE_MS : kept_ms);
}

void offers_end_table(struct rib *rib, struct source *source, bool said_goodbye)
{
    const bool held =
        rib->frozen || (!said_goodbye && (rib->options->keep || rib->has_kill_switch));

    source_end(rib, source, held ? end_of_hold(rib) : 0);
}

void offers_freeze(struct rib *rib)
{
    const uint64_t now = now_ms();
    struct source *source;

    rib->frozen = true;
    TAILQ_FOREACH (source, &rib->sources, link) {
        if (source->held_until != NEVER && source->held_until > now)
            source->held_until = HELD_FOR_GOOD;
    }
}

void offers_adopt(struct rib *rib, struct source *earlier_run, struct dest *dest,
                  const struct nexthops *pattern)
{
    add(rib, earlier_run, dest, pattern, &(struct mirror_rank){0});
    rib_enqueue(rib, dest, QUEUE_REPAIRS);
}
