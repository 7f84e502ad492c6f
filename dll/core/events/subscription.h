/*
 * Change notification.
 *
 * A subscription has a queue of the destinations that changed since it last took or ignored them,
 * oldest first and each once, and a set of those it has marked. Each of the two pins a destination.
 * Marks only filter changes as they happen: marking queues nothing, and unmarking cancels nothing.
 *
 * Room in the queue is reserved for every destination there is, so publishing a change cannot fail
 * and no change is ever lost. Marking, ignoring and asking take constant time.
 */
#ifndef CORE_EVENTS_SUBSCRIPTION_H
#define CORE_EVENTS_SUBSCRIPTION_H

#include "core/base/id_queue.h"
#include "core/table/dest.h"

/* For each type of change, the views in which it happened, or in which it is wanted. */
struct change {
    view_set any;
    view_set best;
    view_set forwarding;
};

struct subscription_request {
    view_set filter;
    struct change wanted;
    bool only_marked;
    uintptr_t context;
};

struct subscription {
    struct slot slot;
    bool ending;
    /* These two tell of the time since its latest callback began. */
    bool caught_up;
    uint64_t records_taken;
    object_id owner;
    uint32_t delay_ms;
    struct subscription_request request;
    struct id_queue pending;
    struct id_set marks;
    struct timer callback; /* not idle while a callback is scheduled and has not begun */
};

/* The table must have room for another. May step out, with STATUS_AGAIN. */
enum status subscription_create(struct table *table, const struct entity *owner,
                                const struct subscription_request *request,
                                struct subscription **created);
/* Both step out. The first waits for a callback that runs on another thread. */
void subscription_end(struct table *table, struct subscription *subscription);
void subscriptions_end_all(struct table *table, const struct entity *owner);

bool subscription_is_marked(const struct subscription *subscription, const struct dest *dest);
enum status subscription_mark(struct subscription *subscription, struct dest *dest);
void subscription_unmark(struct table *table, struct subscription *subscription, struct dest *dest);

bool subscription_is_pending(const struct subscription *subscription, const struct dest *dest);
/* Takes the oldest pending destinations, and gives how many. Their pins pass to the caller. */
uint32_t subscription_take(struct subscription *subscription, struct dest **dests, uint32_t room);
void subscription_ignore(struct table *table, struct subscription *subscription, struct dest *dest);

/* Makes room for a new destination in every queue. False if memory ran out. */
bool subscriptions_reserve(struct table *table, const struct dest *dest);
void subscriptions_publish(struct table *table, struct dest *dest, struct change change);

#endif
