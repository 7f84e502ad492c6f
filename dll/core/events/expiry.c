#include "core/events/expiry.h"

#include "core/events/route_change.h"
#include "core/table/lock_holder.h"

void expiry_arm(struct table *table, struct route *route, uint32_t lifetime_ms)
{
    struct timer *timer = &route_extra(route)->expiry;

    ASSERT_LOCKED(table);
    timer->subject = route_id(route);
    timer->purpose = TIMER_EXPIRY;
    timer->answered = false;
    workers_arm(table, timer, lifetime_ms);
}

void expiry_cancel(struct route *route)
{
    if (route->extra)
        timer_cancel(&route_extra(route)->expiry);
}

void expiry_note_withdrawal(const struct route *route)
{
    struct entity *owner = entity_at(route->owner);

    if (owner->expiring == route && owner->expiring_thread == os_thread_self())
        owner->expiring = NULL;
}

static void remove_route(struct table *table, struct route *route, struct timer *timer)
{
    timer->answered = true;
    if (lock_bars_dest(route_dest(route)))
        workers_retry(table, timer);
    else
        route_delete(table, route);
}

static void expire(struct table *table, struct timer *timer)
{
    struct route *route = route_at(timer->subject);
    struct entity *owner = entity_at(route->owner);

    if (!timer->answered && owner->listener.callback)
        workers_post(table, owner, timer);
    else
        remove_route(table, route, timer);
}

static bool call_back(struct table *table, struct timer *timer)
{
    struct route *route = route_at(timer->subject);
    struct entity *owner = entity_at(route->owner);
    struct exposed_route *exposed = route_make_exposed(table, route);

    if (!exposed || lock_bars_dest(route_dest(route))) {
        workers_retry(table, timer);
        return false;
    }
    exposed->pins++;
    refs_add(&route->refs);
    timer->state = TIMER_FIRING;
    owner->expiring = route;
    owner->expiring_thread = os_thread_self();

    const bool declined = event_deliver(table, owner, EVENT_EXPIRED, route_handle(route),
                                        (uintptr_t)&exposed->record);

    if (declined && owner->expiring)
        refs_drop(&route->refs);
    owner->expiring = NULL;
    /* An update or a deletion meanwhile would have armed or cancelled the timer. */
    // cppcheck-suppress knownConditionTrueFalse
    if (timer->state == TIMER_FIRING) {
        timer->state = TIMER_IDLE;
        if (declined)
            remove_route(table, route, timer);
    }
    exposed->pins--;
    route_collect(table, route);
    return false;
}

const struct timer_job expiry_job = {TIMER_EXPIRY, expire, call_back};
