/*
 * The Multicast Group Manager. For C and C++, on Windows or natively; it needs no other header
 * first. Sizes, constants and signatures are those of MinGW-w64's mgm.h, except that functions and
 * callbacks are WINAPI here, as the DLL's exports are. The DLL calls cdecl callbacks correctly too.
 *
 * Every function returns NO_ERROR or an ERROR_ code, which is then also the thread's last error.
 * A bad handle is ERROR_INVALID_PARAMETER.
 *
 * Addresses are IPv4, in network order, and 0 is the wildcard. Masks that are passed in are
 * ignored. An interface is an index and a next hop, which is 0 except on point-to-multipoint links.
 *
 * Callbacks run inside the call that causes them, on its thread, with no lock held. What they
 * return is ignored, and what they are pointed to is good until they return.
 */

/* The guard is the stock header's, so that a program never gets both. */
#ifndef _MGM_H_
#define _MGM_H_

#include "rtmbase.h"

/* Wine's iprtrmib.h lacks the multicast records. */
#if defined(_WIN32) && !defined(__WINE__)
#include <iprtrmib.h>
#else
#include "mgmmib.h"
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define MGM_JOIN_STATE_FLAG 0x00000001
#define MGM_FORWARD_STATE_FLAG 0x00000002

#define MGM_MFE_STATS_0 0x00000001
#define MGM_MFE_STATS_1 0x00000002

typedef struct _MGM_IF_ENTRY {
    DWORD dwIfIndex;
    DWORD dwIfNextHopAddr;
    BOOL bIGMP;
    BOOL bIsEnabled;
} MGM_IF_ENTRY, *PMGM_IF_ENTRY;

typedef struct _SOURCE_GROUP_ENTRY {
    DWORD dwSourceAddr;
    DWORD dwSourceMask;
    DWORD dwGroupAddr;
    DWORD dwGroupMask;
} SOURCE_GROUP_ENTRY, *PSOURCE_GROUP_ENTRY;

typedef enum _MGM_ENUM_TYPES {
    ANY_SOURCE = 0,
    ALL_SOURCES
} MGM_ENUM_TYPES;

/* A forwarding entry is about to be made. pbRoute is an RTM_DEST_INFO, which the DLL releases. */
typedef DWORD(WINAPI *PMGM_RPF_CALLBACK)(DWORD dwSourceAddr, DWORD dwSourceMask, DWORD dwGroupAddr,
                                         DWORD dwGroupMask, PDWORD pdwInIfIndex,
                                         PDWORD pdwInIfNextHopAddr, PDWORD pdwUpStreamNbr,
                                         DWORD dwHdrSize, PBYTE pbPacketHdr, PBYTE pbRoute);
/* It has been made. Clearing bIsEnabled takes that interface off its outgoing list. */
typedef DWORD(WINAPI *PMGM_CREATION_ALERT_CALLBACK)(DWORD dwSourceAddr, DWORD dwSourceMask,
                                                    DWORD dwGroupAddr, DWORD dwGroupMask,
                                                    DWORD dwInIfIndex, DWORD dwInIfNextHopAddr,
                                                    DWORD dwIfCount, PMGM_IF_ENTRY pmieOutIfList);
/* If bMemberDelete is FALSE, *pdwTimeout may be set to the seconds that the entry has left. */
typedef DWORD(WINAPI *PMGM_PRUNE_ALERT_CALLBACK)(DWORD dwSourceAddr, DWORD dwSourceMask,
                                                 DWORD dwGroupAddr, DWORD dwGroupMask,
                                                 DWORD dwIfIndex, DWORD dwIfNextHopAddr,
                                                 BOOL bMemberDelete, PDWORD pdwTimeout);
typedef DWORD(WINAPI *PMGM_JOIN_ALERT_CALLBACK)(DWORD dwSourceAddr, DWORD dwSourceMask,
                                                DWORD dwGroupAddr, DWORD dwGroupMask,
                                                BOOL bMemberUpdate);
/* Never called. */
typedef DWORD(WINAPI *PMGM_WRONG_IF_CALLBACK)(DWORD dwSourceAddr, DWORD dwGroupAddr,
                                              DWORD dwIfIndex, DWORD dwIfNextHopAddr,
                                              DWORD dwHdrSize, PBYTE pbPacketHdr);
/* IGMP has added or deleted a membership on one of the protocol's interfaces. */
typedef DWORD(WINAPI *PMGM_LOCAL_JOIN_CALLBACK)(DWORD dwSourceAddr, DWORD dwSourceMask,
                                                DWORD dwGroupAddr, DWORD dwGroupMask,
                                                DWORD dwIfIndex, DWORD dwIfNextHopAddr);
typedef DWORD(WINAPI *PMGM_LOCAL_LEAVE_CALLBACK)(DWORD dwSourceAddr, DWORD dwSourceMask,
                                                 DWORD dwGroupAddr, DWORD dwGroupMask,
                                                 DWORD dwIfIndex, DWORD dwIfNextHopAddr);
/* For IGMP, before and after a protocol takes or releases one of its interfaces. */
typedef DWORD(WINAPI *PMGM_DISABLE_IGMP_CALLBACK)(DWORD dwIfIndex, DWORD dwIfNextHopAddr);
typedef DWORD(WINAPI *PMGM_ENABLE_IGMP_CALLBACK)(DWORD dwIfIndex, DWORD dwIfNextHopAddr);

/* Any callback may be NULL. */
typedef struct _ROUTING_PROTOCOL_CONFIG {
    DWORD dwCallbackFlags;
    PMGM_RPF_CALLBACK pfnRpfCallback;
    PMGM_CREATION_ALERT_CALLBACK pfnCreationAlertCallback;
    PMGM_PRUNE_ALERT_CALLBACK pfnPruneAlertCallback;
    PMGM_JOIN_ALERT_CALLBACK pfnJoinAlertCallback;
    PMGM_WRONG_IF_CALLBACK pfnWrongIfCallback;
    PMGM_LOCAL_JOIN_CALLBACK pfnLocalJoinCallback;
    PMGM_LOCAL_LEAVE_CALLBACK pfnLocalLeaveCallback;
    PMGM_DISABLE_IGMP_CALLBACK pfnDisableIgmpCallback;
    PMGM_ENABLE_IGMP_CALLBACK pfnEnableIgmpCallback;
} ROUTING_PROTOCOL_CONFIG, *PROUTING_PROTOCOL_CONFIG;

/* Registration. A client releases its interfaces before it deregisters. */
DWORD WINAPI MgmRegisterMProtocol(PROUTING_PROTOCOL_CONFIG prpiInfo, DWORD dwProtocolId,
                                  DWORD dwComponentId, HANDLE *phProtocol);
DWORD WINAPI MgmDeRegisterMProtocol(HANDLE hProtocol);

/* Interfaces. Each has at most one protocol, and IGMP beside it. */
DWORD WINAPI MgmTakeInterfaceOwnership(HANDLE hProtocol, DWORD dwIfIndex, DWORD dwIfNextHopAddr);
DWORD WINAPI MgmReleaseInterfaceOwnership(HANDLE hProtocol, DWORD dwIfIndex, DWORD dwIfNextHopAddr);
DWORD WINAPI MgmGetProtocolOnInterface(DWORD dwIfIndex, DWORD dwIfNextHopAddr,
                                       PDWORD pdwIfProtocolId, PDWORD pdwIfComponentId);

/* Memberships, or with MGM_FORWARD_STATE_FLAG alone the outgoing list of one forwarding entry. */
DWORD WINAPI MgmAddGroupMembershipEntry(HANDLE hProtocol, DWORD dwSourceAddr, DWORD dwSourceMask,
                                        DWORD dwGroupAddr, DWORD dwGroupMask, DWORD dwIfIndex,
                                        DWORD dwIfNextHopIPAddr, DWORD dwFlags);
DWORD WINAPI MgmDeleteGroupMembershipEntry(HANDLE hProtocol, DWORD dwSourceAddr, DWORD dwSourceMask,
                                           DWORD dwGroupAddr, DWORD dwGroupMask, DWORD dwIfIndex,
                                           DWORD dwIfNextHopIPAddr, DWORD dwFlags);

/*
 * Forwarding entries, named by dwGroup and dwSource. Records are packed end to end. A batch comes
 * with ERROR_MORE_DATA unless it is the last. *pdwBufferSize changes only with
 * ERROR_INSUFFICIENT_BUFFER, to the size of the record that did not fit.
 */
DWORD WINAPI MgmGetMfe(PMIB_IPMCAST_MFE pimm, PDWORD pdwBufferSize, PBYTE pbBuffer);
DWORD WINAPI MgmGetFirstMfe(PDWORD pdwBufferSize, PBYTE pbBuffer, PDWORD pdwNumEntries);
DWORD WINAPI MgmGetNextMfe(PMIB_IPMCAST_MFE pimmStart, PDWORD pdwBufferSize, PBYTE pbBuffer,
                           PDWORD pdwNumEntries);
DWORD WINAPI MgmGetMfeStats(PMIB_IPMCAST_MFE pimm, PDWORD pdwBufferSize, PBYTE pbBuffer,
                            DWORD dwFlags);
DWORD WINAPI MgmGetFirstMfeStats(PDWORD pdwBufferSize, PBYTE pbBuffer, PDWORD pdwNumEntries,
                                 DWORD dwFlags);
DWORD WINAPI MgmGetNextMfeStats(PMIB_IPMCAST_MFE pimmStart, PDWORD pdwBufferSize, PBYTE pbBuffer,
                                PDWORD pdwNumEntries, DWORD dwFlags);
/* Changes dwUpStrmNgbr, and nothing else. */
DWORD WINAPI MgmSetMfe(HANDLE hProtocol, PMIB_IPMCAST_MFE pmimm);

/* The groups that were joined at the start, as SOURCE_GROUP_ENTRY records in batches as above. */
DWORD WINAPI MgmGroupEnumerationStart(HANDLE hProtocol, MGM_ENUM_TYPES metEnumType,
                                      HANDLE *phEnumHandle);
DWORD WINAPI MgmGroupEnumerationGetNext(HANDLE hEnum, PDWORD pdwBufferSize, PBYTE pbBuffer,
                                        PDWORD pdwNumEntries);
DWORD WINAPI MgmGroupEnumerationEnd(HANDLE hEnum);

/*
 * An extension, which Windows' rtm.dll lacks: a multicast packet arrived on this interface.
 * pbPacket holds its first dwSize bytes, at least the IPv4 header. The packet is counted in its
 * forwarding entry, which is made if need be; ERROR_NOT_FOUND if its source has no reverse path.
 */
DWORD WINAPI MgmReportPacket(DWORD dwIfIndex, DWORD dwIfNextHopAddr, DWORD dwSize, PBYTE pbPacket);

#ifdef __cplusplus
}
#endif

#endif
