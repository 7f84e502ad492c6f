/* Calls that concern a few routes, among many and among ten times as many. */
#include <stdlib.h>

#include "bench/loads/loads.h"

enum {
    OWN_ROUTES = 10,
    SAMPLED_NEIGHBOURS = 1000,
    TIMED_FOR_MS = 200,
};

struct scene {
    struct client client;
    uint32_t count;
    RTM_ROUTE_HANDLE *routes;
    RTM_NEXTHOP_HANDLE *neighbours; /* of each route, where they differ */
    struct random random;
};

static const struct network crowded = {{198, 51, 100}, 24};

/* Nanoseconds a call. The time is bounded and not the count, so a slow call makes no long run. */
static double time_calls(void (*call)(struct scene *scene), struct scene *scene)
{
    call(scene); /* what is built on first use is not timed */

    double start = seconds_now();
    uint32_t calls = 0;

    do {
        for (const uint32_t goal = calls + calls / 4 + 1; calls < goal; calls++)
            call(scene);
    } while (seconds_now() - start < TIMED_FOR_MS / 1e3);
    return lap(&start, calls);
}

static void expect_route(const struct scene *scene, RTM_ROUTE_HANDLE route, uint32_t index,
                         const char *what)
{
    must_hold(route == scene->routes[index], what);
    must_succeed(RtmReleaseRoutes(scene->client.entity, 1, &route), "RtmReleaseRoutes");
}

static void match_by_neighbour(const struct scene *scene, uint32_t index)
{
    RTM_NET_ADDRESS address = client_address(&scene->client, &crowded);
    RTM_ROUTE_INFO info = {.RouteOwner = scene->client.entity,
                           .Neighbour = scene->neighbours[index]};
    RTM_ROUTE_HANDLE route = NULL;

    must_succeed(RtmGetExactMatchRoute(scene->client.entity, &address,
                                       RTM_MATCH_OWNER | RTM_MATCH_NEIGHBOUR, &info, 0,
                                       RTM_VIEW_MASK_UCAST, &route),
                 "RtmGetExactMatchRoute");
    must_succeed(RtmReleaseRouteInfo(scene->client.entity, &info), "RtmReleaseRouteInfo");
    expect_route(scene, route, index, "an exact match");
}

/* As many routes are asked for at either size, so that the cache favours neither. */
static void match_sampled(struct scene *scene)
{
    match_by_neighbour(scene, random_below(&scene->random, SAMPLED_NEIGHBOURS) *
                                  (scene->count / SAMPLED_NEIGHBOURS));
}

static void match_any(struct scene *scene)
{
    match_by_neighbour(scene, random_below(&scene->random, scene->count));
}

/* The first route gets one of two metrics, with either of which it stays the first. */
static void change_first(struct scene *scene)
{
    RTM_ROUTE_HANDLE route = NULL;

    add_route_with(&scene->client, &crowded,
                   (struct route_options){20, random_below(&scene->random, 2), INFINITE},
                   RTM_ROUTE_CHANGE_FIRST, &route);
    expect_route(scene, route, 0, "the route that was changed");
}

void load_crowded_destination(const char *row, uint32_t count)
{
    struct scene scene = {.client = client_of(1, NULL),
                          .count = count,
                          .routes = must_allocate(count, sizeof *scene.routes),
                          .neighbours = must_allocate(count, sizeof *scene.neighbours),
                          .random = {6}};

    for (uint32_t i = 0; i < count; i++) {
        const ULONG metric = i == 0 ? 0 : 2 + random_below(&scene.random, 100);
        struct client through = scene.client;

        if (i > 0)
            through.hop = add_hop(&through, i);
        scene.neighbours[i] = through.hop;
        add_route(&through, &crowded, (struct route_options){20, metric, INFINITE},
                  &scene.routes[i]);
    }
    print_figure(row, "exact match ns", time_calls(match_sampled, &scene));
    print_figure(row, "match of any ns", time_calls(match_any, &scene));
    print_figure(row, "change first ns", time_calls(change_first, &scene));
    leave(&scene.client);
    free(scene.routes);
    free(scene.neighbours);
}

static void enumerate_own(struct scene *scene)
{
    RTM_ROUTE_HANDLE batch[OWN_ROUTES + 1]; /* the spare place makes the call look to the end */
    RTM_ENUM_HANDLE cursor;
    UINT count = OWN_ROUTES + 1;

    must_succeed(RtmCreateRouteEnum(scene->client.entity, NULL, RTM_VIEW_MASK_UCAST,
                                    RTM_ENUM_OWN_ROUTES, NULL, RTM_MATCH_NONE, NULL, 0, &cursor),
                 "RtmCreateRouteEnum");
    must_succeed(RtmGetEnumRoutes(scene->client.entity, cursor, &count, batch), "RtmGetEnumRoutes");
    must_hold(count == OWN_ROUTES, "the number of own routes");
    for (uint32_t i = 0; i < count; i++)
        expect_route(scene, batch[i], i, "the order of own routes");
    must_succeed(RtmDeleteEnumHandle(scene->client.entity, cursor), "RtmDeleteEnumHandle");
}

void load_own_routes(const char *row, uint32_t count)
{
    const struct client other = client_of(2, NULL);
    RTM_ROUTE_HANDLE routes[OWN_ROUTES] = {NULL};
    struct scene scene = {.client = client_of(1, NULL), .count = OWN_ROUTES, .routes = routes};

    add_numbered(&other, count, NULL);
    /* 7 is prime to their number, so each is added once, and not in the order of addresses. */
    for (uint32_t i = 0; i < OWN_ROUTES; i++) {
        const uint32_t index = i * 7 % OWN_ROUTES;
        const struct network network = network_numbered(count / OWN_ROUTES * index);

        add_route(&scene.client, &network, (struct route_options){10, 1, INFINITE}, &routes[index]);
    }
    print_figure(row, "enumeration ns", time_calls(enumerate_own, &scene));
    leave(&scene.client);
    leave(&other);
}
