/* Between the addresses and rows of the new calls, and the items of the wire. */
#ifndef IPHLPAPI_CONVERT_H
#define IPHLPAPI_CONVERT_H

#include "api.h"

/* FAMILY_ANY for AF_UNSPEC, and for any family but the two. */
enum family family_from_socket(ADDRESS_FAMILY family);

/* Reads no more than the family's own structure. The result's family may be FAMILY_ANY. */
struct prefix address_from_socket(const SOCKADDR_INET *address);
/* A link-local address gets the interface for its scope. */
SOCKADDR_INET address_to_socket(const struct prefix *address, uint32_t interface_index);

/* These fill a MIB_IPFORWARD_ROW2, a MIB_IPINTERFACE_ROW and a MIB_UNICASTIPADDRESS_ROW. */
void route_to_row(const union helper_item *item, void *row);
void interface_to_row(const union helper_item *item, void *row);
void address_to_row(const union helper_item *item, void *row);

/* Takes over the row's settings, but for those that it marks as unchanged. */
void interface_take_row(struct helper_interface *interface, const MIB_IPINTERFACE_ROW *row);

#endif
