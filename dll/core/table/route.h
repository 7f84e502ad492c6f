/*
 * Routes: what one holds, and how it is stored.
 *
 * The usual route is the 32 bytes of struct route. A destination's first route lies inside the
 * destination, and has its id with the twin bit set; that place is used once only, so that its
 * handle needs no generation of its own. Further routes come from a slab. What few routes have is
 * kept in parts that are made when first needed and stay until the route is freed.
 *
 * A route pins its destination, owner and hops until it is freed.
 */
#ifndef CORE_TABLE_ROUTE_H
#define CORE_TABLE_ROUTE_H

#include "core/base/wheel.h"
#include "core/table/entity.h"
#include "core/table/records.h"
#include "core/table/views.h"

struct dest;

enum route_state {
    ROUTE_DELETED,
    ROUTE_LIVE,
    ROUTE_HELD, /* deleted, but kept by its destination's hold-down */
};

struct route {
    uint32_t refs;
    object_id owner;
    object_id next; /* the destination's next live route */
    uint32_t preference;
    uint32_t metric;
    object_id first_hop;
    object_id extra;
    uint16_t flags;
    uint8_t flags1;
    uint8_t views : VIEW_COUNT;
    uint8_t state : 2; /* enum route_state */
    bool inside_dest : 1;
    bool neighbour_is_first_hop : 1;
};

struct further_route {
    struct slot slot;
    uint16_t view_counts; /* see dest_routes.c */
    object_id dest;
    object_id index_entry;
    struct route route;
};

struct route_extra {
    struct slot slot;
    struct timer expiry;
    uintptr_t client_data;
    object_id neighbour;
    object_id more_hops;
    object_id exposed;
    object_id list_member;
};

/* The record that a client gets a pointer to. Only the owner's exclusive lock lets it differ. */
struct exposed_route {
    struct slot slot;
    uint32_t pins; /* on the route: whatever pins one also needs this record */
    struct route_record record;
};

/* All that a client can set in a route, with its handles resolved. */
struct route_value {
    uint32_t preference;
    uint32_t metric;
    view_set views;
    uint16_t flags;
    uint8_t flags1;
    uintptr_t client_data;
    object_id neighbour;
    uint32_t hop_count;
    object_id hops[ROUTE_MAX_HOPS];
};

struct route *route_at(object_id id);
struct route *route_resolve(const struct table *table, object_handle handle);
object_id route_id(const struct route *route);
object_handle route_handle(const struct route *route);
struct dest *route_dest(const struct route *route);

/* An empty route, not yet live. A destination that was just made gives its inner place. */
struct route *route_create(struct table *table, struct dest *dest, bool dest_is_new,
                           struct entity *owner);
/* Frees the route if nothing keeps it. */
void route_collect(struct table *table, struct route *route);

/* Each gives the part if the route has it, else NULL. */
struct route_extra *route_extra(const struct route *route);
struct exposed_route *route_exposed(const struct route *route);
/* Each makes the part if need be; NULL if memory ran out. */
struct route_extra *route_make_extra(struct table *table, struct route *route);
struct exposed_route *route_make_exposed(struct table *table, struct route *route);

void route_load(const struct route *route, struct route_value *value);
object_id route_neighbour(const struct route *route);
/* Makes the parts that this value needs, or with NULL that any value does. False without memory. */
bool route_reserve(struct table *table, struct route *route, const struct route_value *value);
/* Stores a reserved value. Its rank among the destination's routes is the caller's business. */
void route_store(struct table *table, struct route *route, const struct route_value *value);

/* Describes the route, without taking references. */
void route_write_record(const struct route *route, struct route_record *record);
/* Brings the exposed record, if there is one, back to what is stored. */
void route_refresh_exposed(const struct route *route);

/* Lower is better. */
static inline uint64_t route_cost(const struct route *route)
{
    return (uint64_t)route->preference << 32 | route->metric;
}

static inline bool route_is_in(const struct route *route, view_set filter)
{
    return ((route->views | (view_set)VIEWS_ANY) & filter) != 0;
}

#endif
