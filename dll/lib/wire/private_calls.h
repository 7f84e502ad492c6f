/*
 * What iphlpapi.dll exports for our own programs, where Windows has no public call. They find these
 * with GetProcAddress, since Wine's own DLL may be loaded in place of ours.
 */
#ifndef LIB_WIRE_PRIVATE_CALLS_H
#define LIB_WIRE_PRIVATE_CALLS_H

#include <winsock2.h>
#include <ws2tcpip.h>

#include <iphlpapi.h>

#include "lib/wire/helper.h"

/* One of the functions below, or NULL in Wine's DLL. */
#define PRIVATE_CALL(name) \
    ((__typeof__(&(name)))(void (*)(void))GetProcAddress(GetModuleHandleW(L"iphlpapi.dll"), #name))

/* Whether changes can be made. */
BOOL WINAPI RtmWineHasRun(void);
/* Whether they are only pretended, so that none is to be stored. */
BOOL WINAPI RtmWineIsDryRun(void);

struct row_change {
    MIB_IPFORWARD_ROW2 row;
    BOOL deletes;
    DWORD error; /* the result */
};

/* Does what CreateIpForwardEntry2 or DeleteIpForwardEntry2 would for each in turn, in few trips. */
VOID WINAPI RtmWineChangeRoutes(struct row_change changes[], ULONG count);

struct wins_servers {
    uint32_t count;
    IN_ADDR at[HELPER_MAX_SERVERS];
};

/*
 * These give a Windows error, which is ERROR_FILE_NOT_FOUND for an unknown index. Setting what
 * holds already succeeds, even without a run.
 */
DWORD WINAPI RtmWineSetAlias(ULONG index, const WCHAR *alias);
DWORD WINAPI RtmWineSetDhcp(ULONG index, BOOL enabled);
DWORD WINAPI RtmWineGetWinsServers(ULONG index, struct wins_servers *servers);
DWORD WINAPI RtmWineSetWinsServers(ULONG index, const struct wins_servers *servers);

#endif
