/* What changes to routes do: ranking, notification and hold-down. */
#include <string.h>

#include "api/model/clock.h"
#include "api/model/model.h"

/* The views in which something counts as each type of change. */
struct change {
    RTM_VIEW_SET all, best, forwarding;
};

struct bests {
    const struct route *in[VIEWS];
};

bool are_known_views(RTM_VIEW_SET views)
{
    return views <= BOTH_VIEWS || views == RTM_VIEW_MASK_ALL;
}

bool is_in_views(const struct route *route, RTM_VIEW_SET views)
{
    return views == RTM_VIEW_MASK_ANY || (route->values.views & views);
}

bool is_held(const struct route *route)
{
    return route->dest->held[0] == route || route->dest->held[1] == route;
}

RTM_VIEW_SET held_views(const struct dest *dest)
{
    return (dest->held[0] != NULL) | (dest->held[1] != NULL) << 1;
}

struct route *best_route(const struct dest *dest, uint32_t view)
{
    for (uint32_t i = 0; i < dest->route_count; i++) {
        if (is_in_views(dest->routes[i], 1U << view))
            return dest->routes[i];
    }
    return NULL;
}

RTM_VIEW_SET best_in_views(const struct route *route)
{
    return (best_route(route->dest, 0) == route) | (best_route(route->dest, 1) == route) << 1;
}

static bool has_hop(const struct values *values, const void *hop)
{
    for (uint32_t i = 0; i < values->hop_count; i++) {
        if (values->hops[i]->is.handle == hop)
            return true;
    }
    return false;
}

bool meets(const struct route *route, const struct criteria *criteria)
{
    const struct values *values = &route->values;
    RTM_MATCH_FLAGS failed = RTM_MATCH_INTERFACE;

    if (handle_of(route->is.owner) != criteria->owner)
        failed |= RTM_MATCH_OWNER;
    if (handle_of(values->neighbour) != criteria->neighbour)
        failed |= RTM_MATCH_NEIGHBOUR;
    if (values->preference != criteria->preference || values->metric != criteria->metric)
        failed |= RTM_MATCH_PREF;
    if (criteria->hop_count == 0 && values->hop_count > 0)
        failed |= RTM_MATCH_NEXTHOP;
    for (uint32_t i = 0; i < criteria->hop_count; i++) {
        if (!has_hop(values, criteria->hops[i]))
            failed |= RTM_MATCH_NEXTHOP;
    }
    for (uint32_t i = 0; i < values->hop_count; i++) {
        if (values->hops[i]->interface == criteria->interface)
            failed &= ~RTM_MATCH_INTERFACE;
    }
    return !(failed & criteria->flags);
}

DWORD judge_values(const struct entity *owner, const struct values *values)
{
    bool valid = values->hop_count <= MAX_HOPS && are_known_views(values->views) &&
                 (!values->neighbour || values->neighbour->is.owner == owner);

    for (uint32_t i = 0; i < values->hop_count; i++) {
        if (!values->hops[i])
            return ERROR_INVALID_HANDLE;
        valid = valid && values->hops[i]->is.owner == owner;
    }
    return valid ? NO_ERROR : ERROR_INVALID_PARAMETER;
}

static bool hears(const struct subscription *subscription, const struct change *change)
{
    const RTM_NOTIFY_FLAGS named = subscription->flags & ~RTM_NOTIFY_ONLY_MARKED_DESTS;
    const RTM_NOTIFY_FLAGS types = named ? named : RTM_CHANGE_TYPE_BEST;
    const RTM_VIEW_SET views = subscription->views ? subscription->views : BOTH_VIEWS;

    if (types & RTM_CHANGE_TYPE_ALL)
        return subscription->views == RTM_VIEW_MASK_ANY || (change->all & views);
    return ((types & RTM_CHANGE_TYPE_BEST) && (change->best & views)) ||
           ((types & RTM_CHANGE_TYPE_FORWARDING) && (change->forwarding & views));
}

static void announce(struct dest *dest, const struct change *change)
{
    dest->touched_at = clock_now();
    dest->wants_audit = true;
    model.order += !model.simultaneous;
    for (uint32_t i = 0; i < model.counts[SUBSCRIPTION]; i++) {
        struct subscription *subscription = subscription_at(i);
        const uint32_t bit = 1U << subscription->seat;

        if (!subscription->is.live || !hears(subscription, change) ||
            ((subscription->flags & RTM_NOTIFY_ONLY_MARKED_DESTS) && !(dest->marks & bit)))
            continue;
        if (!(dest->pending & bit))
            dest->pending_since[subscription->seat] = model.order;
        dest->pending |= bit;
        subscription->callback_due = subscription->is.owner->has_callback;
    }
}

static struct bests bests_of(const struct dest *dest)
{
    return (struct bests){{best_route(dest, 0), best_route(dest, 1)}};
}

static RTM_VIEW_SET views_with_new_best(const struct dest *dest, const struct bests *before)
{
    return (best_route(dest, 0) != before->in[0]) | (best_route(dest, 1) != before->in[1]) << 1;
}

static bool outranks(const struct route *a, const struct route *b)
{
    if (a->values.preference != b->values.preference)
        return a->values.preference < b->values.preference;
    if (a->values.metric != b->values.metric)
        return a->values.metric < b->values.metric;
    return a->ranked_since < b->ranked_since;
}

static void unrank(const struct route *route)
{
    struct dest *dest = route->dest;
    uint32_t kept = 0;

    for (uint32_t i = 0; i < dest->route_count; i++) {
        if (dest->routes[i] != route)
            dest->routes[kept++] = dest->routes[i];
    }
    dest->route_count = kept;
}

static void rank(struct route *route)
{
    struct dest *dest = route->dest;
    uint32_t place = dest->route_count++;

    for (; place > 0 && outranks(route, dest->routes[place - 1]); place--)
        dest->routes[place] = dest->routes[place - 1];
    dest->routes[place] = route;
}

DWORD route_store(struct route *route, const struct values *values)
{
    const struct bests before = bests_of(route->dest);
    const RTM_VIEW_SET was_best = best_in_views(route);
    const struct values old = route->values;
    const struct values *new = &route->values;

    route->values = *values;
    route->values.views &= BOTH_VIEWS;

    const bool reranked =
        !route->ranked_since || old.preference != new->preference || old.metric != new->metric;
    const bool rerouted = reranked || old.hop_count != new->hop_count ||
                          memcmp(old.hops, new->hops, old.hop_count * sizeof(struct hop *)) != 0 ||
                          ((old.flags ^ new->flags) & RTM_ROUTE_FLAGS_FORWARDING);
    const bool reflagged = old.flags != new->flags;

    if (reranked)
        route->ranked_since = ++model.arrivals;
    unrank(route);
    rank(route);

    const RTM_VIEW_SET is_best = best_in_views(route);
    const RTM_VIEW_SET replaced = views_with_new_best(route->dest, &before);

    route->dest->touched_at = clock_now();
    route->dest->wants_audit = true;
    if (rerouted || reflagged || old.views != new->views || old.neighbour != new->neighbour ||
        old.flags1 != new->flags1 || old.specific != new->specific) {
        route->dest->changed_at = clock_now();
        announce(route->dest, &(struct change){old.views | new->views,
                                               replaced | (rerouted || reflagged ? is_best : 0),
                                               replaced | (rerouted ? is_best : 0)});
    }
    return was_best || is_best ? RTM_ROUTE_CHANGE_BEST : 0;
}

DWORD route_delete(struct route *route)
{
    struct dest *dest = route->dest;
    const RTM_VIEW_SET was_best = best_in_views(route);

    route->is.live = false;
    route->list = NULL;
    route_set_timer(route, INFINITE);
    unrank(route);
    for (uint32_t view = 0; view < VIEWS; view++) {
        if ((was_best & dest->armed_views & 1U << view) && !best_route(dest, view) &&
            !dest->held[view]) {
            dest->held[view] = route;
            dest->hold_deadline = clock_now() + dest->hold_time;
        }
    }
    dest->changed_at = clock_now();
    announce(dest, &(struct change){route->values.views, was_best, was_best});
    return was_best ? RTM_ROUTE_CHANGE_BEST : 0;
}

void route_set_timer(struct route *route, ULONG time_to_live)
{
    route->deadline = time_to_live == INFINITE ? NO_DEADLINE : clock_now() + time_to_live;
    route->expiry_due = false;
}

void route_move(struct route *route, struct list *list)
{
    if (route->list != list)
        route->listed_since = ++model.arrivals;
    route->list = list;
}

void hold_end(struct dest *dest)
{
    const RTM_VIEW_SET views = held_views(dest);

    dest->held[0] = dest->held[1] = NULL;
    dest->armed_views = 0;
    dest->hold_time = 0;
    dest->hold_deadline = NO_DEADLINE;
    announce(dest, &(struct change){views, views, 0});
}
