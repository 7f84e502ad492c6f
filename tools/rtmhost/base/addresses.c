/* The special addresses that the manager must recognise, and IPv4 addresses as DWORDs. */
#include "rtmhost/base/addresses.h"

#include <string.h>

#include "rtmhost/base/routing.h"

struct prefix host_of(struct prefix prefix)
{
    prefix.length = full_length(prefix.family);
    return prefix;
}

struct prefix unspecified_address(enum family family)
{
    return host_of((struct prefix){.family = (uint8_t)family});
}

bool is_unspecified(const struct prefix *address)
{
    static const uint8_t zeros[IPV6_BYTES];
    return memcmp(address->bytes, zeros, IPV6_BYTES) == 0;
}

bool is_loopback(const struct prefix *address)
{
    static const struct prefix ipv4 = {FAMILY_IPV4, 8, {127}};
    static const struct prefix ipv6 = {FAMILY_IPV6, 128, {[15] = 1}};
    return prefix_covers(&ipv4, address) || prefix_covers(&ipv6, address);
}

bool is_ipv6_link_local(const struct prefix *address)
{
    static const struct prefix link_local = {FAMILY_IPV6, 10, {0xFE, 0x80}};
    return prefix_covers(&link_local, address);
}

struct prefix ipv4_address(uint32_t bits)
{
    struct prefix address = unspecified_address(FAMILY_IPV4);
    memcpy(address.bytes, &bits, sizeof bits);
    return address;
}

uint32_t ipv4_bits(const struct prefix *address)
{
    uint32_t bits;
    memcpy(&bits, address->bytes, sizeof bits);
    return bits;
}

bool ipv4_network(uint32_t bits, uint32_t mask, struct prefix *network)
{
    *network = ipv4_address(bits);
    network->length = (uint8_t)__builtin_popcount(mask);
    return mask == RTM_IPV4_MASK_FROM_LEN(network->length) && (bits & ~mask) == 0;
}
