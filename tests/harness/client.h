/* The simplest client: one entity with one next hop, through which all its routes go. */
#ifndef HARNESS_CLIENT_H
#define HARNESS_CLIENT_H

#include <rtmv2.h>
#include <string.h>

#include "harness/networks.h"

struct client {
    RTM_ENTITY_HANDLE entity;
    RTM_NEXTHOP_HANDLE hop;
    USHORT family;
};

_Noreturn void fail_call(DWORD result, const char *call);

/* These two are inline, so that the benchmark times the library's calls and not ours. */
static inline void must_succeed(DWORD result, const char *call)
{
    if (result != NO_ERROR)
        fail_call(result, call);
}

static inline RTM_NET_ADDRESS client_address(const struct client *client,
                                             const struct network *network)
{
    RTM_NET_ADDRESS address = {.AddressFamily = client->family, .NumBits = network->length};

    memcpy(address.AddrBits, network->bytes, sizeof address.AddrBits);
    return address;
}

struct client client_register(uint32_t address_bits);
/* The caller holds a reference to the route. */
RTM_ROUTE_HANDLE client_add(const struct client *client, const struct network *network);

#endif
