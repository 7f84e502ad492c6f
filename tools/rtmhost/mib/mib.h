/*
 * The manager's own MIB (IPRTRMGR_PID), which protocols reach through their support functions. Its
 * functions have the shape of a protocol's, and are for any thread.
 *
 * A `struct variable` in mib.c describes the rows of one MIB id, which mib_rows.c lists, and says
 * how a `struct query` picks among them. Rows of routes are read from rtm.dll's table at each
 * query. A route that a protocol sets goes to routes/own_routes.c, as one of the protocol netmgmt.
 */
#ifndef RTMHOST_MIB_MIB_H
#define RTMHOST_MIB_MIB_H

#include "lib/base/array.h"
#include "rtmhost/base/routing.h"

DWORD WINAPI mib_get(ULONG size, PVOID query, PULONG out_size, PVOID out);
DWORD WINAPI mib_get_first(ULONG size, PVOID query, PULONG out_size, PVOID out);
DWORD WINAPI mib_get_next(ULONG size, PVOID query, PULONG out_size, PVOID out);

/* Only IP_FORWARDROW can be written. */
DWORD WINAPI mib_set(ULONG size, PVOID info);
DWORD WINAPI mib_delete(ULONG size, PVOID query);

/* mib_rows.c: where the rows of the manager's MIB come from. Each function appends its rows to
 * `rows`. */

/*
 * `id` is one that mib.c lists. If it names single rows, the list may have only those with that
 * first index and those with the next in use. False if the rows could not all be read.
 */
bool mib_rows(DWORD id, uint32_t first_index, struct bytes *rows);

/* The MIB_IPFORWARDROWs of an address's longest match, if it has one. */
void mib_best_rows(uint32_t address, struct bytes *rows);

#endif
