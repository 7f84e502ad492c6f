/*
 * The checks that RTMv2's exports share. Those that give an object give NULL once the call has
 * failed.
 */
#ifndef RTM_V2_CHECKS_H
#define RTM_V2_CHECKS_H

#include "core/access/cursor.h"
#include "core/events/subscription.h"
#include "rtm/call/dest_info.h"
#include "rtm/v2/arguments.h"

/* The rest of a cause that begins with the name of a handle which is no such object. */
#define FAULT(call, kind, handle) debug_handle_fault((call)->table, kind, (object_handle)(handle))
#define SHOWN(call, handle) debug_handle_phrase((call)->table, (object_handle)(handle))

static inline struct dest *call_dest(struct call *call, RTM_DEST_HANDLE DestHandle)
{
    return call_object(call, KIND_DEST, NAMED(DestHandle));
}

static inline struct route *call_own_route(struct call *call, RTM_ROUTE_HANDLE RouteHandle)
{
    struct route *route = call_object(call, KIND_ROUTE, NAMED(RouteHandle));

    if (call_ok(call))
        call_check_owner(call, NAMED(RouteHandle), route->owner, STATUS_NOT_OWNER);
    return route;
}

static inline struct hop *call_own_hop(struct call *call, RTM_NEXTHOP_HANDLE NextHopHandle)
{
    struct hop *hop = call_object(call, KIND_HOP, NAMED(NextHopHandle));

    if (call_ok(call))
        call_check_owner(call, NAMED(NextHopHandle), hop->owner, STATUS_NOT_OWNER);
    return hop;
}

static inline void call_check_live_route(struct call *call, const char *name,
                                         const struct route *route, enum status otherwise)
{
    CALL_CHECK(call, route->state == ROUTE_LIVE, otherwise,
               "%s %s was already deleted, or has expired", name, SHOWN(call, route_handle(route)));
}

static inline void call_check_live_hop(struct call *call, const char *name, const struct hop *hop,
                                       enum status otherwise)
{
    CALL_CHECK(call, hop->live, otherwise, "%s %s was already deleted", name,
               SHOWN(call, slot_handle(&hop->slot)));
}

/* Subscriptions, lists and cursors are private: to anyone but their maker the handle is bad. */

static inline struct subscription *call_subscription(struct call *call,
                                                     RTM_NOTIFY_HANDLE NotifyHandle)
{
    struct subscription *subscription = call_object(call, KIND_SUBSCRIPTION, NAMED(NotifyHandle));

    if (call_ok(call))
        call_check_owner(call, NAMED(NotifyHandle), subscription->owner, STATUS_BAD_HANDLE);
    return subscription;
}

static inline struct route_list *call_list(struct call *call, RTM_ROUTE_LIST_HANDLE RouteListHandle)
{
    struct route_list *list = call_object(call, KIND_ROUTE_LIST, NAMED(RouteListHandle));

    if (call_ok(call))
        call_check_owner(call, NAMED(RouteListHandle), list->owner, STATUS_BAD_HANDLE);
    CALL_CHECK(call, !list->ending, STATUS_BAD_HANDLE,
               "RouteListHandle is being deleted by another call");
    return list;
}

static inline struct route_list *call_optional_list(struct call *call, RTM_ROUTE_LIST_HANDLE handle)
{
    return handle ? call_list(call, handle) : NULL;
}

#define UNKNOWN_VIEW \
    "TargetViews %s has a view that does not exist: there are UCAST (1) and MCAST (2)"

static inline void call_check_views(struct call *call, RTM_VIEW_SET views)
{
    CALL_CHECK(call, views_are_known(views), STATUS_UNKNOWN_VIEW, UNKNOWN_VIEW,
               debug_views_phrase(views));
}

static inline uint32_t call_batch_capacity(struct call *call, const char *count_name,
                                           const UINT *count, const char *name, const void *items)
{
    call_require(call, count_name, count);
    call_require(call, name, items);
    CALL_CHECK(call, *count >= 1 && *count <= MAX_BATCH, STATUS_BAD_VALUE,
               "*%s is %u: before each call, set it to the array's capacity, from 1 to "
               "MaxHandlesInEnum (%d)",
               count_name, *count, MAX_BATCH);
    return call_ok(call) ? *count : 0;
}

/* For calls that fill a batch: whatever fails, the count is then 0. */
static inline DWORD call_end_batch(const struct call *call, UINT *count, uint32_t delivered)
{
    if (count)
        *count = delivered;
    return call_end(call);
}

/* Checks an address of the table's family, and gives its length. */
uint32_t call_address(struct call *call, const char *name, const RTM_NET_ADDRESS *address);
/* The same as a prefix, masked to its length. */
void call_prefix(struct call *call, const char *name, const RTM_NET_ADDRESS *address,
                 struct trie_prefix *prefix);
/* An address of either family, unmasked, with whatever lay past its size cleared. */
void call_hop_address(struct call *call, const char *name, const RTM_NET_ADDRESS *address,
                      struct address_record *record);

#endif
