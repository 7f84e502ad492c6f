/*
 * The machine's links and addresses, for rtmhost, mprapi.dll and rtmsh. They are IP Helper's. But
 * those three also run from the unpacked archive, where IP Helper is Wine's own, which never
 * forgets a link. This module is the one place that makes up for that.
 */
#ifndef LIB_ROUTER_LINKS_H
#define LIB_ROUTER_LINKS_H

#include <winsock2.h>
#include <ws2tcpip.h>

#include <iphlpapi.h>
#include <stdbool.h>

#undef interface /* COM makes it a keyword */

bool ip_helper_is_wines(void);

/*
 * Gives the live links and, unless `addresses` is NULL, their addresses. After a success, the
 * caller frees each with FreeMibTable.
 */
DWORD links_list_all(MIB_IF_TABLE2 **table, MIB_UNICASTIPADDRESS_TABLE **addresses);

/* Gives the links that a protocol can be given without naming them: all but the loopback. */
DWORD links_list(MIB_IF_TABLE2 **table);

#endif
