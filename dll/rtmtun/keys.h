/*
 * The registry keys by which programs find adapters. They are volatile, and so are never saved.
 *
 * An adapter's creator holds a named object, its *claim*. A sweep deletes the keys of each adapter
 * whose claim has gone. A process that is killed cannot sweep, so rtmtun.exe (sweeper.c) waits
 * beside each process that has made an adapter.
 */
#ifndef RTMTUN_KEYS_H
#define RTMTUN_KEYS_H

#include "lib/wire/tunnel.h"
#include "rtmtun/include/rtmtun.h"

/* Gives a Windows error, or 0. */
DWORD keys_add(const struct tunnel_adapter *adapter, HANDLE *claim);
/* Closes the claim, unless it is NULL, and sweeps. */
void keys_sweep(HANDLE claim);

#endif
