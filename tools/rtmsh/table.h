/*
 * rtmsh's place in the routing tables. It registers with each family's table once as an observer,
 * which reads and watches, and once more for each protocol that adds routes there.
 */
#ifndef RTMSH_TABLE_H
#define RTMSH_TABLE_H

#include <winsock2.h>

#include <rtmv2.h>

#include "lib/net/net_address.h"
#include "lib/net/route.h"

enum {
    MAX_PROTOCOLS = 256,
    MAX_BATCH = 64,
};

/* RTM_ROUTE_INFO itself has room for one next hop. */
union route_info {
    RTM_ROUTE_INFO info;
    uint8_t room[sizeof(RTM_ROUTE_INFO) + MAX_NEXTHOPS * sizeof(RTM_NEXTHOP_HANDLE)];
};

static inline RTM_NEXTHOP_HANDLE *hops_of(union route_info *route)
{
    return (RTM_NEXTHOP_HANDLE *)&route->room[offsetof(RTM_ROUTE_INFO, NextHopsList.NextHops)];
}

struct protocol {
    struct protocol_name name;
    RTM_ENTITY_HANDLE entity[FAMILY_COUNT]; /* NULL until first needed */
};

struct table {
    RTM_ENTITY_HANDLE observer[FAMILY_COUNT];
    UINT batch_size;
    size_t protocol_count;
    struct protocol protocols[MAX_PROTOCOLS];
};

/* A route as it was read from the table. */
struct table_entry {
    struct route route;
    RTM_ROUTE_HANDLE handle;
    bool is_held;
    bool is_imported; /* it is shown with the protocol "imported", and cannot be changed */
};

/* The first member of whatever a walk reports to. Returning false ends the walk with a problem. */
struct route_visitor {
    bool (*visit)(struct route_visitor *visitor, const struct table_entry *entry,
                  struct problem *problem);
};

/* --- table.c: registration, and what reading and writing share --- */

bool table_open(struct table *table, RTM_EVENT_CALLBACK observer_callback, struct problem *problem);
void table_close(struct table *table);

/* Deregisters all but the first `count` protocols, which deletes their routes. */
void table_forget_protocols(struct table *table, size_t count);

/* The registration that owns `route`, made now if need be. */
bool table_owner(struct table *table, const struct route *route, RTM_ENTITY_HANDLE *owner,
                 struct problem *problem);

/* Fills in the protocol of an entry that `owner` added, and whether it is imported. */
bool table_read_owner(const struct table *table, RTM_ENTITY_HANDLE owner, struct table_entry *entry,
                      struct problem *problem);

/*
 * `show` prints `metric 0` only if it was typed. The table cannot tell that from no metric, so a
 * route's private pointer records which attributes were given as zero.
 */
void note_given_zeros(RTM_ROUTE_INFO *info, const struct route *route);
uint32_t given_zeros(const RTM_ROUTE_INFO *info);

/* --- table_read.c --- */

bool table_read_route(const struct table *table, enum family family, RTM_ROUTE_HANDLE handle,
                      struct table_entry *entry, struct problem *problem);

/* Release the destination with RtmReleaseDestInfo. */
DWORD table_find_destination(const struct table *table, const struct prefix *prefix,
                             RTM_VIEW_SET views, RTM_DEST_INFO *destination);

enum route_kind {
    ROUTES_LIVE,
    ROUTES_HELD,
};

/* Visits the routes to `range` and to all inside it, in address order, best first. */
bool table_walk_range(const struct table *table, const struct prefix *range, enum route_kind kind,
                      struct route_visitor *visitor, struct problem *problem);

/* Visits the live routes to exactly this prefix, best first. */
bool table_walk_prefix(const struct table *table, const struct prefix *prefix,
                       struct route_visitor *visitor, struct problem *problem);

/* Visits the best route of up to `most` destinations that cover `target`, longest first. */
bool table_walk_matches(const struct table *table, const struct prefix *target, size_t most,
                        struct route_visitor *visitor, struct problem *problem);

/* --- table_write.c --- */

/*
 * How a route compares with those in the table. Two routes are twins if they have the same prefix,
 * protocol and paths.
 */
enum comparison {
    ROUTE_IS_NEW,
    ROUTE_IS_DUPLICATE, /* a twin has the same metric and preference */
    ROUTE_HAS_TWIN,     /* with another metric or preference */
};

/* Adds the route, in place of its best twin if it has one, which is then copied to `replaced`. */
bool table_set(struct table *table, const struct route *route, enum comparison *comparison,
               struct table_entry *replaced, struct problem *problem);

/*
 * Adds the route beside any twins. A duplicate is not added, and `*handle` is then NULL. Otherwise
 * the caller passes the handle to table_keep, or to table_undo_insert.
 */
bool table_insert(struct table *table, const struct route *route, enum comparison *comparison,
                  RTM_ROUTE_HANDLE *handle, struct problem *problem);
void table_keep(const struct table *table, enum family family, RTM_ROUTE_HANDLE handle);
bool table_undo_insert(struct table *table, const struct route *route, RTM_ROUTE_HANDLE handle,
                       struct problem *problem);

/* Deletes the routes to the pattern's prefix that match it; it is a problem if none does. */
bool table_delete(struct table *table, const struct route *pattern, struct problem *problem);

bool table_hold(const struct table *table, const struct prefix *prefix, uint32_t milliseconds,
                struct problem *problem);

/* Finds the destination even if it has no route. Release it with RtmReleaseDestInfo. */
bool table_get_destination(const struct table *table, const struct prefix *prefix,
                           RTM_DEST_INFO *destination, struct problem *problem);

#endif
