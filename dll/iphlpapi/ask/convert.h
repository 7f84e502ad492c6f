/* Between the rows of the new calls, and the items of the wire. */
#ifndef IPHLPAPI_ASK_CONVERT_H
#define IPHLPAPI_ASK_CONVERT_H

#include "iphlpapi/base/api.h"
#include "lib/net/win32_socket.h"

/* These fill a MIB_IPFORWARD_ROW2, a MIB_IPINTERFACE_ROW and a MIB_UNICASTIPADDRESS_ROW. */
void route_to_row(const union helper_item *item, void *row);
void interface_to_row(const union helper_item *item, void *row);
void address_to_row(const union helper_item *item, void *row);

/* Takes over the row's settings, but for those that it marks as unchanged. */
void interface_take_row(struct helper_interface *interface, const MIB_IPINTERFACE_ROW *row);

#endif
