/* The order is total, so that a listing does not depend on how the table was filled. */
#include "listing.h"

#include <stdlib.h>

uint32_t complete_metric(const struct links *links, const struct ip_route *route)
{
    const struct link *link = link_at(links, route->interface_index);
    const uint64_t sum =
        (uint64_t)route->metric + (link ? link->of[route->prefix.family].metric : 0);

    return sum < UINT32_MAX ? (uint32_t)sum : UINT32_MAX - 1;
}

static int compare_numbers(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

static int compare_routes(void *links, const void *first, const void *second)
{
    const struct ip_route *a = first;
    const struct ip_route *b = second;
    int order = memcmp(a->prefix.bytes, b->prefix.bytes, IPV6_BYTES);

    if (order == 0)
        order = compare_numbers(a->prefix.length, b->prefix.length);
    if (order == 0)
        order = compare_numbers(complete_metric(links, a), complete_metric(links, b));
    if (order == 0)
        order = memcmp(a->gateway.bytes, b->gateway.bytes, IPV6_BYTES);
    return order != 0 ? order : compare_numbers(a->interface_index, b->interface_index);
}

void sort_routes(const struct links *links, struct ip_routes *routes)
{
    struct links context = *links; /* qsort_s takes no constant */

    if (routes->count > 0)
        qsort_s(routes->at, routes->count, sizeof *routes->at, compare_routes, &context);
}

/* A stored route begins with its route. */
void sort_stored_routes(struct stored_routes *routes)
{
    struct link none;
    struct links context = {.at = &none};

    if (routes->count > 0)
        qsort_s(routes->at, routes->count, sizeof *routes->at, compare_routes, &context);
}
