/* Which of the links that Wine lists are the machine's. */
#ifndef LIB_ROUTER_LINKS_H
#define LIB_ROUTER_LINKS_H

#include "lib/router/registry.h"

#include <ws2tcpip.h>

#include <iphlpapi.h>

bool link_is_deleted(const MIB_IF_TABLE2 *table, size_t position);

/*
 * Gives the links that a protocol can be given without naming them: all but the loopback. The
 * caller frees them with FreeMibTable.
 */
DWORD links_list(MIB_IF_TABLE2 **table);

#endif
