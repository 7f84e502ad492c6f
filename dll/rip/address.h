/*
 * IPv4 addresses and prefixes. RIPv2 has no other family and works with masks, so inside this DLL
 * an address is one number, in host byte order.
 */
#ifndef RIP_ADDRESS_H
#define RIP_ADDRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef uint32_t Address;

typedef struct {
    Address address;
    uint8_t length;
} Prefix;

Address mask_of_length(uint8_t length);

/* False if the mask has a hole. */
bool length_of_mask(Address mask, uint8_t *length);

bool prefix_contains(Prefix prefix, Address address);

/* Whether a machine on the subnet can have the address: not the subnet's own, nor its broadcast. */
bool subnet_has_host(Prefix subnet, Address address);

/* The default route, or a unicast network outside 0/8 and 127/8, with no bit beyond its length. */
bool prefix_is_routable(Prefix prefix);

#endif
