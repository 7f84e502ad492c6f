#include "lib/net/prefix.h"

#include <string.h>

struct prefix address_from_bytes(enum family family, const void *bytes)
{
    struct prefix address = {.family = (uint8_t)family, .length = full_length(family)};

    memcpy(address.bytes, bytes, address_size(family));
    return address;
}

bool prefix_equal(const struct prefix *a, const struct prefix *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

int prefix_order(const struct prefix *a, const struct prefix *b)
{
    if (a->family != b->family)
        return a->family - b->family;

    const int order = memcmp(a->bytes, b->bytes, sizeof a->bytes);

    return order != 0 ? order : a->length - b->length;
}

bool prefix_covers(const struct prefix *network, const struct prefix *address)
{
    const struct prefix a = without_host_bits(*network);
    const struct prefix b = prefix_cut(*address, network->length);

    return prefix_equal(&a, &b);
}

struct prefix without_host_bits(struct prefix prefix)
{
    size_t i = prefix.length / 8U;

    if (prefix.length % 8 != 0)
        prefix.bytes[i++] &= (uint8_t)(0xFF00U >> prefix.length % 8);
    while (i < sizeof prefix.bytes)
        prefix.bytes[i++] = 0;
    return prefix;
}

bool has_host_bits(const struct prefix *prefix)
{
    uint32_t stray = 0;

    for (uint32_t i = prefix->length / 8U; i < sizeof prefix->bytes; i++)
        stray |=
            prefix->bytes[i] & (i == prefix->length / 8U ? 0xFFU >> prefix->length % 8 : 0xFFU);
    return stray != 0;
}

struct prefix prefix_cut(struct prefix address, uint8_t length)
{
    address.length = length;
    return without_host_bits(address);
}

struct prefix mask_of(const struct prefix *prefix)
{
    struct prefix mask = *prefix;

    memset(mask.bytes, UINT8_MAX, sizeof mask.bytes);
    mask = without_host_bits(mask);
    mask.length = full_length(mask.family);
    return mask;
}

bool prefix_is_zero(const struct prefix *prefix)
{
    static const uint8_t zeros[IPV6_BYTES];

    return memcmp(prefix->bytes, zeros, sizeof zeros) == 0;
}

bool is_link_local(const struct prefix *address)
{
    static const struct prefix link_local = {FAMILY_IPV6, 10, {0xfe, 0x80}};

    return prefix_covers(&link_local, address);
}

bool is_loopback(const struct prefix *address)
{
    static const struct prefix loopback[] = {{FAMILY_IPV4, 8, {127}},
                                             {FAMILY_IPV6, 128, {[15] = 1}}};

    return prefix_covers(&loopback[address->family], address);
}

bool is_unicast(const struct prefix *address)
{
    static const uint8_t broadcast[IPV4_BYTES] = {255, 255, 255, 255};

    if (prefix_is_zero(address))
        return false;
    if (address->family == FAMILY_IPV6)
        return address->bytes[0] != 0xff;
    return address->bytes[0] >> 4 != 0xe && memcmp(address->bytes, broadcast, IPV4_BYTES) != 0;
}

struct nexthop nexthop_via(const struct prefix *gateway, uint32_t interface_index)
{
    struct nexthop nexthop = {.interface_index = interface_index};

    if (!prefix_is_zero(gateway))
        nexthop.gateway = *gateway;
    return nexthop;
}

bool nexthop_equal(const struct nexthop *a, const struct nexthop *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

bool prefix_is_valid(const struct prefix *prefix)
{
    return prefix->family < FAMILY_COUNT && prefix->length <= full_length(prefix->family) &&
           !has_host_bits(prefix);
}

bool address_is_valid(const struct prefix *address)
{
    return prefix_is_valid(address) && prefix_is_host(address);
}

bool nexthop_is_valid(const struct nexthop *nexthop)
{
    const struct nexthop plain = nexthop_via(&nexthop->gateway, nexthop->interface_index);

    return nexthop_equal(nexthop, &plain) &&
           (prefix_is_zero(&nexthop->gateway) || address_is_valid(&nexthop->gateway));
}
