/*
 * What a tool needs to call rtm.dll: its prefixes as the API's addresses and back, and the API's
 * error codes as messages.
 */
#ifndef LIB_NET_NET_ADDRESS_H
#define LIB_NET_NET_ADDRESS_H

#include <winsock2.h>

#include <rtmv2.h>

#include "lib/net/prefix.h"
#include "lib/text/text.h"

/* Whether `status` is NO_ERROR. `call` names the function in the message. */
bool succeeded(DWORD status, const char *call, struct problem *problem);

USHORT address_family(enum family family);
RTM_NET_ADDRESS to_net_address(const struct prefix *prefix);
struct prefix from_net_address(const RTM_NET_ADDRESS *address);

#endif
