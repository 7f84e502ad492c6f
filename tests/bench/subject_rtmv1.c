/* This library, through RTMv1, which has no IPv6. */
#include <rtm.h>
#include <stdlib.h>
#include <string.h>

#include "bench/subject.h"
#include "harness/client.h"

enum {
    PROTOCOL_RIP = 8,
};

const struct subject_traits subject_traits = {.name = "RTMv1"};

static HANDLE client;

static void require(bool succeeded, const char *call)
{
    if (!succeeded)
        must_succeed(GetLastError() ? GetLastError() : ERROR_NOT_FOUND, call);
}

static RTM_IP_ROUTE route_to(const struct network *network)
{
    RTM_IP_ROUTE route = {
        .RR_InterfaceID = 1,
        .RR_Network.N_NetMask = __builtin_bswap32((uint32_t)(UINT64_MAX << (32 - network->length))),
        .RR_NextHopAddress = {0x010200c0, UINT32_MAX},
        .RR_FamilySpecificData = {.FSD_Metric = 1, .FSD_Metric1 = 1, .FSD_Flags = IP_VALID_ROUTE},
    };

    memcpy(&route.RR_Network.N_NetNumber, network->bytes, sizeof(DWORD));
    return route;
}

static uint32_t length_of(const RTM_IP_ROUTE *route)
{
    const DWORD mask = route->RR_Network.N_NetMask;

    return mask ? 32 - (uint32_t)__builtin_ctz(__builtin_bswap32(mask)) : 0;
}

void subject_start(const struct networks *networks)
{
    if (networks->address_bits != 32)
        exit(EXIT_SUCCESS);
}

void subject_open(const struct networks *networks)
{
    (void)networks;
    client = RtmRegisterClient(RTM_PROTOCOL_FAMILY_IP, PROTOCOL_RIP, NULL, 0);
    require(client != NULL, "RtmRegisterClient");
}

void subject_add(uint32_t index, const struct network *network)
{
    RTM_IP_ROUTE route = route_to(network);
    DWORD flags;

    (void)index;
    must_succeed(RtmAddRoute(client, &route, INFINITE, &flags, NULL, NULL), "RtmAddRoute");
}

void subject_delete(uint32_t index, const struct network *network)
{
    RTM_IP_ROUTE route = route_to(network);
    DWORD flags;

    (void)index;
    must_succeed(RtmDeleteRoute(client, &route, &flags, NULL), "RtmDeleteRoute");
}

uint32_t subject_lookup(const struct network *address)
{
    RTM_IP_ROUTE found;
    DWORD wanted;

    memcpy(&wanted, address->bytes, sizeof wanted);
    require(RtmLookupIPDestination(wanted, &found), "RtmLookupIPDestination");
    return length_of(&found);
}

uint64_t subject_walk(uint32_t batch_size)
{
    HANDLE enumeration = RtmCreateEnumerationHandle(RTM_PROTOCOL_FAMILY_IP, 0, NULL);
    RTM_IP_ROUTE route;
    uint64_t lengths = 0;

    (void)batch_size;
    require(enumeration || GetLastError() == ERROR_NO_ROUTES, "RtmCreateEnumerationHandle");
    if (!enumeration)
        return 0;
    while (RtmEnumerateGetNextRoute(enumeration, &route) == NO_ERROR)
        lengths += length_of(&route);
    must_succeed(RtmCloseEnumerationHandle(enumeration), "RtmCloseEnumerationHandle");
    return lengths;
}

void subject_close(void)
{
    must_succeed(RtmDeregisterClient(client), "RtmDeregisterClient");
}
