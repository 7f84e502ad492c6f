#include "addresses.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

SOCKADDR_INET address_of(const char *text)
{
    const bool is_ipv6 = strchr(text, ':') != NULL;
    SOCKADDR_INET address;

    memset(&address, 0, sizeof address);
    address.si_family = is_ipv6 ? AF_INET6 : AF_INET;
    if ((is_ipv6 ? inet_pton(AF_INET6, text, &address.Ipv6.sin6_addr)
                 : inet_pton(AF_INET, text, &address.Ipv4.sin_addr)) != 1) {
        fprintf(stderr, "not an address: %s\n", text);
        exit(EXIT_FAILURE);
    }
    return address;
}

IP_ADDRESS_PREFIX prefix_of(const char *text)
{
    const size_t slash = strcspn(text, "/");
    struct spelling address;

    snprintf(address.chars, sizeof address.chars, "%.*s", (int)slash, text);
    return (IP_ADDRESS_PREFIX){address_of(address.chars),
                               (UINT8)strtoul(text + slash + (text[slash] == '/'), NULL, 10)};
}

SOCKADDR_INET address_at(SOCKET_ADDRESS address)
{
    SOCKADDR_INET copy;

    memset(&copy, 0, sizeof copy);
    memcpy(&copy, address.lpSockaddr, min((size_t)address.iSockaddrLength, sizeof copy));
    return copy;
}

struct spelling spell_ipv4(DWORD address)
{
    struct spelling text;

    inet_ntop(AF_INET, &address, text.chars, sizeof text.chars);
    return text;
}

struct spelling spell_address(SOCKADDR_INET address)
{
    struct spelling text;

    if (address.si_family == AF_INET)
        return spell_ipv4(address.Ipv4.sin_addr.s_addr);
    if (address.si_family == AF_INET6)
        inet_ntop(AF_INET6, &address.Ipv6.sin6_addr, text.chars, sizeof text.chars);
    else
        snprintf(text.chars, sizeof text.chars, "family-%u", address.si_family);
    return text;
}

struct spelling spell_prefix(const IP_ADDRESS_PREFIX *prefix)
{
    struct spelling text;

    snprintf(text.chars, sizeof text.chars, "%.46s/%u", spell_address(prefix->Prefix).chars,
             prefix->PrefixLength);
    return text;
}

struct spelling spell_key(MIB_IPFORWARD_ROW2 row)
{
    struct spelling text;

    snprintf(text.chars, sizeof text.chars, "%.50s %lu %.46s",
             spell_prefix(&row.DestinationPrefix).chars, row.InterfaceIndex,
             spell_address(row.NextHop).chars);
    return text;
}

DWORD mask_of(uint32_t length)
{
    return length == 0 ? 0 : htonl(UINT32_MAX << (32 - length));
}

MIB_IPFORWARDROW old_key_of(const MIB_IPFORWARD_ROW2 *row)
{
    return (MIB_IPFORWARDROW){.dwForwardDest = row->DestinationPrefix.Prefix.Ipv4.sin_addr.s_addr,
                              .dwForwardMask = mask_of(row->DestinationPrefix.PrefixLength),
                              .dwForwardNextHop = row->NextHop.Ipv4.sin_addr.s_addr,
                              .dwForwardIfIndex = row->InterfaceIndex};
}

/* Makes the block as large as the call asked for, if it did ask. Frees it after any other error. */
static bool must_try_again(void **block, ULONG size, DWORD status)
{
    if (status == NO_ERROR)
        return false;
    free(*block);
    *block = NULL;
    if (status == ERROR_INSUFFICIENT_BUFFER || status == ERROR_BUFFER_OVERFLOW)
        *block = malloc(size);
    return *block != NULL;
}

MIB_IPFORWARDTABLE *fetch_old_table(bool sorted, DWORD *status)
{
    void *block = NULL;
    ULONG size = 0;

    do
        *status = GetIpForwardTable(block, &size, sorted);
    while (must_try_again(&block, size, *status));
    return block;
}

IP_ADAPTER_ADDRESSES *fetch_adapters(ULONG family, ULONG flags, DWORD *status)
{
    void *block = NULL;
    ULONG size = 0;

    do
        *status =
            GetAdaptersAddresses(family, flags | GAA_FLAG_SKIP_DNS_SERVER, NULL, block, &size);
    while (must_try_again(&block, size, *status));
    return block;
}

IP_ADAPTER_INFO *fetch_old_adapters(DWORD *status)
{
    void *block = NULL;
    ULONG size = 0;

    do
        *status = GetAdaptersInfo(block, &size);
    while (must_try_again(&block, size, *status));
    return block;
}
