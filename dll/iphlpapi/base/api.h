/*
 * iphlpapi.dll stands in for Wine's, to which it forwards the calls about connections and ICMP.
 *
 * An export checks its arguments, and makes one question of them: a `struct helper_message` of
 * lib/wire/helper.h. ask.c puts that to the run. Without a run, alone.c answers it from a `struct
 * machine`, which is what Wine and /proc show to anybody. Either way the answer's items collect in
 * a `struct rows`, converted by convert.c into the structures that the caller gets.
 *
 * So CreateIpForwardEntry2 is one question, and the route is in the kernel when the answer comes.
 * A `struct listener` then hears of it through watch.c, and callbacks.c or requests.c passes that
 * on to the program. survey.c has a copy of what was heard, to find what the run did not report.
 *
 * This header declares the API. MinGW has the new calls only if ws2tcpip.h comes first.
 */
#ifndef IPHLPAPI_BASE_API_H
#define IPHLPAPI_BASE_API_H

#include <winsock2.h>
#include <ws2tcpip.h>

#include <iphlpapi.h>

#include "lib/wire/helper.h"

#undef interface /* COM makes it a keyword */

/* MinGW 10 declares none of these. */
DWORD WINAPI AllocateAndGetIfTableFromStack(MIB_IFTABLE **table, BOOL sorted, HANDLE heap,
                                            DWORD flags);
DWORD WINAPI AllocateAndGetIpAddrTableFromStack(MIB_IPADDRTABLE **table, BOOL sorted, HANDLE heap,
                                                DWORD flags);
DWORD WINAPI AllocateAndGetIpForwardTableFromStack(MIB_IPFORWARDTABLE **table, BOOL sorted,
                                                   HANDLE heap, DWORD flags);
DWORD WINAPI AllocateAndGetIpNetTableFromStack(MIB_IPNETTABLE **table, BOOL sorted, HANDLE heap,
                                               DWORD flags);
DWORD WINAPI GetIfEntry2Ex(uint32_t level, MIB_IF_ROW2 *row);

/* For the calls that olsrd declares as returning 64 bits: it clears the top half of RAX. */
static inline DWORD widened(DWORD error)
{
    uintptr_t wide = error;

    __asm__ volatile("" : "+a"(wide));
    return (DWORD)wide;
}

#endif
