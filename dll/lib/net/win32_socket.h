/* Between `struct prefix` and the socket addresses of Windows. It calls nothing of Winsock. */
#ifndef LIB_NET_WIN32_SOCKET_H
#define LIB_NET_WIN32_SOCKET_H

#include <winsock2.h>
#include <ws2tcpip.h>

#include <string.h>

#include "lib/net/prefix.h"

/* FAMILY_ANY for AF_UNSPEC, and for any family but the two. */
static inline enum family family_from_socket(ADDRESS_FAMILY family)
{
    if (family == AF_INET6)
        return FAMILY_IPV6;
    return family == AF_INET ? FAMILY_IPV4 : FAMILY_ANY;
}

static inline ADDRESS_FAMILY family_to_socket(enum family family)
{
    return family == FAMILY_IPV4 ? AF_INET : AF_INET6;
}

/* Reads no more than the family's own structure. The result's family may be FAMILY_ANY. */
static inline struct prefix address_from_socket(const SOCKADDR_INET *address)
{
    if (address->si_family == AF_INET)
        return address_from_bytes(FAMILY_IPV4, &address->Ipv4.sin_addr);
    if (address->si_family == AF_INET6)
        return address_from_bytes(FAMILY_IPV6, &address->Ipv6.sin6_addr);
    return (struct prefix){.family = FAMILY_ANY};
}

/* A link-local address gets the interface for its scope. */
static inline SOCKADDR_INET address_to_socket(const struct prefix *address,
                                              uint32_t interface_index)
{
    SOCKADDR_INET result = {.Ipv6 = {0}};

    result.si_family = family_to_socket(address->family);
    if (address->family == FAMILY_IPV4) {
        memcpy(&result.Ipv4.sin_addr, address->bytes, IPV4_BYTES);
    } else {
        memcpy(&result.Ipv6.sin6_addr, address->bytes, IPV6_BYTES);
        result.Ipv6.sin6_scope_id = is_link_local(address) ? interface_index : 0;
    }
    return result;
}

#endif
