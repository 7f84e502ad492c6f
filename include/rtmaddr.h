/*
 * RTM_NET_ADDRESS and the macros that fill and read it. Part of rtmv2.h: include that.
 *
 * Addresses and masks are in network byte order: a ULONG for IPv4, an IN6_ADDR for IPv6. The
 * _MASK_FROM_LEN macros are expressions; each of the others is one statement, and takes a
 * semicolon. They evaluate each argument once, and need no library.
 */
#ifndef RTMADDR_H
#define RTMADDR_H

#include "rtmbase.h"

#include <string.h>

#define RTM_MAX_ADDRESS_SIZE 16

typedef struct _RTM_NET_ADDRESS {
    USHORT AddressFamily;
    USHORT NumBits;
    UCHAR AddrBits[RTM_MAX_ADDRESS_SIZE];
} RTM_NET_ADDRESS, *PRTM_NET_ADDRESS;

#define RTM_IPV4_MASK_FROM_LEN(Len) rtmaddr_ipv4_mask((UINT)(Len))

#define RTM_IPV4_LEN_FROM_MASK(Len, Mask)           \
    do {                                            \
        (Len) = rtmaddr_ipv4_length((ULONG)(Mask)); \
    } while (0)

#define RTM_IPV4_MAKE_NET_ADDRESS(NetAddress, Addr, Len) \
    RTM_IPV4_SET_ADDR_AND_LEN(NetAddress, Addr, Len)

#define RTM_IPV4_SET_ADDR_AND_LEN(NetAddress, Addr, Len)            \
    do {                                                            \
        rtmaddr_set_ipv4(NetAddress, (ULONG)(Addr), (USHORT)(Len)); \
    } while (0)

#define RTM_IPV4_SET_ADDR_AND_MASK(NetAddress, Addr, Mask) \
    RTM_IPV4_SET_ADDR_AND_LEN(NetAddress, Addr, rtmaddr_ipv4_length((ULONG)(Mask)))

#define RTM_IPV4_GET_ADDR_AND_LEN(Addr, Len, NetAddress)      \
    do {                                                      \
        const RTM_NET_ADDRESS *rtmaddr_source = (NetAddress); \
        (Len) = rtmaddr_source->NumBits;                      \
        (Addr) = rtmaddr_get_ipv4(rtmaddr_source);            \
    } while (0)

#define RTM_IPV4_GET_ADDR_AND_MASK(Addr, Mask, NetAddress)    \
    do {                                                      \
        const RTM_NET_ADDRESS *rtmaddr_source = (NetAddress); \
        (Addr) = rtmaddr_get_ipv4(rtmaddr_source);            \
        (Mask) = rtmaddr_ipv4_mask(rtmaddr_source->NumBits);  \
    } while (0)

#define RTM_IPV6_MASK_FROM_LEN(Len) rtmaddr_ipv6_mask((UINT)(Len))

#define RTM_IPV6_LEN_FROM_MASK(Len, Mask)  \
    do {                                   \
        (Len) = rtmaddr_ipv6_length(Mask); \
    } while (0)

#define RTM_IPV6_MAKE_NET_ADDRESS(NetAddress, Addr, Len) \
    RTM_IPV6_SET_ADDR_AND_LEN(NetAddress, Addr, Len)

#define RTM_IPV6_SET_ADDR_AND_LEN(NetAddress, Addr, Len)   \
    do {                                                   \
        rtmaddr_set_ipv6(NetAddress, Addr, (USHORT)(Len)); \
    } while (0)

#define RTM_IPV6_SET_ADDR_AND_MASK(NetAddress, Addr, Mask) \
    RTM_IPV6_SET_ADDR_AND_LEN(NetAddress, Addr, rtmaddr_ipv6_length(Mask))

#define RTM_IPV6_GET_ADDR_AND_LEN(Addr, Len, NetAddress)      \
    do {                                                      \
        const RTM_NET_ADDRESS *rtmaddr_source = (NetAddress); \
        (Len) = rtmaddr_source->NumBits;                      \
        (Addr) = rtmaddr_get_ipv6(rtmaddr_source);            \
    } while (0)

#define RTM_IPV6_GET_ADDR_AND_MASK(Addr, Mask, NetAddress)    \
    do {                                                      \
        const RTM_NET_ADDRESS *rtmaddr_source = (NetAddress); \
        (Addr) = rtmaddr_get_ipv6(rtmaddr_source);            \
        (Mask) = rtmaddr_ipv6_mask(rtmaddr_source->NumBits);  \
    } while (0)

/* Only for programs that borrow it from the stock header. It repeats its arguments. */
#define RTM_CHECK_NTH_BIT(Value, N, Len) \
    do {                                 \
        if ((Value) & (1U << (N))) {     \
            (Len) += (N);                \
            (Value) <<= (N);             \
        }                                \
    } while (0)

/*
 * The rest serves the macros above. It copies bytes, because AddrBits may be only two-byte
 * aligned.
 */

static __inline void rtmaddr_fill_mask(UCHAR *mask, UINT size, UINT length)
{
    UINT i;

    for (i = 0; i < size; i++) {
        UINT bits = length < 8 ? length : 8;

        mask[i] = (UCHAR)(0xFF00U >> bits);
        length -= bits;
    }
}

/* Counts up to the last bit that is set, as the stock macro does for a mask with holes. */
static __inline UCHAR rtmaddr_mask_length(const UCHAR *mask, UINT size)
{
    UINT length = 8 * size;

    while (length > 0 && !(mask[(length - 1) / 8] & (0x80U >> ((length - 1) % 8))))
        length--;
    return (UCHAR)length;
}

static __inline ULONG rtmaddr_ipv4_mask(UINT length)
{
    ULONG mask;

    rtmaddr_fill_mask((UCHAR *)&mask, sizeof mask, length);
    return mask;
}

static __inline UCHAR rtmaddr_ipv4_length(ULONG mask)
{
    return rtmaddr_mask_length((const UCHAR *)&mask, sizeof mask);
}

static __inline ULONG rtmaddr_get_ipv4(const RTM_NET_ADDRESS *net)
{
    ULONG address;

    memcpy(&address, net->AddrBits, sizeof address);
    return address;
}

static __inline void rtmaddr_set_ipv4(RTM_NET_ADDRESS *net, ULONG address, USHORT length)
{
    net->AddressFamily = AF_INET;
    net->NumBits = length;
    memcpy(net->AddrBits, &address, sizeof address);
}

static __inline IN6_ADDR rtmaddr_ipv6_mask(UINT length)
{
    IN6_ADDR mask;

    rtmaddr_fill_mask((UCHAR *)&mask, sizeof mask, length);
    return mask;
}

static __inline UCHAR rtmaddr_ipv6_length(IN6_ADDR mask)
{
    return rtmaddr_mask_length((const UCHAR *)&mask, sizeof mask);
}

static __inline IN6_ADDR rtmaddr_get_ipv6(const RTM_NET_ADDRESS *net)
{
    IN6_ADDR address;

    memcpy(&address, net->AddrBits, sizeof address);
    return address;
}

static __inline void rtmaddr_set_ipv6(RTM_NET_ADDRESS *net, IN6_ADDR address, USHORT length)
{
    net->AddressFamily = AF_INET6;
    net->NumBits = length;
    memcpy(net->AddrBits, &address, sizeof address);
}

#endif
