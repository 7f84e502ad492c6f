/*
 * Keeps each neighbour's offers in a route list, and limits their number.
 *
 * An offer expires on a thread of rtm.dll's, which takes no lock of ours. So a neighbour's count
 * may be too high, and its list is counted again before the limit refuses a route.
 */
#include "rip.h"

#include <stdlib.h>

enum {
    MAX_NEIGHBOURS = 1024, /* on one network. Nothing proves a sender's address. */
    RECOUNT_PAUSE_MS = 1000,
};

static struct neighbour *find(const struct network *network, ip4_addr address)
{
    struct neighbour *neighbour = network->neighbours;

    while (neighbour && neighbour->address != address)
        neighbour = neighbour->next;
    return neighbour;
}

static void delete_at(struct network *network, struct neighbour **position)
{
    struct neighbour *neighbour = *position;

    *position = neighbour->next;
    network->neighbour_count--;
    list_delete(neighbour->offers);
    free(neighbour);
}

static void sweep(struct network *network)
{
    for (struct neighbour **position = &network->neighbours; *position;) {
        if (list_count((*position)->offers, 1) == 0)
            delete_at(network, position);
        else
            position = &(*position)->next;
    }
    network->next_sweep = GetTickCount64() + RECOUNT_PAUSE_MS;
}

struct neighbour *neighbour_take(struct network *network, ip4_addr address)
{
    struct neighbour *neighbour = find(network, address);

    if (neighbour)
        return neighbour;
    if (network->neighbour_count == MAX_NEIGHBOURS && GetTickCount64() >= network->next_sweep)
        sweep(network);
    neighbour = network->neighbour_count < MAX_NEIGHBOURS ? malloc(sizeof *neighbour) : NULL;
    if (!neighbour)
        return NULL;
    *neighbour = (struct neighbour){.next = network->neighbours, .address = address};
    if (RtmCreateRouteList(table.entity, &neighbour->offers)) {
        free(neighbour);
        return NULL;
    }
    network->neighbours = neighbour;
    network->neighbour_count++;
    return neighbour;
}

bool neighbour_has_room(struct neighbour *neighbour, uint32_t max_routes)
{
    if (neighbour->offer_count >= max_routes && GetTickCount64() >= neighbour->next_count) {
        neighbour->offer_count = list_count(neighbour->offers, max_routes);
        neighbour->next_count = GetTickCount64() + RECOUNT_PAUSE_MS;
        if (neighbour->offer_count >= max_routes && !neighbour->reported) {
            log_line(LOG_ERRORS,
                     "%s offers more than %u routes, and the rest are ignored: raise "
                     "'max-routes' to take them",
                     address_text(neighbour->address).text, max_routes);
        }
        neighbour->reported = neighbour->offer_count >= max_routes;
    }
    return neighbour->offer_count < max_routes;
}

bool neighbour_is_known(const struct network *network, ip4_addr address)
{
    return find(network, address) != NULL;
}

bool neighbour_has_offers(const struct network *network, ip4_addr address)
{
    const struct neighbour *neighbour = find(network, address);

    return neighbour && list_count(neighbour->offers, 1) > 0;
}

void offer_delete(struct offer *offer)
{
    RTM_NEXTHOP_INFO *hop;

    if (!RtmGetNextHopPointer(table.entity, offer->neighbour, &hop)) {
        struct neighbour *neighbour =
            find(hop->EntitySpecificInfo, prefix_of(&hop->NextHopAddress).address);

        if (neighbour && neighbour->offer_count > 0)
            neighbour->offer_count--;
    }
    route_delete(&offer->handle);
}

void neighbours_delete(struct network *network)
{
    while (network->neighbours)
        delete_at(network, &network->neighbours);
}
