#include "core/table/observer.h"

/* The one after `observer`, or the first if that is NULL. */
static struct observer *next_observer(const struct table *table, const struct observer *observer)
{
    ASSERT_LOCKED(table);

    struct link *link = observer ? observer->link.next : table->observers.next;

    return link == &table->observers ? NULL : CONTAINER_OF(link, struct observer, link);
}

void observer_attach(struct table *table, struct observer *observer,
                     const struct observer_calls *calls)
{
    ASSERT_LOCKED(table);
    observer->calls = calls;
    table->route_observers += calls->before != NULL;
    list_append(&table->observers, &observer->link);
}

void observer_detach(struct table *table, struct observer *observer)
{
    ASSERT_LOCKED(table);
    table->route_observers -= link_is_listed(&observer->link) && observer->calls->before;
    list_remove(&observer->link);
}

struct observer *observer_find(const struct table *table, const struct observer_calls *calls)
{
    struct observer *observer = next_observer(table, NULL);

    while (observer && observer->calls != calls)
        observer = next_observer(table, observer);
    return observer;
}

NOINLINE void observers_tell_before(struct table *table, struct dest *dest)
{
    for (struct observer *each = NULL; (each = next_observer(table, each)) != NULL;) {
        if (each->calls->before)
            each->calls->before(each, table, dest);
    }
}

NOINLINE void observers_tell_after(struct table *table, struct dest *dest, struct route *changed)
{
    for (struct observer *each = NULL; (each = next_observer(table, each)) != NULL;) {
        if (each->calls->after)
            each->calls->after(each, table, dest, changed);
    }
}

void observe_hop(struct table *table, struct hop *hop)
{
    for (struct observer *each = NULL; (each = next_observer(table, each)) != NULL;) {
        if (each->calls->hop_changed)
            each->calls->hop_changed(each, table, hop);
    }
}

bool observe_wait(struct table *table, const struct client_lock *lock)
{
    for (struct observer *each = NULL; (each = next_observer(table, each)) != NULL;) {
        if (each->calls->waiting && each->calls->waiting(each, table, lock))
            return true;
    }
    return false;
}

void observe_close(struct table *table)
{
    for (struct observer *each = NULL; (each = next_observer(table, each)) != NULL;) {
        if (each->calls->table_closed)
            each->calls->table_closed(each, table);
    }
}

void observers_dismiss(struct table *table)
{
    for (struct observer *each; (each = next_observer(table, NULL)) != NULL;) {
        observer_detach(table, each);
        if (each->calls->table_ended)
            each->calls->table_ended(each, table);
    }
}
