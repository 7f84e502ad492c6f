/* What a protocol's author includes: MinGW's own headers, and none of this project's. */
#ifndef TESTS_RTMHOST_STOCK_H
#define TESTS_RTMHOST_STOCK_H

#define MPR50 1

#include <winsock2.h>
#include <ws2tcpip.h>

#include <iprtrmib.h>
#include <mprerror.h>
#include <routprot.h>
#include <rtmv2.h>

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* One write for each line, so that the lines of several threads and DLLs do not mix. */
static inline void record(const char *format, ...)
{
    char line[2048];
    va_list arguments;
    DWORD ignored;

    va_start(arguments, format);
    const int length = vsnprintf(line, sizeof line - 1, format, arguments);
    va_end(arguments);
    line[length] = '\n';
    WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), line, (DWORD)length + 1, &ignored, NULL);
}

#define EXPECT(condition) \
    ((condition) ? (void)0 : record("WRONG %s:%d: %s", __FILE__, __LINE__, #condition))

#define APPEND(text, ...) snprintf(&(text)[strlen(text)], sizeof(text) - strlen(text), __VA_ARGS__)

static inline bool is_zero(const void *memory, size_t size)
{
    const BYTE *bytes = memory;
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
}

/* Adds a route to NETWORK/16 and, as real protocols do, keeps every handle for good. */
static inline void add_route(RTM_ENTITY_HANDLE entity, const char *network, const char *gateway,
                             DWORD index, DWORD preference)
{
    RTM_NET_ADDRESS dest = {.AddressFamily = AF_INET, .NumBits = 16};
    RTM_NEXTHOP_INFO hop = {.NextHopAddress = {.AddressFamily = AF_INET, .NumBits = 32},
                            .InterfaceIndex = index};
    RTM_ROUTE_INFO info = {.PrefInfo = {4, preference},
                           .BelongsToViews = RTM_VIEW_MASK_UCAST,
                           .NextHopsList.NumNextHops = 1};
    DWORD flags = 0;

    inet_pton(AF_INET, network, dest.AddrBits);
    inet_pton(AF_INET, gateway, hop.NextHopAddress.AddrBits);
    EXPECT(RtmAddNextHop(entity, &hop, info.NextHopsList.NextHops, &flags) == NO_ERROR);
    flags = 0;
    EXPECT(RtmAddRouteToDest(entity, NULL, &dest, &info, INFINITE, NULL, 0, NULL, &flags) ==
           NO_ERROR);
}

static inline RTM_ENTITY_HANDLE join_table(USHORT family, DWORD id, DWORD instance)
{
    RTM_ENTITY_INFO info = {.AddressFamily = family};
    RTM_REGN_PROFILE profile;
    RTM_ENTITY_HANDLE entity = NULL;

    info.EntityId.EntityProtocolId = id;
    info.EntityId.EntityInstanceId = instance;
    EXPECT(RtmRegisterEntity(&info, NULL, NULL, FALSE, &profile, &entity) == NO_ERROR);
    return entity;
}

__declspec(dllexport) DWORD WINAPI
    RegisterProtocol(MPR_ROUTING_CHARACTERISTICS *routing, MPR_SERVICE_CHARACTERISTICS *service);

#endif
