/*
 * The frame of every export, of RTMv2, RTMv1 and the group manager alike.
 *
 * An export opens with TRACE_CALL and begins a call, which takes the lock that it needs. It then
 * lists its checks in the order in which they are reported: handles, ownership, values. The first
 * failure sticks, with its cause for the debug channel, and later checks do nothing. So the export
 * asks call_ok once and does its job. Every way out leads through call_end, which unlocks, tells
 * the channel and gives the Windows result.
 *
 * An export that may have to wait puts its checks and its job in `do ... while
 * (call_again(&call))`, because waiting unlocks the table, after which no handle can be trusted.
 */
#ifndef RTM_CALL_CALL_H
#define RTM_CALL_CALL_H

#include "core/access/registration.h"
#include "core/table/lending.h"
#include "core/table/references.h"
#include "rtm/debug/dump.h"
#include "rtm/debug/trace.h"

/* Zeroed, it is a call that has taken no lock. */
struct call {
    enum status status;
    bool is_mgm;             /* the group manager has error codes of its own */
    struct monitor *monitor; /* a layer's own, locked; or NULL */
    struct table *table;     /* locked; or NULL */
    HANDLE registration;     /* RTMv2's; NULL in other calls */
    struct entity *caller;
};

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

/* For an ordinary result or a lack of memory, which need no cause. */
static inline void call_expect(struct call *call, bool holds, enum status otherwise)
{
    if (unlikely(!holds) && call_ok(call))
        call->status = otherwise;
}

/* Evaluates nothing once the call has failed. The rest of its arguments state the cause. */
#define CALL_CHECK(call, holds, otherwise, ...)                                                    \
    (call_ok(call) && unlikely(!(holds)) ? (void)((call)->status = REFUSE(otherwise, __VA_ARGS__)) \
                                         : (void)0)

/* Checks take an argument's name and then its value. */
#define NAMED(argument) #argument, (argument)

static inline void call_require(struct call *call, const char *name, const void *pointer)
{
    CALL_CHECK(call, pointer, STATUS_BAD_VALUE, "%s is NULL", name);
}

/* An array may be NULL only if it is empty. */
static inline void call_require_array(struct call *call, const char *name, const void *items,
                                      const char *count_name, UINT count)
{
    CALL_CHECK(call, items || count == 0, STATUS_BAD_VALUE, "%s is NULL, though %s is %u", name,
               count_name, count);
}

static inline void call_check_owner(struct call *call, const char *name, HANDLE handle,
                                    object_id owner, enum status otherwise)
{
    CALL_CHECK(call, owner == call->caller->slot.id, otherwise, "%s %s", name,
               debug_foreign_handle(call->table, from_handle(handle), owner, call->caller));
}

/* The object of that kind in the call's table, or NULL once the call has failed. */
static inline void *call_object(struct call *call, enum object_kind kind, const char *name,
                                HANDLE handle)
{
    void *object = call_ok(call) ? object_resolve(call->table, kind, from_handle(handle)) : NULL;

    CALL_CHECK(call, object, STATUS_BAD_HANDLE, "%s %s", name,
               debug_handle_fault(call->table, kind, from_handle(handle)));
    return object;
}

/* An entity that is deregistering may still call from its callbacks. */
static inline void call_find_caller(struct call *call)
{
    const object_handle handle = from_handle(call->registration);

    call->caller = likely(call->table) ? slot_resolve(handle) : NULL;
    CALL_CHECK(call, call->caller && call->caller->state != ENTITY_GONE, STATUS_BAD_HANDLE,
               "RtmRegHandle %s", debug_handle_fault(call->table, KIND_ENTITY, handle));
    CALL_CHECK(call, !call->caller->imported, STATUS_BAD_HANDLE,
               "RtmRegHandle is the owner of imported routes, and not a registration");
}

/* Begins a call of RTMv2's. */
static inline struct call call_begin(RTM_ENTITY_HANDLE registration)
{
    struct call call = {.table = table_lock_by_entity(from_handle(registration)),
                        .registration = registration};

    call_find_caller(&call);
    return call;
}

/*
 * For a call that changes nothing but counts of references, and needs no `caller`. `table` is the
 * registration's, and `lender` the thread's there; or both are NULL.
 */
static inline struct call call_begin_beside_lenders(RTM_ENTITY_HANDLE registration,
                                                    struct table *table,
                                                    const struct lender *lender)
{
    const bool is_locked = likely(table && os_lock_acquire_beside_readers(&table->monitor.lock));
    struct call call = {.table = is_locked ? table : NULL, .registration = registration};

    if (unlikely(!is_locked || !lender_serves(lender, from_handle(registration))))
        call_find_caller(&call);
    return call;
}

/* Takes a layer's own lock, which fails only as the process exits. */
static inline void call_lock(struct call *call, struct monitor *monitor, const char *layer,
                             enum status otherwise)
{
    if (call_ok(call) && os_lock_acquire_unless_dead(&monitor->lock))
        call->monitor = monitor;
    CALL_CHECK(call, call->monitor, otherwise,
               "the process is exiting, and killed a thread inside %s", layer);
}

static inline bool call_again(struct call *call)
{
    if (likely(call->status != STATUS_AGAIN))
        return false;
    call->status = STATUS_OK;
    if (call->registration)
        call_find_caller(call);
    return true;
}

/* The Windows error for a failure, which also becomes the thread's last error. */
DWORD call_error(enum status status, bool is_mgm);

/* For an export whose result, of that type, is no error code. */
static inline uintptr_t call_end_with(const struct call *call, const struct debug_type *type,
                                      uintptr_t result)
{
    if (call->table)
        table_unlock(call->table);
    if (call->monitor)
        os_lock_release(&call->monitor->lock);

    const DWORD error = call_ok(call) ? NO_ERROR : call_error(call->status, call->is_mgm);

    if (DEBUG_IS_ON())
        debug_leave(call->status, type, type ? result : error);
    return type ? result : error;
}

static inline DWORD call_end(const struct call *call)
{
    return (DWORD)call_end_with(call, NULL, NO_ERROR);
}

/*
 * Opens and locks the table for the call, and makes a new entity its caller. `source` is the
 * argument that names the table. A duplicate is left to the export to explain.
 */
void call_register(struct call *call, const char *source, const struct table_name *name,
                   const struct registration *request);
/* Once the export has stored the new handle, tells the other entities. Steps out. */
void call_announce(const struct call *call);
/* Ends a deregistration, which called debug_dump_before_departure before it took any lock. */
DWORD call_end_departure(const struct call *call);

#endif
