#include <stdlib.h>

#include "bench/loads/loads.h"

RTM_NEXTHOP_HANDLE add_hop(const struct client *client, uint32_t number)
{
    RTM_NEXTHOP_INFO info = {
        .NextHopAddress = {AF_INET,
                           32,
                           {10, (UCHAR)(number >> 16), (UCHAR)(number >> 8), (UCHAR)number}},
        .InterfaceIndex = 1};
    RTM_NEXTHOP_HANDLE hop = NULL;

    must_succeed(RtmAddNextHop(client->entity, &info, &hop, NULL), "RtmAddNextHop");
    return hop;
}

struct client client_of(ULONG protocol, RTM_EVENT_CALLBACK callback)
{
    RTM_ENTITY_INFO identity = {.AddressFamily = AF_INET, .EntityId.EntityProtocolId = protocol};
    struct client client = {.family = AF_INET};
    RTM_REGN_PROFILE profile;

    must_succeed(RtmRegisterEntity(&identity, NULL, callback, FALSE, &profile, &client.entity),
                 "RtmRegisterEntity");
    client.hop = add_hop(&client, 0);
    return client;
}

void add_route_with(const struct client *client, const struct network *network,
                    struct route_options options, RTM_ROUTE_CHANGE_FLAGS flags,
                    RTM_ROUTE_HANDLE *route)
{
    RTM_NET_ADDRESS address = client_address(client, network);
    RTM_ROUTE_INFO info = {.Neighbour = client->hop,
                           .PrefInfo = {.Metric = options.metric, .Preference = options.preference},
                           .BelongsToViews = RTM_VIEW_MASK_UCAST,
                           .NextHopsList = {1, {client->hop}}};

    must_succeed(RtmAddRouteToDest(client->entity, route, &address, &info, options.lifetime_ms,
                                   NULL, 0, NULL, &flags),
                 "RtmAddRouteToDest");
}

void add_route(const struct client *client, const struct network *network,
               struct route_options options, RTM_ROUTE_HANDLE *route)
{
    add_route_with(client, network, options, 0, route);
}

double add_all(const struct client *client, const struct work *work, ULONG lifetime_ms)
{
    double start = seconds_now();

    for (uint32_t i = 0; i < work->count; i++)
        add_route(client, &work->adds[i], (struct route_options){20, 1, lifetime_ms}, NULL);
    return lap(&start, work->count);
}

void add_numbered(const struct client *client, uint32_t count, RTM_ROUTE_HANDLE *routes)
{
    struct random random = {7};
    uint32_t *order = shuffled_indexes(count, &random);

    for (uint32_t i = 0; i < count; i++) {
        const struct network network = network_numbered(order[i]);

        add_route(client, &network, (struct route_options){20, 1, INFINITE},
                  routes ? &routes[order[i]] : NULL);
    }
    free(order);
}

void leave(const struct client *client)
{
    must_succeed(RtmDeregisterEntity(client->entity), "RtmDeregisterEntity");
}

pthread_t start_thread(void *(*body)(void *), void *argument)
{
    pthread_t thread;

    must_succeed((DWORD)pthread_create(&thread, NULL, body, argument), "pthread_create");
    return thread;
}
