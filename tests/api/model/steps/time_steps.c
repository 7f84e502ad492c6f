/*
 * Expiry and hold-down. A timer must not have fired a millisecond before its deadline, and must
 * have LATENESS_MS after it; the clock jumps over the time between. Timers that are due within one
 * such jump fire in no stated order, so the test keeps those of any one destination apart.
 */
#include "api/model/steps.h"

enum {
    LATENESS_MS = 20,
    MOST_JUMPS = 8,
};

/* A timer waits while its destination is locked. */
static uint64_t expiry_time(const struct route *route)
{
    return route->dest->lock_count > 0 ? NO_DEADLINE : route->deadline;
}

static uint64_t hold_end_time(const struct dest *dest)
{
    return dest->lock_count > 0 ? NO_DEADLINE : dest->hold_deadline;
}

/* The first deadline that is at least `from`. */
static uint64_t next_deadline(uint64_t from)
{
    uint64_t next = NO_DEADLINE;

    for (enum kind kind = DEST; kind <= ROUTE; kind++) {
        for (uint32_t i = 0; i < model.counts[kind]; i++) {
            const uint64_t time =
                kind == DEST ? hold_end_time(dest_at(i)) : expiry_time(route_at(i));

            if (time >= from && time < next)
                next = time;
        }
    }
    return next;
}

/* The first time after the deadline at which no timer may or may not have fired. */
static uint64_t clear_of(uint64_t deadline)
{
    const uint64_t from = deadline > clock_now() ? deadline : clock_now();
    const uint64_t next = next_deadline(from + 1);

    return next <= from + LATENESS_MS ? clear_of(next) : from + LATENESS_MS;
}

static void keep_timers_apart(uint64_t until)
{
    for (uint32_t i = 0; i < model.counts[DEST]; i++) {
        const struct dest *dest = dest_at(i);
        bool taken = hold_end_time(dest) <= until;

        for (uint32_t place = 0; place < dest->route_count; place++) {
            struct route *route = dest->routes[place];

            if (expiry_time(route) > until)
                continue;
            if (taken)
                refresh_route(route, one_in(2) ? INFINITE : (ULONG)(until - clock_now()) + 1000);
            taken = true;
        }
    }
}

static void run_library(void)
{
    clock_run_threads();
    for (uint32_t i = 0; i < model.counts[ROUTE]; i++) {
        if (route_at(i)->expiry_due)
            fail("the owner of %s has not heard that it expired", route_at(i)->is.name);
    }
    for (uint32_t i = 0; i < model.counts[SUBSCRIPTION]; i++) {
        if (subscription_at(i)->callback_due)
            fail("the callback for %s was not called", subscription_at(i)->is.name);
    }
    model_collect();
}

static void jump_to(uint64_t time)
{
    SAY("%llu ms pass", (unsigned long long)(time - clock_now()));
    clock_set(time);
}

static void audit_what_is_due(uint64_t until)
{
    for (uint32_t i = 0; i < model.counts[DEST]; i++)
        dest_at(i)->wants_audit |= hold_end_time(dest_at(i)) <= until;
    for (uint32_t i = 0; i < model.counts[ROUTE]; i++)
        route_at(i)->dest->wants_audit |= expiry_time(route_at(i)) <= until;
    audit_step();
}

static void fire_timers(uint64_t until)
{
    keep_timers_apart(until);
    jump_to(until);
    model.order++;
    model.simultaneous = true;
    for (uint32_t i = 0; i < model.counts[DEST]; i++) {
        if (hold_end_time(dest_at(i)) <= until) {
            SAY("  the hold-down of %s ends", dest_at(i)->is.name);
            hold_end(dest_at(i));
        }
    }
    for (uint32_t i = 0; i < model.counts[ROUTE]; i++) {
        struct route *route = route_at(i);

        if (expiry_time(route) > until)
            continue;
        SAY("  %s expires", route->is.name);
        route->deadline = NO_DEADLINE;
        if (route->is.owner->has_callback)
            route->expiry_due = true;
        else
            route_delete(route);
    }
    run_library();
    model.simultaneous = false;
    audit_step();
}

void pass_time(ULONG duration)
{
    const uint64_t target = clock_now() + duration;

    for (uint32_t jumps = 0; jumps < MOST_JUMPS; jumps++) {
        const uint64_t deadline = next_deadline(0);

        if (deadline > clock_now()) {
            jump_to(deadline <= target ? deadline - 1 : target);
            run_library();
            if (deadline > target)
                return;
            audit_what_is_due(deadline);
        }
        fire_timers(clear_of(deadline));
        if (clock_now() >= target)
            return;
    }
}

void step_pass_time(void)
{
    pass_time(one_in(3) ? 0 : any_duration());
}

DWORD on_expiry(const struct entity *recipient, HANDLE handle, const RTM_ROUTE_INFO *stored)
{
    struct route *route = (struct route *)object_with(ROUTE, handle);
    const bool handled = one_in(2);

    if (!route || !route->expiry_due || route->is.owner != recipient)
        fail("%s hears that %s expired, and the model differs", name_of(recipient), name_of(route));
    SAY("expiry callback for %s, returning %s", route->is.name, handled ? "0" : "NOT_SUPPORTED");
    route->expiry_due = false;
    route->is.references++;
    check_route_info(stored, route);
    audit_route(route);

    const uint32_t choice = below(4);

    if (choice == 0) {
        delete_route(recipient, route);
    } else if (handled) {
        if (choice == 1)
            refresh_route(route, any_duration());
        route->is.references--;
        receive(recipient, &route->is);
    } else {
        if (choice == 1)
            refresh_route(route, any_duration());
        else
            route_delete(route);
        route->is.references--;
    }
    return handled ? NO_ERROR : ERROR_NOT_SUPPORTED;
}
