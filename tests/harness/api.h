/* The API under test: MinGW's stock header when cross-compiled, the project's own natively. */
#ifndef HARNESS_API_H
#define HARNESS_API_H

#ifdef _WIN32
#include <winsock2.h>

#include <windows.h>
#include <ws2tcpip.h>
#endif

#include <rtmv2.h>

/* Exports that the stock header lacks. */
#ifdef _WIN32
DWORD WINAPI RtmConvertNetAddressToIpv6AddressAndLength(RTM_NET_ADDRESS *NetAddress,
                                                        IN6_ADDR *Address, DWORD *Length,
                                                        DWORD AddressSize);
DWORD WINAPI RtmConvertIpv6AddressAndLengthToNetAddress(RTM_NET_ADDRESS *NetAddress,
                                                        IN6_ADDR Address, DWORD Length,
                                                        DWORD AddressSize);
DWORD WINAPI RtmDereferenceHandles(RTM_ENTITY_HANDLE RtmRegHandle, UINT NumHandles,
                                   HANDLE *RtmHandles);
#endif

#define UCAST RTM_VIEW_MASK_UCAST
#define MCAST RTM_VIEW_MASK_MCAST
#define BOTH_VIEWS (UCAST | MCAST)
#define ANY_VIEW RTM_VIEW_MASK_ANY
#define UNKNOWN_VIEW 0x40000000U

#endif
