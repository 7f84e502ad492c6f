/*
 * The interfaces, as the manager describes them. Whoever changes one then calls interface_refresh,
 * which opens and closes links until they match.
 */
#ifndef RIP_INTERFACE_H
#define RIP_INTERFACE_H

#include "link.h"

typedef struct {
    LocalAddress local;
    DWORD error; /* the last one logged for opening a link there */
} Binding;

typedef struct Interface {
    struct Interface *next;
    ULONG index;
    InterfaceSettings settings; /* as given: 0 is the protocol's default */
    bool loopback;
    bool enabled;
    bool unplugged;
    size_t binding_count;
    Binding *bindings;
} Interface;

/* A new interface is disabled and has no address. NULL if there is no memory. */
Interface *interface_add(ULONG index);
Interface *interface_find(ULONG index);
bool interface_has_link(const Interface *adapter);
void interface_delete(Interface *adapter);
void interfaces_delete(void);

/* Replaces all the addresses. False if there is no memory. */
bool interface_bind(Interface *adapter, const IP_ADAPTER_BINDING_INFO *addresses);

/* While the router is paused these do nothing: it refreshes them all when it goes on. */
void interface_refresh(Interface *adapter);
void interfaces_refresh(void);

/* The cost of the interface's subnets, even if RIP does not run there. */
uint32_t interface_cost(ULONG index);

bool is_own_address(Address address);

#endif
