/*
 * The Routing Table Manager, version 1. For C and C++, on Windows or natively, with or without
 * rtmv2.h; it needs no other header first. Sizes, constants and signatures are those of MinGW-w64's
 * rtm.h.
 *
 * Routes are copied in and out, and each PVOID route is the structure of the family in question.
 * A function that returns a DWORD gives NO_ERROR or an ERROR_ code, which is then also the thread's
 * last error. The others tell why they failed only through the last error.
 */

/* The guard is the stock header's, so that a program never gets both. */
#ifndef __ROUTING_RTM_H__
#define __ROUTING_RTM_H__

#include "rtmbase.h"

#ifdef __cplusplus
extern "C" {
#endif

#define RTM_PROTOCOL_FAMILY_IPX 0
#define RTM_PROTOCOL_FAMILY_IP 1

#define ERROR_CLIENT_ALREADY_EXISTS ERROR_ALREADY_EXISTS
#define ERROR_MORE_MESSAGES ERROR_MORE_DATA
#define ERROR_NO_MESSAGES ERROR_NO_MORE_ITEMS
#define ERROR_NO_ROUTES ERROR_NO_MORE_ITEMS
#define ERROR_NO_MORE_ROUTES ERROR_NO_MORE_ITEMS
#define ERROR_NO_SUCH_ROUTE ERROR_NO_MORE_ITEMS

/* What the routes of both families begin with. */

typedef struct _PROTOCOL_SPECIFIC_DATA {
    DWORD PSD_Data[4];
} PROTOCOL_SPECIFIC_DATA, *PPROTOCOL_SPECIFIC_DATA;

#define DWORD_ALIGN(type, field) \
    RTM_UNNAMED union {          \
        type field;              \
        DWORD field##Align;      \
    }

/* The table manager sets the time stamp and the protocol. */
#define ROUTE_HEADER                     \
    DWORD_ALIGN(FILETIME, RR_TimeStamp); \
    DWORD RR_RoutingProtocol;            \
    DWORD RR_InterfaceID;                \
    DWORD_ALIGN(PROTOCOL_SPECIFIC_DATA, RR_ProtocolSpecificData)

/* IP. Addresses and masks are in network order. The lowest priority wins, then metric. */

typedef struct _IP_NETWORK {
    DWORD N_NetNumber;
    DWORD N_NetMask;
} IP_NETWORK, *PIP_NETWORK;

typedef IP_NETWORK IP_NEXT_HOP_ADDRESS, *PIP_NEXT_HOP_ADDRESS;

typedef struct _IP_SPECIFIC_DATA {
    DWORD FSD_Type;
    DWORD FSD_Policy;
    DWORD FSD_NextHopAS;
    DWORD FSD_Priority; /* set by the table manager: see rtmpref.h */
    DWORD FSD_Metric;
    DWORD FSD_Metric1;
    DWORD FSD_Metric2;
    DWORD FSD_Metric3;
    DWORD FSD_Metric4;
    DWORD FSD_Metric5;
    DWORD FSD_Flags;
} IP_SPECIFIC_DATA, *PIP_SPECIFIC_DATA;

typedef struct _RTM_IP_ROUTE {
    ROUTE_HEADER;
    DWORD_ALIGN(IP_NETWORK, RR_Network);
    DWORD_ALIGN(IP_NEXT_HOP_ADDRESS, RR_NextHopAddress);
    DWORD_ALIGN(IP_SPECIFIC_DATA, RR_FamilySpecificData);
} RTM_IP_ROUTE, *PRTM_IP_ROUTE;

#define IP_VALID_ROUTE 0x1

#define IsRouteValid(Route) ((Route)->RR_FamilySpecificData.FSD_Flags & IP_VALID_ROUTE)
#define SetRouteValid(Route) ((Route)->RR_FamilySpecificData.FSD_Flags |= IP_VALID_ROUTE)
#define ClearRouteValid(Route) ((Route)->RR_FamilySpecificData.FSD_Flags &= ~(DWORD)IP_VALID_ROUTE)
#define ClearRouteFlags(Route) ((Route)->RR_FamilySpecificData.FSD_Flags = 0)

/* The network is in 224.0.0.0/3. */
#define IsRouteNonUnicast(Route) (((Route)->RR_Network.N_NetNumber & 0xFF) >= 224)
/* The network is in 127.0.0.0/8, or the next hop is 127.0.0.1. */
#define IsRouteLoopback(Route)                          \
    (((Route)->RR_Network.N_NetNumber & 0xFF) == 127 || \
     (Route)->RR_NextHopAddress.N_NetNumber == 0x0100007F)

/* IPX. Network numbers are in machine order. The fewest ticks win, then the fewest hops. */

typedef struct _IPX_NETWORK {
    DWORD N_NetNumber;
} IPX_NETWORK, *PIPX_NETWORK;

typedef struct _IPX_NEXT_HOP_ADDRESS {
    BYTE NHA_Mac[6];
} IPX_NEXT_HOP_ADDRESS, *PIPX_NEXT_HOP_ADDRESS;

typedef struct _IPX_SPECIFIC_DATA {
    DWORD FSD_Flags;
    USHORT FSD_TickCount;
    USHORT FSD_HopCount;
} IPX_SPECIFIC_DATA, *PIPX_SPECIFIC_DATA;

typedef struct _RTM_IPX_ROUTE {
    ROUTE_HEADER;
    DWORD_ALIGN(IPX_NETWORK, RR_Network);
    DWORD_ALIGN(IPX_NEXT_HOP_ADDRESS, RR_NextHopAddress);
    DWORD_ALIGN(IPX_SPECIFIC_DATA, RR_FamilySpecificData);
} RTM_IPX_ROUTE, *PRTM_IPX_ROUTE;

#define IPX_GLOBAL_CLIENT_WAN_ROUTE 0x1

/* Clients. */

/* The client has at most one route to a network. */
#define RTM_PROTOCOL_SINGLE_ROUTE 0x1

/* ChangeEvent may be NULL. Natively it is a descriptor from eventfd, as (HANDLE)(intptr_t)fd. */
HANDLE WINAPI RtmRegisterClient(DWORD ProtocolFamily, DWORD RoutingProtocol, HANDLE ChangeEvent,
                                DWORD Flags);
DWORD WINAPI RtmDeregisterClient(HANDLE ClientHandle);

/* Changes. *Flags tells what became of a network's best route, and which buffers were filled. */

#define RTM_CURRENT_BEST_ROUTE 0x1
#define RTM_PREVIOUS_BEST_ROUTE 0x2

#define RTM_NO_CHANGE 0
#define RTM_ROUTE_ADDED RTM_CURRENT_BEST_ROUTE
#define RTM_ROUTE_DELETED RTM_PREVIOUS_BEST_ROUTE
#define RTM_ROUTE_CHANGED (RTM_CURRENT_BEST_ROUTE | RTM_PREVIOUS_BEST_ROUTE)

/* TimeToLive is in seconds, at most 2147483, or INFINITE. */
DWORD WINAPI RtmAddRoute(HANDLE ClientHandle, PVOID Route, DWORD TimeToLive, DWORD *Flags,
                         PVOID CurBestRoute, PVOID PrevBestRoute);
DWORD WINAPI RtmDeleteRoute(HANDLE ClientHandle, PVOID Route, DWORD *Flags, PVOID CurBestRoute);
DWORD WINAPI RtmBlockDeleteRoutes(HANDLE ClientHandle, DWORD EnumerationFlags, PVOID CriteriaRoute);
/*
 * ERROR_MORE_MESSAGES and NO_ERROR both come with a message. ERROR_NO_SYSTEM_RESOURCES stands for
 * messages that did not fit in the queue: read the table again.
 */
DWORD WINAPI RtmDequeueRouteChangeMessage(HANDLE ClientHandle, DWORD *Flags, PVOID CurBestRoute,
                                          PVOID PrevBestRoute);

/* Reading, for which no client is needed. All the flags that are given must hold. */

#define RTM_ONLY_THIS_NETWORK 0x1
#define RTM_ONLY_THIS_INTERFACE 0x2
#define RTM_ONLY_THIS_PROTOCOL 0x4
#define RTM_ONLY_BEST_ROUTES 0x8

/* Fails, with ERROR_NO_ROUTES, if nothing matches. */
HANDLE WINAPI RtmCreateEnumerationHandle(DWORD ProtocolFamily, DWORD EnumerationFlags,
                                         PVOID CriteriaRoute);
DWORD WINAPI RtmEnumerateGetNextRoute(HANDLE EnumerationHandle, PVOID Route);
DWORD WINAPI RtmCloseEnumerationHandle(HANDLE EnumerationHandle);

/* Route brings the criteria, and for the second the position; the result overwrites it. */
DWORD WINAPI RtmGetFirstRoute(DWORD ProtocolFamily, DWORD EnumerationFlags, PVOID Route);
DWORD WINAPI RtmGetNextRoute(DWORD ProtocolFamily, DWORD EnumerationFlags, PVOID Route);

#define RtmGetSpecificRoute(ProtocolFamily, Route)                                             \
    RtmGetFirstRoute(ProtocolFamily,                                                           \
                     RTM_ONLY_THIS_NETWORK | RTM_ONLY_THIS_INTERFACE | RTM_ONLY_THIS_PROTOCOL, \
                     Route)

/* When these three simply find nothing, they set the last error to NO_ERROR. */
BOOL WINAPI RtmIsRoute(DWORD ProtocolFamily, PVOID Network, PVOID BestRoute);
BOOL WINAPI RtmLookupIPDestination(DWORD Address, PRTM_IP_ROUTE BestRoute);
ULONG WINAPI RtmGetNetworkCount(DWORD ProtocolFamily);

/* Seconds since the structure's own time stamp, or INFINITE if that is invalid. */
ULONG WINAPI RtmGetRouteAge(PVOID Route);

#ifdef __cplusplus
}
#endif

#endif
