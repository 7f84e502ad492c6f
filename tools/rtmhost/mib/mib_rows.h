/* Where the rows of the manager's MIB come from. Each function appends its rows to `rows`. */
#ifndef RTMHOST_MIB_MIB_ROWS_H
#define RTMHOST_MIB_MIB_ROWS_H

#include "rtmhost/base/routing.h"

#include "lib/base/array.h"

/* `id` is one that mib.c lists. False if the rows could not all be read. */
bool mib_rows(DWORD id, struct bytes *rows);

/* The MIB_IPFORWARDROWs of an address's longest match, if it has one. */
void mib_best_rows(uint32_t address, struct bytes *rows);

#endif
