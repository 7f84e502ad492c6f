/*
 * A record takes over 300 bytes, but a million routes differ in little besides their prefixes. So
 * the rest of a route, its body, is shared with every route that has the same.
 */
#include "route_list.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "json.h"

struct body {
    char *json;    /* NULL until it is printed, and again after the last route that has it */
    uint32_t uses; /* by routes that are yet to be printed */
    struct control_route route; /* only as much of it is allocated as it uses */
};

struct listed_route {
    struct prefix prefix;
    bool starts_group; /* of the routes to one prefix that came together */
    uint32_t arrival;
    struct body *body;
};

static int order_bodies(const void *first, const void *second)
{
    const struct control_route *a = &((const struct body *)first)->route;
    const struct control_route *b = &((const struct body *)second)->route;

    if (a->nexthop_count != b->nexthop_count)
        return a->nexthop_count < b->nexthop_count ? -1 : 1;
    return memcmp(a, b, control_route_size(a));
}

static struct body *shared_body(struct route_list *list, const struct control_route *route)
{
    const size_t size = offsetof(struct body, route) + control_route_size(route);
    struct body sought = {.route = *route};

    sought.route.prefix = (struct prefix){0};

    struct body *const *found = tfind(&sought, &list->bodies, order_bodies);

    if (!found)
        found = or_exit(
            tsearch(memcpy(or_exit(malloc(size)), &sought, size), &list->bodies, order_bodies));
    (*found)->uses++;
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
            .body = shared_body(&list, &record->route),
        };
        previous = record->route.prefix;
    }
    return list;
}

static void free_body(void *body)
{
    free(((struct body *)body)->json);
    free(body);
}

void route_list_free(struct route_list *list)
{
    tdestroy(list->bodies, free_body);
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

    memcpy(&route, &listed->body->route, control_route_size(&listed->body->route));
    route.prefix = listed->prefix;
    return route;
}

void route_list_print_json(const struct route_list *list, size_t index)
{
    struct body *body = list->at[index].body;

    if (!body->json) {
        const struct control_route route = route_list_at(list, index);

        body->json = route_body_json(&route);
    }
    print_route_json(&list->at[index].prefix, body->json);
    if (--body->uses == 0) {
        free(body->json);
        body->json = NULL;
    }
}
