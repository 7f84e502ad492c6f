/* The manager's own MIB (IPRTRMGR_PID), in the shape of a protocol's. For any thread. */
#ifndef RTMHOST_MIB_MIB_H
#define RTMHOST_MIB_MIB_H

#include "rtmhost/base/routing.h"

DWORD WINAPI mib_get(ULONG size, PVOID query, PULONG out_size, PVOID out);
DWORD WINAPI mib_get_first(ULONG size, PVOID query, PULONG out_size, PVOID out);
DWORD WINAPI mib_get_next(ULONG size, PVOID query, PULONG out_size, PVOID out);

/* Only IP_FORWARDROW can be written. */
DWORD WINAPI mib_set(ULONG size, PVOID info);
DWORD WINAPI mib_delete(ULONG size, PVOID query);

#endif
