/* The simplest client: one entity with one next hop, through which all its routes go. */
#ifndef HARNESS_CLIENT_H
#define HARNESS_CLIENT_H

#include <rtmv2.h>

#include "harness/networks.h"

struct client {
    RTM_ENTITY_HANDLE entity;
    RTM_NEXTHOP_HANDLE hop;
    USHORT family;
};

/* Ends the program unless the call succeeded. */
void must_succeed(DWORD result, const char *call);

struct client client_register(uint32_t address_bits);
RTM_NET_ADDRESS client_address(const struct client *client, const struct network *network);
/* The caller holds a reference to the route. */
RTM_ROUTE_HANDLE client_add(const struct client *client, const struct network *network);

#endif
