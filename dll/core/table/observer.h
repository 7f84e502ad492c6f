/*
 * An observer is how a layer above the table hears of its changes, unmerged and as they happen.
 *
 * It is no entity and takes no subscription, so clients cannot see it. It is called under the
 * table's lock, in the middle of a change. It may read and pin, but must not alter routes or run
 * client code, steps out only where that is allowed below, and has no way to fail. Any of its
 * functions may be NULL.
 */
#ifndef CORE_TABLE_OBSERVER_H
#define CORE_TABLE_OBSERVER_H

#include "core/table/table.h"

struct client_lock;
struct dest;
struct hop;
struct observer;
struct route;

struct observer_calls {
    /* These bracket each add, update and deletion of one route. The second needs the first. */
    void (*before)(struct observer *observer, struct table *table, struct dest *dest);
    void (*after)(struct observer *observer, struct table *table, struct dest *dest,
                  struct route *changed);
    /* The hop was deleted, or its flags or remote destination changed. */
    void (*hop_changed)(struct observer *observer, struct table *table, struct hop *hop);
    /* This thread is about to wait for that lock. May step out instead, and is then true. */
    bool (*waiting)(struct observer *observer, struct table *table, const struct client_lock *lock);
    /* The last client has left. May step out. */
    void (*table_closed)(struct observer *observer, struct table *table);
    /*
     * The table is being cleared, pins and all. The observer is already off its list. This one may
     * step out: nothing can open or clear the table meanwhile.
     */
    void (*table_ended)(struct observer *observer, struct table *table);
};

struct observer {
    struct link link;
    const struct observer_calls *calls;
};

void observer_attach(struct table *table, struct observer *observer,
                     const struct observer_calls *calls);
void observer_detach(struct table *table, struct observer *observer);
/* The table's observer that was attached with these calls, or NULL. */
struct observer *observer_find(const struct table *table, const struct observer_calls *calls);

/* The core's side. */
void observers_tell_before(struct table *table, struct dest *dest);
void observers_tell_after(struct table *table, struct dest *dest, struct route *changed);
void observe_hop(struct table *table, struct hop *hop);
bool observe_wait(struct table *table, const struct client_lock *lock);
void observe_close(struct table *table);
void observers_dismiss(struct table *table);

static inline void observe_before(struct table *table, struct dest *dest)
{
    if (table->route_observers > 0)
        observers_tell_before(table, dest);
}

static inline void observe_after(struct table *table, struct dest *dest, struct route *changed)
{
    if (table->route_observers > 0)
        observers_tell_after(table, dest, changed);
}

#endif
