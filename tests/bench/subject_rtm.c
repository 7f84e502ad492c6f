/* This library, through its exports. */
#include <stdlib.h>
#include <string.h>

#include "bench/subject.h"
#include "harness/client.h"

#if defined(_WIN64)
const struct subject_traits subject_traits = {.name = "rtm.dll, x64"};
#elif defined(_WIN32)
const struct subject_traits subject_traits = {.name = "rtm.dll, x86"};
#else
const struct subject_traits subject_traits = {.name = "librtm.a, native"};
#endif

static struct client client;
static RTM_ROUTE_HANDLE *routes;

void subject_start(const struct networks *networks)
{
    routes = must_allocate(networks->count, sizeof *routes);
    memset(routes, 0xff, networks->count * sizeof *routes);
}

void subject_open(const struct networks *networks)
{
    client = client_register(networks->address_bits);
}

void subject_add(uint32_t index, const struct network *network)
{
    routes[index] = client_add(&client, network);
}

void subject_delete(uint32_t index, const struct network *network)
{
    RTM_ROUTE_CHANGE_FLAGS flags;

    (void)network;
    must_succeed(RtmDeleteRouteToDest(client.entity, routes[index], &flags),
                 "RtmDeleteRouteToDest");
}

uint32_t subject_lookup(const struct network *address)
{
    RTM_NET_ADDRESS wanted = client_address(&client, address);
    RTM_DEST_INFO found;

    must_succeed(RtmGetMostSpecificDestination(client.entity, &wanted, RTM_BEST_PROTOCOL,
                                               RTM_VIEW_MASK_UCAST, &found),
                 "RtmGetMostSpecificDestination");
    must_succeed(RtmReleaseDestInfo(client.entity, &found), "RtmReleaseDestInfo");
    return found.DestAddress.NumBits;
}

uint64_t subject_walk(uint32_t batch_size)
{
    RTM_DEST_INFO batch[WALK_BATCH];
    RTM_ENUM_HANDLE cursor;
    uint64_t lengths = 0;

    must_succeed(RtmCreateDestEnum(client.entity, RTM_VIEW_MASK_UCAST, RTM_ENUM_START, NULL,
                                   RTM_BEST_PROTOCOL, &cursor),
                 "RtmCreateDestEnum");
    for (UINT count = batch_size; RtmGetEnumDests(client.entity, cursor, &count, batch) == NO_ERROR;
         count = batch_size) {
        for (UINT i = 0; i < count; i++)
            lengths += batch[i].DestAddress.NumBits;
        must_succeed(RtmReleaseDests(client.entity, count, batch), "RtmReleaseDests");
    }
    must_succeed(RtmDeleteEnumHandle(client.entity, cursor), "RtmDeleteEnumHandle");
    return lengths;
}

void subject_close(void)
{
    must_succeed(RtmDeregisterEntity(client.entity), "RtmDeregisterEntity");
    free(routes);
}
