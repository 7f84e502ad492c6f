/*
 * A record takes over 300 bytes, but a million routes differ in little besides their prefixes. So
 * the rest of a route, its body, is shared with every route that has the same.
 */
#include "route_list.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

struct listed_route {
    struct prefix prefix;
    bool starts_group; /* of the routes to one prefix that came together */
    uint32_t arrival;
    const struct control_route *body;
};

static int order_bodies(const void *first, const void *second)
{
    const struct control_route *a = first;
    const struct control_route *b = second;

    if (a->nexthop_count != b->nexthop_count)
        return a->nexthop_count < b->nexthop_count ? -1 : 1;
    return memcmp(first, second, control_route_size(a));
}

static const struct control_route *shared_body(struct route_list *list, struct control_route route)
{
    route.prefix = (struct prefix){0};

    struct control_route *const *found = tfind(&route, &list->bodies, order_bodies);

    if (!found) {
        void *body =
            memcpy(or_exit(malloc(control_route_size(&route))), &route, control_route_size(&route));

        found = or_exit(tsearch(body, &list->bodies, order_bodies));
    }
    return *found;
}

struct route_list route_list_read(struct query *query)
{
    struct route_list list = {0};
    struct prefix previous = {.family = FAMILY_ANY};

    for (const struct control_record *record; (record = query_next(query)) != NULL;) {
        const uint32_t arrival = (uint32_t)list.count;

        *ARRAY_ADD(&list) = (struct listed_route){
            .prefix = record->route.prefix,
            .starts_group = prefix_order(&previous, &record->route.prefix) != 0,
            .arrival = arrival,
            .body = shared_body(&list, record->route),
        };
        previous = record->route.prefix;
    }
    return list;
}

void route_list_free(struct route_list *list)
{
    tdestroy(list->bodies, free);
    free(list->at);
}

static int order_routes(const void *first, const void *second)
{
    const struct listed_route *a = first;
    const struct listed_route *b = second;
    const int order = prefix_order(&a->prefix, &b->prefix);

    return order != 0 ? order : (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

void route_list_sort(struct route_list *list)
{
    size_t kept = 0;

    if (list->count > 0)
        qsort(list->at, list->count, sizeof *list->at, order_routes);
    for (size_t i = 0; i < list->count; i++) {
        const struct listed_route route = list->at[i];

        while (route.starts_group && kept > 0 &&
               prefix_order(&list->at[kept - 1].prefix, &route.prefix) == 0)
            kept--;
        list->at[kept++] = route;
    }
    list->count = kept;
}

struct control_route route_list_at(const struct route_list *list, size_t index)
{
    const struct listed_route *listed = &list->at[index];
    struct control_route route = {0};

    memcpy(&route, listed->body, control_route_size(listed->body));
    route.prefix = listed->prefix;
    return route;
}
