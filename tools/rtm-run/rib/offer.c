/* Turns a table's messages into routes, and keeps each dest's in order. */
#include "rtm-run/rib/offer.h"

#include <assert.h>
#include <string.h>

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

static bool stays_before(const struct offers *offers, const struct route *listed,
                         const struct route *fresh)
{
    if (is_row(listed) != is_row(fresh))
        return is_row(listed) ? listed->row->connected : !fresh->row->connected;
    if (!is_row(fresh))
        return !offers_go_by_rank(offers) || cost_of(listed->preference, listed->metric) <=
                                                 cost_of(fresh->preference, fresh->metric);
    if (listed->row->connected != fresh->row->connected)
        return listed->row->connected;
    return listed->metric != fresh->metric ? listed->metric < fresh->metric
                                           : listed->row->serial < fresh->row->serial;
}

static void enlist(const struct offers *offers, struct route *route)
{
    struct route **link = &route->dest->routes;

    while (*link && stays_before(offers, *link, route))
        link = &(*link)->next;
    route->next = *link;
    *link = route;
}

/* The second kind of held route would go in a moment anyway, and must not delay a new one. */
static bool is_superseded(const struct route *held, const struct route *fresh)
{
    const enum control_origin origin = held->source->about.source.origin;

    return origin == CONTROL_FROM_EARLIER_RUN ||
           (origin == CONTROL_FROM_ENDED_PROCESS &&
            ((!is_row(fresh) && held->protocol == fresh->protocol) ||
             held->source->held_until == 0));
}

static void drop_superseded(struct offers *offers, const struct route *fresh)
{
    for (struct route *each = fresh->dest->routes, *next; each; each = next) {
        next = each->next;
        if (is_superseded(each, fresh))
            route_drop(offers->sources, each, QUEUE_CHANGES);
    }
}

static struct route *add(struct offers *offers, struct source *source, struct dest *dest,
                         const struct nexthops *pattern, const struct mirror_rank *rank)
{
    struct route *route = route_create(offers->sources, source, dest, pattern);

    route->protocol = rank->protocol;
    route->preference = rank->preference;
    route->metric = rank->metric;
    enlist(offers, route);
    return route;
}

/* False if nothing changed. */
static bool update(const struct offers *offers, struct route **link, const struct nexthops *pattern,
                   const struct mirror_rank *rank)
{
    struct route *route = *link;
    struct nexthops *before = route->nexthops;
    const uint64_t old_cost = cost_of(route->preference, route->metric);
    const uint64_t cost = cost_of(rank->preference, rank->metric);

    /* When a protocol withdraws a route, its process sends the next best in its place. */
    if (offers->frozen && cost >= old_cost)
        return false;
    route_confirm(route);
    route->nexthops = nexthops_intern(pattern);

    const bool changed =
        route->nexthops != before || cost != old_cost || route->protocol != rank->protocol;

    nexthops_release(before);
    route->protocol = rank->protocol;
    route->preference = rank->preference;
    route->metric = rank->metric;
    if (cost != old_cost && offers_go_by_rank(offers)) {
        *link = route->next;
        enlist(offers, route);
    }
    return changed;
}

/* Takes over the reference to the set of next hops that was the dest's best before. */
static void announce(struct offers *offers, const struct route *route, struct nexthops *best)
{
    struct dest *dest = route->dest;

    drop_superseded(offers, route);
    assert(dest->routes);
    if (dest->routes->nexthops != best)
        dest_note_new_best(offers->sources->rib, dest, QUEUE_CHANGES);
    route_publish(offers->sources, route);
    nexthops_release(best);
}

static struct nexthops *keep_best(const struct dest *dest)
{
    return dest->routes ? nexthops_keep(dest->routes->nexthops) : NULL;
}

void offers_place_row(struct offers *offers, struct route *route, const struct nexthops *pattern)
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
    enlist(offers, route);
    announce(offers, route, best);
}

static void ignore(struct source *source)
{
    if (source->about.routes_ignored == 0)
        say("a table has %u routes, which is the most: its further routes are ignored",
            MAX_ROUTES_PER_TABLE);
    source->about.routes_ignored += source->about.routes_ignored < UINT32_MAX;
}

static void offer(struct offers *offers, struct source *source, const struct mirror_route *message)
{
    struct rib *rib = offers->sources->rib;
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
        changed = update(offers, link, &pattern, &message->rank);
    else
        route = add(offers, source, dest, &pattern, &message->rank);
    if (changed)
        announce(offers, route, best);
    else
        nexthops_release(best);
}

static void withdraw(struct offers *offers, const struct source *source,
                     const struct prefix *prefix)
{
    struct dest *dest = rib_find(offers->sources->rib, prefix);

    if (dest && *link_of(dest, source))
        route_drop(offers->sources, *link_of(dest, source), QUEUE_CHANGES);
}

void offers_apply(struct offers *offers, struct source *source, const struct frame *frame)
{
    const struct mirror_route *route = mirror_route_in(frame);

    if (route && frame->code != ROUTE_NONE)
        offer(offers, source, route);
    else if (route && !offers->frozen)
        withdraw(offers, source, &route->prefix);
    else if (frame->kind == MIRROR_RESYNC_BEGIN)
        source->generation++;
    else if (frame->kind == MIRROR_RESYNC_END && !offers->frozen)
        source_invalidate(offers->sources, source, source->generation);
}

static uint64_t end_of_hold(const struct offers *offers)
{
    return offers->frozen ? HELD_FOR_GOOD
                          : now_ms() + offers->options->keep_seconds * UINT64_C(1000);
}

void offers_end_table(struct offers *offers, struct source *source, bool said_goodbye)
{
    const bool held = offers->options->keep && (offers->frozen || !said_goodbye);

    source_end(offers->sources, source, held ? end_of_hold(offers) : 0);
}

void offers_freeze(struct offers *offers)
{
    offers->frozen = true;
    sources_hold_for_good(offers->sources);
}

void offers_adopt(struct offers *offers, struct source *earlier_run, struct dest *dest,
                  const struct nexthops *pattern)
{
    add(offers, earlier_run, dest, pattern, &(struct mirror_rank){0});
    rib_enqueue(offers->sources->rib, dest, QUEUE_REPAIRS);
}
