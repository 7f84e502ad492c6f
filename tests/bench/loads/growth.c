/* How time and memory grow with each of a table's dimensions. */
#include <stdlib.h>
#include <string.h>

#include "bench/loads/loads.h"

struct shape {
    const char *name;
    uint32_t dests;
    uint32_t routes_each;
    uint32_t entities;
    uint32_t hops; /* shared out among the entities */
};

static const struct shape shapes[] = {
    {"900,000 routes", 900000, 1, 100, 1000},
    {"9 million routes", 9000000, 1, 100, 1000},
    {"100,000 next hops", 900000, 1, 100, 100000},
    {"10,000 entities", 900000, 1, 10000, 10000},
    {"10 to each destination", 90000, 10, 100, 1000},
    {"1,000 to each destination", 900, 1000, 100, 1000},
};

struct placed_route {
    RTM_ENTITY_HANDLE owner;
    RTM_ROUTE_HANDLE handle;
};

/* One for each hop. The first ones are the entities. */
static struct client *make_clients(const struct shape *shape)
{
    struct client *clients = must_allocate(shape->hops, sizeof *clients);
    double start = seconds_now();

    for (uint32_t i = 0; i < shape->hops; i++) {
        if (i < shape->entities) {
            clients[i] = client_of(1 + i, NULL);
        } else {
            clients[i] = clients[i - shape->entities];
            clients[i].hop = add_hop(&clients[i], i);
        }
    }
    print_figure(shape->name, "new hop ns", lap(&start, shape->hops));
    return clients;
}

static void look_up_at_random(const struct shape *shape, const struct client *client)
{
    struct random random = {5};
    double start = seconds_now();

    for (uint32_t i = 0; i < LOOKUPS; i++) {
        const struct network network = network_numbered(random_below(&random, shape->dests));
        RTM_NET_ADDRESS address = client_address(client, &network);
        RTM_DEST_INFO found;

        must_succeed(RtmGetMostSpecificDestination(client->entity, &address, RTM_BEST_PROTOCOL,
                                                   RTM_VIEW_MASK_UCAST, &found),
                     "RtmGetMostSpecificDestination");
        must_hold(found.ViewInfo[0].NumRoutes == shape->routes_each, "a count of routes");
        must_succeed(RtmReleaseDestInfo(client->entity, &found), "RtmReleaseDestInfo");
    }
    print_figure(shape->name, "lookup ns", lap(&start, LOOKUPS));
}

void load_growth(uint32_t number)
{
    must_hold(number < sizeof shapes / sizeof shapes[0], "no such shape");

    const struct shape *shape = &shapes[number];
    const uint32_t count = shape->dests * shape->routes_each;
    struct random random = {4};
    uint32_t *order = shuffled_indexes(count, &random);
    struct placed_route *routes = must_allocate(count, sizeof *routes);

    memset(routes, 0xff, count * sizeof *routes);

    const double empty = resident_bytes();
    struct client *clients = make_clients(shape);
    double start = seconds_now();

    for (uint32_t i = 0; i < count; i++) {
        const uint32_t dest = order[i] % shape->dests;
        const struct client *client = &clients[(dest + order[i] / shape->dests) % shape->hops];
        const struct network network = network_numbered(dest);

        routes[i] = (struct placed_route){client->entity, NULL};
        add_route(client, &network,
                  (struct route_options){20, random_below(&random, 100), INFINITE},
                  &routes[i].handle);
    }
    print_figure(shape->name, "add ns", lap(&start, count));

    const double bytes = (resident_bytes() - empty) / count;

    look_up_at_random(shape, &clients[0]);
    start = seconds_now();
    for (uint32_t i = 0; i < count; i++) {
        __builtin_prefetch(&routes[order[(i + 8) % count]]);
        must_succeed(RtmDeleteRouteToDest(routes[order[i]].owner, routes[order[i]].handle, NULL),
                     "RtmDeleteRouteToDest");
    }
    print_figure(shape->name, "delete ns", lap(&start, count));
    print_figure(shape->name, "bytes a route", bytes);
    for (uint32_t i = 0; i < shape->entities; i++)
        leave(&clients[i]);
    free(clients);
    free(routes);
    free(order);
}

void load_small_table(void)
{
    const double empty = resident_bytes();
    const struct client client = client_of(1, NULL);

    for (uint32_t i = 0; i < 10; i++) {
        const struct network network = network_numbered(i * 500000);

        add_route(&client, &network, (struct route_options){20, 1, INFINITE}, NULL);
    }
    print_figure("ten routes", "KB", (resident_bytes() - empty) / 1024);
    leave(&client);
}
