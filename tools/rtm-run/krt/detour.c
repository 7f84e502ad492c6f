#include "rtm-run/krt/detour.h"

#include "rtm-run/rib/offer.h"

static bool is_of_table(const struct route *route)
{
    return route && (route->source->about.source.origin == CONTROL_FROM_PROCESS ||
                     route->source->about.source.origin == CONTROL_FROM_ENDED_PROCESS);
}

static enum health health_of(struct groups *groups, const struct route *route)
{
    const struct nexthops *nexthops = route->nexthops;
    const enum health health =
        resolve_health(&groups->resolver, route->dest->prefix.family, nexthops);

    for (uint32_t i = 0; i < nexthops->count && health != HEALTH_SOUND; i++)
        groups->detours_await_subnet |= nexthops->at[i].interface_index == 0;
    return health;
}

/* Sorts the tables' routes at the head of the list by health, then rank, then their present order.
 */
static void sort(struct groups *groups, struct dest *dest)
{
    struct route *by_health[HEALTH_SOUND + 1] = {0};
    struct route **end = &dest->routes;
    struct route *rest = dest->routes;

    while (is_of_table(rest)) {
        struct route *route = rest;
        struct route **link = &by_health[health_of(groups, route)];

        rest = route->next;
        while (*link && !offer_outranks(groups->rib, route, *link))
            link = &(*link)->next;
        route->next = *link;
        *link = route;
    }
    for (int32_t health = HEALTH_SOUND; health >= HEALTH_DOWN; health--) {
        for (*end = by_health[health]; *end;)
            end = &(*end)->next;
    }
    *end = rest;
    dest->is_ailing = by_health[HEALTH_DOWN] || by_health[HEALTH_WEAK];
    groups->has_detours |= dest->is_ailing;
}

bool detour_choose(struct groups *groups, struct dest *dest)
{
    const struct route *best = dest->routes;

    if (!is_of_table(best))
        return false;
    if (!is_of_table(best->next))
        dest->is_ailing = dest->group->health != HEALTH_SOUND;
    else if (dest->is_ailing || dest->group->health != HEALTH_SOUND)
        sort(groups, dest);
    if (dest->routes == best)
        return false;
    dest->reported = false;
    rib_forget_refusals(groups->rib, dest);
    return true;
}

void detours_review(struct groups *groups)
{
    struct dest *dest;

    if (!groups->detours_are_due)
        return;
    groups->has_detours = groups->detours_await_subnet = groups->detours_are_due = false;
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        TAILQ_FOREACH (dest, &groups->rib->journals[family].dests, in_journal) {
            if (dest->is_ailing && dest->routes && dest->routes->next)
                rib_enqueue(groups->rib, dest, QUEUE_REPAIRS);
        }
    }
}
