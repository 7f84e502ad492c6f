/*
 * Route lists: an entity's private groupings of its live routes, in order of insertion. A cursor on
 * a list is a bookmark among the members, so it keeps its place whatever is removed.
 */
#ifndef CORE_TABLE_ROUTE_LIST_H
#define CORE_TABLE_ROUTE_LIST_H

#include "core/table/route.h"

struct route_list {
    struct slot slot;
    bool ending; /* it is being deleted */
    object_id owner;
    struct link in_owner;
    struct link entries;
};

/* A member, or without a route a bookmark. */
struct list_entry {
    struct link link;
    object_id list;
    object_id route;
};

/* NULL if memory ran out. */
struct route_list *route_list_create(struct table *table, struct entity *owner);
/* Both step out. */
void route_list_delete(struct table *table, struct route_list *list);
void route_lists_delete_all(struct table *table, struct entity *owner);

/* Makes room for the route to join a list. False if memory ran out. */
bool route_list_reserve(struct table *table, struct route *route);
/* With NULL it just leaves its list, which needs no room. */
void route_list_move(struct table *table, struct route_list *list, struct route *route);

void route_list_place_bookmark(struct route_list *list, struct list_entry *bookmark);
/* Moves the bookmark past the next route, and gives that; NULL at the end, or if the list is gone.
 */
struct route *route_list_advance(struct list_entry *bookmark);

#endif
