/* Between the addresses and rows of the new calls, and the items of the wire. */
#ifndef IPHLPAPI_CONVERT_H
#define IPHLPAPI_CONVERT_H

#include "api.h"
#include "item.h"

/* 0 for another family than the two. */
uint8_t address_size_of(ADDRESS_FAMILY family);
ADDRESS_FAMILY family_of(uint32_t address_size);

/* Of size 0 for another family. It reads no more than the family's own structure. */
struct helper_prefix address_from_socket(const SOCKADDR_INET *address);
/* A link-local address gets the interface for its scope. */
SOCKADDR_INET address_to_socket(const struct helper_prefix *address, uint32_t interface_index);

/* These fill a MIB_IPFORWARD_ROW2, a MIB_IPINTERFACE_ROW and a MIB_UNICASTIPADDRESS_ROW. */
void route_to_row(const union item *item, void *row);
void interface_to_row(const union item *item, void *row);
void address_to_row(const union item *item, void *row);

/* Takes over the row's settings, but for those that it marks as unchanged. */
void interface_take_row(struct helper_interface *interface, const MIB_IPINTERFACE_ROW *row);

#endif
