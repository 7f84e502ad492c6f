#include "core/events/hold_down.h"

#include "core/events/subscription.h"
#include "core/events/workers.h"
#include "core/table/lock_holder.h"

NOINLINE static void consider_holding(struct table *table, const struct dest *dest,
                                      struct route *route)
{
    struct hold_down *hold = &dest_extra(dest)->hold_down;

    for (uint32_t view = 0; view < VIEW_COUNT; view++) {
        if (route_is_in(route, hold->armed & view_bit(view)) && !hold->routes[view] &&
            !dest_best_route(dest, view_bit(view))) {
            hold->routes[view] = route_id(route);
            route->state = ROUTE_HELD;
        }
    }
    if (route->state == ROUTE_HELD) {
        hold->timer.subject = dest->slot.id;
        hold->timer.purpose = TIMER_HOLD_DOWN;
        workers_arm(table, &hold->timer, hold->time_ms);
    }
}

void hold_down_offer(struct table *table, struct dest *dest, struct route *route)
{
    ASSERT_LOCKED(table);
    if (dest->extra)
        consider_holding(table, dest, route);
}

struct route *hold_down_route(const struct dest *dest, uint32_t view)
{
    const object_id id = dest->extra ? dest_extra(dest)->hold_down.routes[view] : 0;

    return id ? route_at(id) : NULL;
}

static view_set held_views(const struct dest *dest)
{
    view_set held = 0;

    for (uint32_t view = 0; view < VIEW_COUNT; view++)
        held |= hold_down_route(dest, view) ? view_bit(view) | VIEWS_ANY : 0;
    return held;
}

bool hold_down_holds(const struct dest *dest, view_set filter)
{
    return (held_views(dest) & filter) != 0;
}

static void end_hold(struct table *table, struct timer *timer)
{
    struct dest *dest = dest_at(timer->subject);
    struct hold_down *hold = &dest_extra(dest)->hold_down;
    const view_set held = held_views(dest);

    if (lock_bars_dest(dest)) {
        workers_retry(table, timer);
        return;
    }
    dest->pins++;
    for (uint32_t view = 0; view < VIEW_COUNT; view++) {
        struct route *route = hold_down_route(dest, view);

        /* One route may be held in both views; it goes with the last. */
        if (route && (view + 1 == VIEW_COUNT || hold->routes[view + 1] != hold->routes[view])) {
            route->state = ROUTE_DELETED;
            id_set_remove(&entity_at(route->owner)->routes, route_id(route));
            route_collect(table, route);
        }
    }
    *hold = (struct hold_down){0};
    dest_trim_extra(table, dest);
    dest_touch(table, dest);
    subscriptions_publish(table, dest, (struct change){.any = held, .best = held});
    dest_unpin(table, dest);
}

enum status hold_down_arm(struct table *table, struct dest *dest, view_set views, uint32_t time_ms)
{
    static const struct timer_job job = {.purpose = TIMER_HOLD_DOWN, .due = end_hold};
    const enum status status = workers_require(table, &job);

    ASSERT_LOCKED(table);
    if (status != STATUS_OK)
        return status;

    struct dest_extra *extra = dest_make_extra(table, dest);

    if (!extra)
        return STATUS_OUT_OF_MEMORY;
    extra->hold_down.armed |= views;
    if (time_ms > extra->hold_down.time_ms)
        extra->hold_down.time_ms = time_ms;
    return STATUS_OK;
}
