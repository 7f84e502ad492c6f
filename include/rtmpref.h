/* How routing protocols rank against each other. Windows has no such header. */
#ifndef RTMPREF_H
#define RTMPREF_H

#include "rtmbase.h"

/*
 * The preference, lower being better, that RTMv1 gives to the routes of a protocol. An RTMv2 client
 * sets its own, and competes fairly if it uses the same. The ids are those of routprot.h.
 */
static inline DWORD RtmDefaultPreference(DWORD ProtocolId)
{
    switch (ProtocolId) {
    case 2: /* PROTO_IP_LOCAL */
        return 1;
    case 10006: /* PROTO_IP_NT_STATIC */
        return 3;
    case 10007: /* PROTO_IP_NT_STATIC_NON_DOD */
        return 5;
    case 10002: /* PROTO_IP_NT_AUTOSTATIC */
        return 7;
    case 3: /* PROTO_IP_NETMGMT */
        return 10;
    case 14:         /* PROTO_IP_BGP; an id cannot tell internal BGP, at 200, from external */
    case 0x0137000E: /* MS_IP_BGP */
        return 15;
    case 13: /* PROTO_IP_OSPF */
        return 110;
    case 8: /* PROTO_IP_RIP */
        return 120;
    default:
        return 255;
    }
}

#endif
