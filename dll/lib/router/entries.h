/*
 * Editing blocks, and reading the manager's own entries: static routes and preferences. Running out
 * of memory here ends the process, so this file is for rtmhost and netsh, and not for mprapi.dll.
 */
#ifndef LIB_ROUTER_ENTRIES_H
#define LIB_ROUTER_ENTRIES_H

#include <winsock2.h>
#include <ws2tcpip.h>

#include <iphlpapi.h>
#include <ipinfoid.h>

#include "lib/base/array.h"
#include "lib/net/prefix.h"
#include "lib/router/registry.h"

struct forward_rows {
    ARRAY_OF(MIB_IPFORWARDROW);
};

struct preference {
    uint32_t protocol;
    uint32_t value;
};

struct preferences {
    ARRAY_OF(struct preference);
};

static inline DWORD transport_of(enum family family)
{
    return family == FAMILY_IPV4 ? TRANSPORT_IPV4 : TRANSPORT_IPV6;
}

uint8_t *block_build(const struct block_edit *edit);

/* A copy of NULL is an empty block. */
uint8_t *block_copy(const uint8_t *block);

/* Puts `entries`, which may be none, in the place of all the block's entries of `type`. */
void block_replace(uint8_t **block, uint32_t type, const struct info_entry entries[], size_t count);

/* The key of a family's blocks: the global ones, or with `interface_key` that interface's. */
struct key family_key(const struct key *interface_key, enum family family);

/* Does block_replace, with one entry or none, to the stored global block or an interface's. */
DWORD registry_replace_entry(const struct key *interface_key, enum family family, uint32_t type,
                             const struct info_entry *entry);

/* Each function appends what an entry of its type holds. False if the entry is malformed. */
bool entry_read_routes(const struct info_entry *entry, struct forward_rows *rows);
bool entry_read_preferences(const struct info_entry *entry, struct preferences *preferences);

/* Rows hold IPv4 addresses and masks as DWORDs, in network order. */
struct prefix ipv4_address(uint32_t bits);
uint32_t ipv4_bits(const struct prefix *address);

/* False if the mask has gaps, or the address has bits outside it. */
bool ipv4_network(uint32_t bits, uint32_t mask, struct prefix *network);

#endif
