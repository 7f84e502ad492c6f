/*
 * Reading the table back through `self`. Each helper gives back the references that it took.
 *
 * In a documented test they allow whatever the documentation allows: items that arrive with
 * ERROR_NO_MORE_ITEMS, and changes that come late or in any order.
 */
#ifndef HARNESS_OBSERVE_H
#define HARNESS_OBSERVE_H

#include "harness/fixture.h"

/* RTM_DEST_INFO's ViewInfo, whose type has no name. */
struct view {
    RTM_VIEW_ID id;
    UINT route_count;
    RTM_ROUTE_HANDLE route;
    RTM_ENTITY_HANDLE owner;
    DWORD flags;
    RTM_ROUTE_HANDLE held;
};

/* Room for one record of both views, and for a batch of them; both with some to spare. */
union dest_buffer {
    RTM_DEST_INFO info;
    UCHAR bytes[2 * sizeof(RTM_DEST_INFO)];
};
union dest_batch {
    RTM_DEST_INFO first;
    UCHAR bytes[MAX_BATCH * sizeof(union dest_buffer)];
};

struct view view_in(const RTM_DEST_INFO *record, size_t index);
RTM_DEST_INFO *record_in(union dest_batch *batch, size_t index, size_t view_count);

/* Copies, whose handles carry no reference. */
struct view view_of(RTM_DEST_HANDLE dest, ULONG protocol, RTM_VIEW_SET view);
RTM_ROUTE_INFO read_route(RTM_ROUTE_HANDLE route);
RTM_NEXTHOP_INFO read_hop(RTM_NEXTHOP_HANDLE hop);

/* These give 0 for no route. */
ULONG metric_of(RTM_ROUTE_HANDLE route);
ULONG best_metric(RTM_DEST_HANDLE dest, ULONG protocol, RTM_VIEW_SET view);
ULONG held_metric(RTM_DEST_HANDLE dest, RTM_VIEW_SET view);

ULONG protocol_of(RTM_ENTITY_HANDLE entity);
RTM_VIEW_SET best_in(RTM_ROUTE_HANDLE route);
bool is_deleted(RTM_ROUTE_HANDLE route);
struct text interfaces_of(RTM_ROUTE_HANDLE route);

/* The prefix found, or "none". */
struct text exact_match(const char *prefix, RTM_VIEW_SET views);
struct text longest_match(const char *prefix, RTM_VIEW_SET views);
struct text less_specific(RTM_DEST_HANDLE dest, RTM_VIEW_SET views);

/* Up to `limit` more items of an enumeration: prefixes, metrics or interfaces. */
#define TO_THE_END 1000U
struct text next_dests(RTM_ENUM_HANDLE cursor, unsigned limit);
struct text next_routes(RTM_ENUM_HANDLE cursor, unsigned limit);
struct text next_hops(RTM_ENUM_HANDLE cursor, unsigned limit);
struct text next_members(RTM_ENUM_HANDLE cursor, unsigned limit);

/* A whole enumeration. */
struct text list_dests(RTM_VIEW_SET views, RTM_ENUM_FLAGS flags, const char *start);
struct text list_routes(RTM_DEST_HANDLE dest, RTM_VIEW_SET views, RTM_ENUM_FLAGS flags,
                        const char *start);
struct text list_hops(RTM_ENUM_FLAGS flags, const char *start);
struct text list_members(RTM_ROUTE_LIST_HANDLE list);
struct text all_routes(void);

/* Drains the subscription, and expects these prefixes: in this order, if the test is inferred. */
#define EXPECT_CHANGES(notify, wanted) expect_changes(PLACE("changes of " #notify), notify, wanted)
void expect_changes(struct place place, RTM_NOTIFY_HANDLE notify, const char *wanted);
struct text next_changes(RTM_NOTIFY_HANDLE notify, unsigned limit);
/* Takes the one pending change of a subscription to one view. */
struct view take_changed_view(RTM_NOTIFY_HANDLE notify);
bool is_pending(RTM_NOTIFY_HANDLE notify, RTM_DEST_HANDLE dest);
bool is_marked(RTM_NOTIFY_HANDLE notify, RTM_DEST_HANDLE dest);

/* For inferred tests only. Counting releases every reference for a moment, so the object must be
 * one that outlives them. */
unsigned count_references(HANDLE object);
bool exists(HANDLE object);
void release(HANDLE object);

#endif
