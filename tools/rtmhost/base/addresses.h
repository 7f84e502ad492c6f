/* Arithmetic on prefixes, and IPv4 addresses as the DWORDs, in network order, that Windows uses. */
#ifndef RTMHOST_BASE_ADDRESSES_H
#define RTMHOST_BASE_ADDRESSES_H

#include "lib/net/prefix_text.h"

struct prefix host_of(struct prefix prefix);
struct prefix unspecified_address(enum family family);
bool is_unspecified(const struct prefix *address);
bool is_loopback(const struct prefix *address);
bool is_ipv6_link_local(const struct prefix *address);

struct prefix ipv4_address(uint32_t bits);
uint32_t ipv4_bits(const struct prefix *address);

/* False if the mask has gaps, or the address has bits outside it. */
bool ipv4_network(uint32_t bits, uint32_t mask, struct prefix *network);

#endif
