/*
 * The frame of every export that takes a registration.
 *
 * call_begin locks the caller's table. The export then lists its checks in the order in which they
 * are reported: handles, ownership, values. The first failure sticks and later checks do nothing,
 * so the export asks call_ok once and does its job. call_end unlocks and gives the Windows result.
 *
 * An export that may have to wait puts its checks and job in `do ... while (call_again(&call))`:
 * waiting unlocks the table, after which no handle can be trusted.
 */
#ifndef RTM_CALL_CALL_H
#define RTM_CALL_CALL_H

#include <rtmv2.h>

#include "core/access/cursor.h"
#include "core/events/subscription.h"
#include "rtm/debug/trace.h"

struct call {
    enum status status;
    object_handle registration;
    struct table *table; /* locked; NULL if the registration leads to none */
    struct entity *caller;
};

/* The Windows error for a failure, which also becomes the thread's last error. */
DWORD report_failure(enum status status);

static inline DWORD report(enum status status)
{
    return likely(status == STATUS_OK) ? NO_ERROR : report_failure(status);
}

static inline object_handle from_handle(HANDLE handle)
{
    return (object_handle)handle;
}

static inline HANDLE to_handle(object_handle handle)
{
    return (HANDLE)handle;
}

static inline bool call_ok(const struct call *call)
{
    return likely(call->status == STATUS_OK);
}

static inline void call_fail(struct call *call, enum status status)
{
    if (call_ok(call))
        call->status = status;
}

static inline void call_check(struct call *call, bool holds, enum status otherwise)
{
    if (unlikely(!holds))
        call_fail(call, otherwise);
}

static inline void call_require(struct call *call, const void *pointer)
{
    call_check(call, pointer != NULL, STATUS_NULL_POINTER);
}

/* An array may be NULL only if it is empty. */
static inline void call_require_array(struct call *call, const void *items, UINT count)
{
    call_check(call, items != NULL || count == 0, STATUS_NULL_POINTER);
}

static inline void call_check_owner(struct call *call, object_id owner, enum status otherwise)
{
    if (call_ok(call) && owner != call->caller->slot.id)
        call->status = otherwise;
}

static inline void *call_object(struct call *call, enum object_kind kind, HANDLE handle)
{
    void *object = call_ok(call) ? table_resolve(call->table, kind, from_handle(handle)) : NULL;

    call_check(call, object != NULL, STATUS_BAD_HANDLE);
    return object;
}

static inline void call_find_caller(struct call *call)
{
    call->status = call->table ? STATUS_OK : STATUS_BAD_HANDLE;
    call->caller = call_object(call, KIND_ENTITY, to_handle(call->registration));
    if (call_ok(call) && unlikely(call->caller->state == ENTITY_GONE))
        call->status = STATUS_DELETED_OBJECT;
}

static inline struct call call_begin(RTM_ENTITY_HANDLE registration)
{
    struct call call = {.registration = from_handle(registration)};

    call.table = table_lock_by_entity(call.registration);
    call_find_caller(&call);
    return call;
}

static inline bool call_again(struct call *call)
{
    if (likely(call->status != STATUS_AGAIN))
        return false;
    call_find_caller(call);
    return true;
}

static inline DWORD call_end(const struct call *call)
{
    if (call->table)
        table_unlock(call->table);
    return report(call->status);
}

/* For calls that fill a batch: whatever fails, the count is then 0. */
static inline DWORD call_end_batch(const struct call *call, UINT *count, uint32_t delivered)
{
    if (count)
        *count = delivered;
    return call_end(call);
}

static inline uint32_t call_batch_capacity(struct call *call, const UINT *count, const void *items)
{
    call_require(call, count);
    call_require(call, items);
    if (!call_ok(call))
        return 0;
    call_check(call, *count >= 1 && *count <= MAX_BATCH, STATUS_BAD_COUNT);
    return *count;
}

/* Each of these gives the object, or NULL once the call has failed. */

static inline struct entity *call_entity(struct call *call, RTM_ENTITY_HANDLE handle)
{
    return call_object(call, KIND_ENTITY, handle);
}

static inline struct dest *call_dest(struct call *call, RTM_DEST_HANDLE handle)
{
    return call_object(call, KIND_DEST, handle);
}

static inline struct hop *call_hop(struct call *call, RTM_NEXTHOP_HANDLE handle)
{
    return call_object(call, KIND_HOP, handle);
}

static inline struct route *call_route(struct call *call, RTM_ROUTE_HANDLE handle)
{
    struct route *route = call_ok(call) ? route_resolve(call->table, from_handle(handle)) : NULL;

    call_check(call, route != NULL, STATUS_BAD_HANDLE);
    return route;
}

static inline struct hop *call_own_hop(struct call *call, RTM_NEXTHOP_HANDLE handle)
{
    struct hop *hop = call_hop(call, handle);

    if (call_ok(call))
        call_check_owner(call, hop->owner, STATUS_NOT_OWNER);
    return hop;
}

static inline struct route *call_own_route(struct call *call, RTM_ROUTE_HANDLE handle)
{
    struct route *route = call_route(call, handle);

    if (call_ok(call))
        call_check_owner(call, route->owner, STATUS_NOT_OWNER);
    return route;
}

/* Subscriptions, lists and cursors are private: to anyone but their maker the handle is bad. */

static inline struct subscription *call_subscription(struct call *call, RTM_NOTIFY_HANDLE handle)
{
    struct subscription *subscription = call_object(call, KIND_SUBSCRIPTION, handle);

    if (call_ok(call))
        call_check_owner(call, subscription->owner, STATUS_FOREIGN_HANDLE);
    return subscription;
}

static inline struct route_list *call_list(struct call *call, RTM_ROUTE_LIST_HANDLE handle)
{
    struct route_list *list = call_object(call, KIND_ROUTE_LIST, handle);

    if (call_ok(call))
        call_check_owner(call, list->owner, STATUS_FOREIGN_HANDLE);
    return list;
}

static inline struct route_list *call_optional_list(struct call *call, RTM_ROUTE_LIST_HANDLE handle)
{
    return handle ? call_list(call, handle) : NULL;
}

static inline struct cursor *call_cursor(struct call *call, RTM_ENUM_HANDLE handle)
{
    struct cursor *cursor = call_object(call, KIND_CURSOR, handle);

    if (call_ok(call))
        call_check_owner(call, cursor->owner, STATUS_FOREIGN_HANDLE);
    return cursor;
}

#endif
