/*
 * What mprapi.dll, rtmhost and netsh share: the router's configuration, stored and running.
 *
 * That configuration is made of info blocks (rtinfo.h). Each transport, IPv4 or IPv6, has a global
 * block and a block for each interface. A block is a header, a table of contents and data, and is
 * read as a list of `struct info_entry`. An entry holds a protocol's data, static routes or
 * preferences. A block is never changed in place: a `struct block_edit` describes the next one.
 *
 * A static route is a MIB_IPFORWARDROW in an entry of its interface's block (entries.h). An
 * installer or netsh stores that block under a `struct key` (registry.h), where rtmhost reads it at
 * its start. They also send it to the running rtmhost, in a `struct admin_call` (admin.h).
 *
 * This file's functions allocate nothing and need nothing of Windows, so that they can be fuzzed.
 * A block that another file here returns is to be freed with buffer_free (buffer.h).
 */
#ifndef LIB_ROUTER_BLOCK_H
#define LIB_ROUTER_BLOCK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    TRANSPORT_IPV4 = 0x21,
    TRANSPORT_IPV6 = 0x57,
    EMPTY_BLOCK_SIZE = 16,
};

/* Initialisers of {name, id}, in order of preference. netsh and rtmhost spell one name apart. */
/* clang-format off */
#define KNOWN_PROTOCOLS(non_dod)                                                              \
    {"local", 2}, {"static", 10006}, {non_dod, 10007}, {"autostatic", 10002}, {"netmgmt", 3}, \
    {"bgp", 14}, {"ospf", 13}, {"rip", 8}
/* clang-format on */

struct info_entry {
    uint32_t type; /* a protocol id, or one of the manager's types in ipinfoid.h */
    uint32_t item_size;
    uint32_t item_count;
    const uint8_t *data; /* borrowed, and perhaps not aligned */
};

/* The block `base`, with `entries` in the place of its entries of `type`, or else at its end. */
struct block_edit {
    const uint8_t *base; /* NULL for a block of `entries` alone */
    uint32_t type;
    const struct info_entry *entries;
    size_t count;
    bool only_first; /* further entries of that type stay */
};

static inline uint64_t info_entry_size(const struct info_entry *entry)
{
    return (uint64_t)entry->item_size * entry->item_count;
}

/* Whether an entry's type is one of the manager's own, and so not a protocol id. */
static inline bool is_manager_type(uint32_t type)
{
    return type >> 16 == 0xFFFF;
}

/* Says what is wrong with a block, or returns NULL if it is sound. Reads `available` at most. */
const char *block_fault(const uint8_t *block, size_t available);

/* All the other functions take only sound blocks. NULL counts as a block with no entries. */
uint32_t block_size(const uint8_t *block);
uint32_t block_entry_count(const uint8_t *block);
struct info_entry block_entry(const uint8_t *block, uint32_t index);

/* Finds the first entry of a type. */
bool block_find(const uint8_t *block, uint32_t type, struct info_entry *entry);

/* The size of the edited block, or 0 if that takes more than 32 bits. */
uint32_t block_measure(const struct block_edit *edit);

/* Fills `block`, which has the size that block_measure gave. */
void block_write(const struct block_edit *edit, uint8_t *block);

#endif
