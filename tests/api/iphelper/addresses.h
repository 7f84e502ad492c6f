/* IP Helper as MinGW declares it, and its addresses and rows to and from text. */
#ifndef IPHELPER_ADDRESSES_H
#define IPHELPER_ADDRESSES_H

#include <stdbool.h>
#include <stdint.h>
#include <winsock2.h>

/* MinGW declares the new calls only after this one. */
#include <ws2tcpip.h>

#include <iphlpapi.h>

/* MinGW 10 only links this. */
DWORD WINAPI GetIfEntry2Ex(uint32_t level, MIB_IF_ROW2 *row);

/* As a metric, a protocol or a lifetime. */
#define UNSPECIFIED 0xffffffffU

struct spelling {
    char chars[160];
};

/* These end the program if the text is none. A prefix is ADDRESS/LENGTH. */
SOCKADDR_INET address_of(const char *text);
IP_ADDRESS_PREFIX prefix_of(const char *text);
SOCKADDR_INET address_at(SOCKET_ADDRESS address);

/* Without port and scope. An address of neither family is "family-N". */
struct spelling spell_address(SOCKADDR_INET address);
struct spelling spell_ipv4(DWORD address);
struct spelling spell_prefix(const IP_ADDRESS_PREFIX *prefix);
/* Prefix, interface and next hop. */
struct spelling spell_key(MIB_IPFORWARD_ROW2 row);

DWORD mask_of(uint32_t length);
/* An old row with the same key, and all else zero. */
MIB_IPFORWARDROW old_key_of(const MIB_IPFORWARD_ROW2 *row);

/* These give a block for free(), or NULL with the call's error in *status. */
MIB_IPFORWARDTABLE *fetch_old_table(bool sorted, DWORD *status);
IP_ADAPTER_ADDRESSES *fetch_adapters(ULONG family, ULONG flags, DWORD *status);
IP_ADAPTER_INFO *fetch_old_adapters(DWORD *status);

#endif
