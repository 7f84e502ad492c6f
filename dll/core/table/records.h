/*
 * The structures that clients read and write in place. The core knows no Windows header, so it
 * declares their layouts here, and v2/layout.c asserts that they match rtmv2.h.
 */
#ifndef CORE_TABLE_RECORDS_H
#define CORE_TABLE_RECORDS_H

#include "core/base/slab.h"
#include "core/trie/prefix.h"

enum {
    ROUTE_MAX_HOPS = 8,
    ROUTE_FLAGS_FORWARDING = 0x000f,
    ROUTE_RECORD_CREATED = 0,
    ROUTE_RECORD_DELETED = 2,
    HOP_FLAG_REMOTE = 0x0001,
    HOP_RECORD_CREATED = 0,
    HOP_RECORD_DELETED = 1,
};

struct address_record {
    uint16_t family; /* the platform's number, which the core only compares */
    uint16_t length;
    uint8_t bytes[IPV6_BYTES];
};

struct entity_record {
    uint16_t instance;
    uint16_t family;
    uint64_t id;
};

/* A caller's copy may end after the last hop in use, so nothing past that is ever touched. */
struct route_record {
    object_handle dest;
    object_handle owner;
    object_handle neighbour;
    uint8_t state;
    uint8_t flags1;
    uint16_t flags;
    uint32_t metric;
    uint32_t preference;
    uint32_t views;
    uintptr_t client_data;
    uint16_t hop_count;
    object_handle hops[ROUTE_MAX_HOPS];
};

struct hop_record {
    struct address_record address;
    object_handle owner;
    uint32_t interface_index;
    uint16_t state;
    uint16_t flags;
    uintptr_t client_data;
    object_handle remote_dest;
};

#endif
