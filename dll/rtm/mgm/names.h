/* What the group manager's objects are called by. Addresses are in network order throughout. */
#ifndef RTM_MGM_NAMES_H
#define RTM_MGM_NAMES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "lib/debug/text.h"

/* A source and a group. 0 is the wildcard, and a source needs a group. */
struct flow {
    uint32_t source;
    uint32_t group;
};

struct iface_name {
    uint32_t index;
    uint32_t next_hop;
};

/* The two places on an interface. */
enum role {
    ROLE_PROTOCOL,
    ROLE_IGMP,
    ROLE_COUNT,
};

/* The address as a number that sorts as it is written. */
static inline uint32_t address_rank(uint32_t address)
{
    uint8_t bytes[sizeof address];

    memcpy(bytes, &address, sizeof bytes);
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static inline bool address_is_multicast(uint32_t address)
{
    return address_rank(address) >> 28 == 0xe;
}

/* The mask that is reported with an address. */
static inline uint32_t address_mask(uint32_t address)
{
    return address ? UINT32_MAX : 0;
}

/* By group, then by source. */
static inline uint64_t flow_rank(struct flow flow)
{
    return (uint64_t)address_rank(flow.group) << 32 | address_rank(flow.source);
}

static inline bool flow_covers(struct flow wide, struct flow flow)
{
    return (!wide.group || wide.group == flow.group) &&
           (!wide.source || wide.source == flow.source);
}

/* From (s,g) to (*,g) to (*,*). False if it is as wide as can be. */
static inline bool flow_widen(struct flow *flow)
{
    if (!flow->group)
        return false;
    *flow = (struct flow){.group = flow->source ? flow->group : 0};
    return true;
}

static inline uint64_t iface_rank(struct iface_name name)
{
    return (uint64_t)name.index << 32 | address_rank(name.next_hop);
}

struct debug_word flow_in_words(struct flow flow);
struct debug_word iface_in_words(struct iface_name name);

#endif
