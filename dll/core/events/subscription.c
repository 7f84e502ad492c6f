#include "core/events/subscription.h"

#include "core/base/callout.h"
#include "core/events/workers.h"

enum {
    /* A callback that finds this many changes is taken to be following a stream of them. */
    STREAM_RECORDS = 4,
};

/* 0 unless RTM_NOTIFY_DELAY_MS is a whole number of at most nine digits. */
static uint32_t configured_delay_ms(void)
{
    char text[10];
    uint32_t delay = 0;

    if (!os_environment("RTM_NOTIFY_DELAY_MS", text, sizeof text))
        return 0;
    for (const char *digit = text; *digit; digit++) {
        if (*digit < '0' || *digit > '9')
            return 0;
        delay = delay * 10 + (uint32_t)(*digit - '0');
    }
    return delay;
}

static void destroy(struct table *table, struct subscription *subscription)
{
    struct id_queue pending = subscription->pending;
    struct id_set marks = subscription->marks;
    uint32_t kept = 0;
    uint32_t position = 0;
    uint32_t steps = 0;

    for (uint32_t i = 0; i < table->subscription_count; i++) {
        if (table->subscriptions[i] != subscription)
            table->subscriptions[kept++] = table->subscriptions[i];
    }
    table->subscription_count = kept;
    timer_cancel(&subscription->callback);
    slab_free(&table->slabs[KIND_SUBSCRIPTION], &subscription->slot);

    /* Nobody else can reach the queue and the marks now, so other threads may have their turns. */
    for (object_id id; (id = id_queue_take(&pending)) != 0; table_pace(table, &steps))
        dest_unpin(table, dest_at(id));
    for (object_id id; (id = id_set_pick(&marks, &position)) != 0; table_pace(table, &steps)) {
        id_set_remove(&marks, id);
        dest_unpin(table, dest_at(id));
    }
    id_queue_clear(&pending);
    id_set_clear(&marks);
}

void subscription_end(struct table *table, struct subscription *subscription)
{
    const object_handle handle = slot_handle(&subscription->slot);
    const uint64_t owner = entity_at(subscription->owner)->serial;

    ASSERT_LOCKED(table);
    subscription->ending = true;
    timer_cancel(&subscription->callback);
    callouts_await(&table->monitor, (struct callout_subject){owner, subscription->slot.id, false});
    /* Its owner may have left meanwhile, and taken it along. */
    if (table_resolve(table, KIND_SUBSCRIPTION, handle))
        destroy(table, subscription);
}

static struct subscription *any_owned_by(const struct table *table, const struct entity *owner)
{
    for (uint32_t i = 0; i < table->subscription_count; i++) {
        if (table->subscriptions[i]->owner == owner->slot.id)
            return table->subscriptions[i];
    }
    return NULL;
}

void subscriptions_end_all(struct table *table, const struct entity *owner)
{
    ASSERT_LOCKED(table);
    for (struct subscription *owned; (owned = any_owned_by(table, owner)) != NULL;)
        destroy(table, owned);
}

bool subscription_is_marked(const struct subscription *subscription, const struct dest *dest)
{
    return id_set_contains(&subscription->marks, dest->slot.id);
}

enum status subscription_mark(struct subscription *subscription, struct dest *dest)
{
    if (subscription_is_marked(subscription, dest))
        return STATUS_OK;
    if (!id_set_add(&subscription->marks, dest->slot.id))
        return STATUS_OUT_OF_MEMORY;
    dest->pins++;
    return STATUS_OK;
}

void subscription_unmark(struct table *table, struct subscription *subscription, struct dest *dest)
{
    ASSERT_LOCKED(table);
    if (!subscription_is_marked(subscription, dest))
        return;
    id_set_remove(&subscription->marks, dest->slot.id);
    dest_unpin(table, dest);
}

bool subscription_is_pending(const struct subscription *subscription, const struct dest *dest)
{
    return id_queue_contains(&subscription->pending, dest->slot.id);
}

uint32_t subscription_take(struct subscription *subscription, struct dest **dests, uint32_t room)
{
    uint32_t count = 0;

    for (object_id oldest; count < room && (oldest = id_queue_take(&subscription->pending)) != 0;
         count++) {
        dests[count] = dest_at(oldest);
        __builtin_prefetch(dests[count]);
        subscription->records_taken++;
    }
    for (uint32_t i = 0; i < count; i++)
        dest_prefetch_routes(dests[i]);
    subscription->caught_up |= id_queue_is_empty(&subscription->pending);
    return count;
}

void subscription_ignore(struct table *table, struct subscription *subscription, struct dest *dest)
{
    ASSERT_LOCKED(table);
    if (!subscription_is_pending(subscription, dest))
        return;
    id_queue_remove(&subscription->pending, dest->slot.id);
    dest_unpin(table, dest);
}

bool subscriptions_reserve(struct table *table, const struct dest *dest)
{
    ASSERT_LOCKED(table);
    for (uint32_t i = 0; i < table->subscription_count; i++) {
        if (!id_queue_reserve(&table->subscriptions[i]->pending, dest->slot.id))
            return false;
    }
    return true;
}

static void schedule_callback(struct table *table, struct subscription *subscription)
{
    struct entity *owner = entity_at(subscription->owner);

    if (subscription->callback.state != TIMER_IDLE || subscription->ending ||
        !owner->listener.callback)
        return;
    if (subscription->delay_ms > 0)
        workers_arm(table, &subscription->callback, subscription->delay_ms);
    else
        workers_post(table, owner, &subscription->callback);
}

static view_set with_any(view_set views)
{
    return views ? views | VIEWS_ANY : 0;
}

static bool is_wanted(const struct subscription *subscription, const struct dest *dest,
                      struct change change)
{
    const struct change *wanted = &subscription->request.wanted;

    if (!(change.any & wanted->any) && !(with_any(change.best) & wanted->best) &&
        !(with_any(change.forwarding) & wanted->forwarding))
        return false;
    return !subscription->request.only_marked || subscription_is_marked(subscription, dest);
}

void subscriptions_publish(struct table *table, struct dest *dest, struct change change)
{
    ASSERT_LOCKED(table);
    for (uint32_t i = 0; i < table->subscription_count; i++) {
        struct subscription *subscription = table->subscriptions[i];

        if (!is_wanted(subscription, dest, change))
            continue;
        if (!subscription_is_pending(subscription, dest)) {
            id_queue_append(&subscription->pending, dest->slot.id);
            dest->pins++;
        }
        schedule_callback(table, subscription);
    }
}

static void post_callback(struct table *table, struct timer *timer)
{
    const struct subscription *subscription = object_at(timer->subject);

    workers_post(table, entity_at(subscription->owner), timer);
}

/* True if the client has caught up with what seems a stream of changes. */
static bool call_back(struct table *table, struct timer *timer)
{
    struct subscription *subscription = object_at(timer->subject);
    const object_handle handle = slot_handle(&subscription->slot);

    subscription->records_taken = 0;
    subscription->caught_up = false;
    event_deliver(table, entity_at(subscription->owner), EVENT_CHANGE, handle,
                  subscription->request.context);
    /* A client that takes a batch each time is called until it has them all. */
    subscription = table_resolve(table, KIND_SUBSCRIPTION, handle);
    if (!subscription || subscription->records_taken == 0)
        return false;
    if (!id_queue_is_empty(&subscription->pending))
        schedule_callback(table, subscription);
    return subscription->caught_up && subscription->records_taken >= STREAM_RECORDS;
}

enum status subscription_create(struct table *table, const struct entity *owner,
                                const struct subscription_request *request,
                                struct subscription **created)
{
    static const struct timer_job job = {TIMER_NOTIFICATION, post_callback, call_back};
    struct slab *slab = &table->slabs[KIND_SUBSCRIPTION];
    const enum status status = owner->listener.callback ? workers_require(table, &job) : STATUS_OK;

    ASSERT_LOCKED(table);
    assert(table->subscription_count < MAX_SUBSCRIPTIONS);
    if (status != STATUS_OK)
        return status;

    struct subscription *subscription = slab_alloc(slab, sizeof *subscription);

    if (!subscription)
        return STATUS_OUT_OF_MEMORY;
    if (!id_queue_reserve_slab(&subscription->pending, &table->slabs[KIND_DEST])) {
        id_queue_clear(&subscription->pending);
        slab_free(slab, &subscription->slot);
        return STATUS_OUT_OF_MEMORY;
    }
    subscription->owner = owner->slot.id;
    subscription->delay_ms = configured_delay_ms();
    subscription->request = *request;
    subscription->callback.subject = subscription->slot.id;
    subscription->callback.purpose = TIMER_NOTIFICATION;
    table->subscriptions[table->subscription_count++] = subscription;
    *created = subscription;
    return STATUS_OK;
}
