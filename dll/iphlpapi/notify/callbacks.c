/*
 * The notifications that call back. Changes wait in one queue, from which one thread makes the
 * calls. That is not the watch's thread, so a callback that blocks holds up only other callbacks.
 *
 * Once the queue is full, a subscription's further changes go to its backlog, which has only the
 * net change of each key. So a slow callback still ends up with the table, in bounded memory.
 */
#include <string.h>

#include "iphlpapi/ask/ask.h"
#include "iphlpapi/ask/convert.h"
#include "lib/debug/channel.h"
#include "watch.h"

enum {
    MOST_WAITING = 1 << 16
};

union callback {
    PIPFORWARD_CHANGE_CALLBACK route;
    PIPINTERFACE_CHANGE_CALLBACK interface;
    PUNICAST_IPADDRESS_CHANGE_CALLBACK address;
};

union row {
    MIB_IPFORWARD_ROW2 route;
    MIB_IPINTERFACE_ROW interface;
    MIB_UNICASTIPADDRESS_ROW address;
};

struct subscription {
    struct listener listener; /* first, so that the two have one address */
    struct subscription *next;
    uintptr_t handle; /* a serial number, so that a stale one is never another's */
    union callback callback;
    void *context;
    os_thread_id user;       /* the thread that is making it or is in its callback; or 0 */
    bool is_abandoned;       /* that thread has cancelled it, and must free it */
    struct item_set backlog; /* of `struct news`, all newer than its notices in the queue */
};

struct news {
    union {
        struct helper_route route;
        struct helper_interface interface;
        struct helper_address address;
    } item; /* far smaller than a `union helper_item` */
    enum helper_change type;
};

struct notice {
    struct notice *next;
    struct subscription *subscription;
    struct news news;
};

static struct {
    struct os_lock lock;
    struct os_condition changed;
    struct subscription *subscriptions;
    uintptr_t last_handle;
    bool has_thread;
    struct notice *first;
    struct notice **end;
    uint32_t waiting;
} queue = {.end = &queue.first};

/* The subscriber has yet to hear of a key's earlier news, so the two become one. */
static void add_to_backlog(struct item_set *backlog, const struct news *news)
{
    struct news *earlier = item_set_find(backlog, news);
    const bool was_whole = !backlog->rows.incomplete;

    if (!earlier) {
        item_set_add(backlog, news);
    } else if (earlier->type == HELPER_ADDED && news->type == HELPER_DELETED) {
        item_set_remove(backlog, earlier);
    } else {
        earlier->item = news->item;
        if (earlier->type != HELPER_ADDED)
            earlier->type = news->type == HELPER_DELETED ? HELPER_DELETED : HELPER_ALTERED;
    }
    if (was_whole && backlog->rows.incomplete)
        debug_log(LOG_CLASS_ERR, "iphlpapi", "out of memory, so a callback misses changes");
}

static void hear(struct listener *listener, const struct change *change)
{
    struct subscription *subscription = (struct subscription *)listener;
    struct news news = {.type = change->type};

    memcpy(&news.item, change->item, helper_item_size(change->kind));
    os_lock_acquire(&queue.lock);

    const bool fits = queue.waiting < MOST_WAITING && subscription->backlog.rows.count == 0;
    struct notice *notice = fits ? os_alloc(sizeof *notice) : NULL;

    if (notice) {
        *notice = (struct notice){.subscription = subscription, .news = news};
        *queue.end = notice;
        queue.end = &notice->next;
        queue.waiting++;
    } else {
        add_to_backlog(&subscription->backlog, &news);
    }
    os_condition_wake_all(&queue.changed);
    os_lock_release(&queue.lock);
}

static struct notice *unqueue(struct notice **link)
{
    struct notice *notice = *link;

    *link = notice->next;
    if (!*link)
        queue.end = link;
    queue.waiting--;
    return notice;
}

/* With no item, the row is NULL. */
static void call(const struct subscription *subscription, const void *item,
                 MIB_NOTIFICATION_TYPE type)
{
    union row row;

    if (item)
        learn_luid(subscription->listener.kind, item);
    if (subscription->listener.kind == HELPER_ROUTE) {
        if (item)
            route_to_row(item, &row);
        subscription->callback.route(subscription->context, item ? &row.route : NULL, type);
    } else if (subscription->listener.kind == HELPER_INTERFACE) {
        if (item)
            interface_to_row(item, &row);
        subscription->callback.interface(subscription->context, item ? &row.interface : NULL, type);
    } else {
        if (item)
            address_to_row(item, &row);
        subscription->callback.address(subscription->context, item ? &row.address : NULL, type);
    }
}

static void end_use(struct subscription *subscription)
{
    subscription->user = 0;
    if (subscription->is_abandoned)
        os_free(subscription);
    os_condition_wake_all(&queue.changed);
}

/* Takes the next news, and gives the subscription that it is for. NULL if none can be called. */
static struct subscription *take_news(struct news *news)
{
    struct subscription *subscription = queue.first ? queue.first->subscription : NULL;

    if (subscription) {
        if (subscription->user)
            return NULL;
        *news = queue.first->news;
        os_free(unqueue(&queue.first));
        return subscription;
    }
    for (subscription = queue.subscriptions; subscription; subscription = subscription->next) {
        struct item_set *backlog = &subscription->backlog;

        if (subscription->user || backlog->rows.count == 0)
            continue;

        struct news *last = rows_at(&backlog->rows, backlog->rows.count - 1);

        *news = *last;
        item_set_remove(backlog, last);
        if (backlog->rows.count == 0)
            item_set_free(backlog);
        break;
    }
    return subscription;
}

static void make_calls(struct os_thread_task *task)
{
    static const MIB_NOTIFICATION_TYPE types[] = {[HELPER_ADDED] = MibAddInstance,
                                                  [HELPER_ALTERED] = MibParameterNotification,
                                                  [HELPER_DELETED] = MibDeleteInstance};

    (void)task;
    os_lock_acquire(&queue.lock);
    while (queue.subscriptions) {
        struct news news;
        struct subscription *subscription = take_news(&news);

        if (!subscription) {
            os_condition_wait(&queue.changed, &queue.lock, OS_FOREVER);
            continue;
        }
        subscription->user = os_thread_self();
        os_lock_release(&queue.lock);
        call(subscription, &news.item, types[news.type]);
        os_lock_acquire(&queue.lock);
        end_use(subscription);
    }
    queue.has_thread = false;
    os_lock_release(&queue.lock);
}

/* False if the thread cannot be started. It is listed all the same. */
static bool enlist(struct subscription *subscription)
{
    static struct os_thread_task task = {make_calls};

    os_lock_acquire(&queue.lock);
    subscription->handle = ++queue.last_handle;
    subscription->next = queue.subscriptions;
    queue.subscriptions = subscription;

    const bool had_thread = queue.has_thread;

    queue.has_thread = true;
    os_lock_release(&queue.lock);
    if (had_thread || os_thread_start(&task))
        return true;
    os_lock_acquire(&queue.lock);
    queue.has_thread = false;
    os_lock_release(&queue.lock);
    return false;
}

static struct subscription *delist(uintptr_t handle)
{
    struct subscription **link = &queue.subscriptions;

    os_lock_acquire(&queue.lock);
    while (*link && (*link)->handle != handle)
        link = &(*link)->next;

    struct subscription *subscription = *link;

    if (subscription)
        *link = subscription->next;
    os_lock_release(&queue.lock);
    return subscription;
}

static bool cancel(uintptr_t handle)
{
    struct subscription *subscription = delist(handle);

    if (!subscription)
        return false;
    watch_remove(&subscription->listener);
    os_lock_acquire(&queue.lock);
    for (struct notice **link = &queue.first; *link;) {
        if ((*link)->subscription == subscription)
            os_free(unqueue(link));
        else
            link = &(*link)->next;
    }
    item_set_free(&subscription->backlog);
    os_condition_wake_all(&queue.changed);
    if (subscription->user == os_thread_self()) {
        subscription->is_abandoned = true;
    } else {
        while (subscription->user)
            os_condition_wait(&queue.changed, &queue.lock, OS_FOREVER);
        os_free(subscription);
    }
    os_lock_release(&queue.lock);
    return true;
}

static DWORD subscribe(const char *name, enum helper_kind kind, ADDRESS_FAMILY family,
                       union callback callback, void *context, bool initial, HANDLE *handle)
{
    if (handle)
        *handle = NULL;
    if (!handle || !callback.route)
        return refuse(name, "the callback, or the place for the handle, is NULL");
    if (check_family(name, family) != NO_ERROR)
        return ERROR_INVALID_PARAMETER;

    struct subscription *subscription = os_alloc(sizeof *subscription);

    if (!subscription)
        return ERROR_NOT_ENOUGH_MEMORY;
    *subscription = (struct subscription){
        .listener = {.kind = kind, .family = family_from_socket(family), .hear = hear},
        .callback = callback,
        .context = context,
        .user = os_thread_self(),
        .backlog = item_set_of(kind, sizeof(struct news)),
    };

    DWORD error = watch_add(&subscription->listener);

    if (error != NO_ERROR) {
        os_free(subscription);
        return error;
    }
    learn_all_luids(); /* a link that has gone can no longer be asked about */
    if (enlist(subscription)) {
        *handle = (HANDLE)subscription->handle;
        if (initial)
            call(subscription, NULL, MibInitialNotification);
    } else {
        cancel(subscription->handle);
        error = ERROR_NOT_ENOUGH_MEMORY;
    }
    os_lock_acquire(&queue.lock);
    end_use(subscription);
    os_lock_release(&queue.lock);
    return error;
}

DWORD WINAPI NotifyRouteChange2(ADDRESS_FAMILY family, PIPFORWARD_CHANGE_CALLBACK callback,
                                void *context, BOOLEAN initial, HANDLE *handle)
{
    return subscribe(__func__, HELPER_ROUTE, family, (union callback){.route = callback}, context,
                     initial, handle);
}

DWORD WINAPI NotifyIpInterfaceChange(ADDRESS_FAMILY family, PIPINTERFACE_CHANGE_CALLBACK callback,
                                     void *context, BOOLEAN initial, HANDLE *handle)
{
    return subscribe(__func__, HELPER_INTERFACE, family, (union callback){.interface = callback},
                     context, initial, handle);
}

DWORD WINAPI NotifyUnicastIpAddressChange(ADDRESS_FAMILY family,
                                          PUNICAST_IPADDRESS_CHANGE_CALLBACK callback,
                                          void *context, BOOLEAN initial, HANDLE *handle)
{
    return subscribe(__func__, HELPER_ADDRESS, family, (union callback){.address = callback},
                     context, initial, handle);
}

DWORD WINAPI CancelMibChangeNotify2(HANDLE handle)
{
    /* At exit our threads are dead, perhaps with a lock held, and no callback can come. */
    if (handle && (os_process_is_exiting() || cancel((uintptr_t)handle)))
        return NO_ERROR;
    return refuse(__func__, "the handle is not that of a notification");
}
