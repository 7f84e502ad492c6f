/*
 * What the whole router shares, and the thread that runs it.
 *
 * Three kinds of thread enter this DLL. The manager's (protocol.c) and our worker (router.c) hold
 * router.lock for all that they do. rtm.dll's (table.c) only wake the worker or write to the log,
 * and take no lock, so waiting for them can never deadlock.
 */
#ifndef RIP_ROUTER_H
#define RIP_ROUTER_H

#include "settings.h"
#include "system.h"

typedef struct {
    SRWLOCK lock;
    Settings settings;
    SUPPORT_FUNCTIONS manager;
    HANDLE wake;   /* set when a datagram has come, the table has changed, or we are to stop */
    HANDLE worker; /* NULL unless the protocol is started */
    bool start_completed; /* from StartComplete on */
    bool stopping;
    ULONGLONG next_update;  /* times are GetTickCount64's */
    ULONGLONG next_trigger; /* no triggered update before this */
} Router;

extern Router router;

/* The caller holds the lock for each of these. router_stop drops it while it waits. */
DWORD router_start(void);
void router_stop(void);
void router_update_now(void);

#endif
