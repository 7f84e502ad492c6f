/* Masks, subnets, and which prefixes RIP may carry. It needs nothing of Windows. */
#include "address.h"

Address mask_of_length(uint8_t length)
{
    return length == 0 ? 0 : UINT32_MAX << (32 - length);
}

bool length_of_mask(Address mask, uint8_t *length)
{
    *length = 0;
    for (; mask >> 31; mask <<= 1)
        ++*length;
    return mask == 0;
}

bool prefix_contains(Prefix prefix, Address address)
{
    return ((prefix.address ^ address) & mask_of_length(prefix.length)) == 0;
}

bool subnet_has_host(Prefix subnet, Address address)
{
    const Address host_bits = ~mask_of_length(subnet.length);
    const Address host = address & host_bits;

    /* A /31 has two hosts and no broadcast (RFC 3021). */
    return prefix_contains(subnet, address) &&
           (subnet.length >= 31 || (host != 0 && host != host_bits));
}

bool prefix_is_routable(Prefix prefix)
{
    const uint32_t first_byte = prefix.address >> 24;

    if (prefix.address & ~mask_of_length(prefix.length))
        return false;
    /* Short prefixes of 0.0.0.0 cover real networks too: VPNs announce 0.0.0.0/1. */
    if (first_byte == 0)
        return prefix.length < 8;
    return first_byte != 127 && first_byte < 224;
}
