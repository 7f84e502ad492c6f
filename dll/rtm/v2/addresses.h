/* Reading and writing callers' addresses. */
#ifndef RTM_V2_ADDRESSES_H
#define RTM_V2_ADDRESSES_H

#include "rtm/call/call.h"

/* Bytes in an address of the family; 0 for a family that we do not have. */
uint32_t family_address_size(USHORT family);

/* Checks an address of the table's family, and gives its length. */
void call_address(struct call *call, const RTM_NET_ADDRESS *address, uint32_t *length);
/* The same as a prefix, masked to its length. */
void call_prefix(struct call *call, const RTM_NET_ADDRESS *address, struct prefix *prefix);
/* An address of either family, unmasked, with whatever lay past its size cleared. */
void call_hop_address(struct call *call, const RTM_NET_ADDRESS *address,
                      struct address_record *record);

void write_dest_address(const struct table *table, const struct dest *dest,
                        RTM_NET_ADDRESS *address);

#endif
