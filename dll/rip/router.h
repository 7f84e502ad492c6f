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

#define NEVER UINT64_MAX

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
    RTM_ENUM_HANDLE update; /* how far the regular update has come, or NULL between two */
    bool triggering;        /* a triggered update has begun, and not ended */
    ULONGLONG pause_ends;   /* 0 unless the router is paused */
    ULONGLONG restart_ends; /* 0 unless a graceful restart is listening */
    ULONGLONG next_request; /* when that asks the neighbours again, or NEVER */
} Router;

extern Router router;

/* The caller holds the lock for each of these. router_stop drops it while it waits. */
DWORD router_start(void);
void router_stop(void);
void router_update_now(void);

/*
 * Begins to speak. A graceful restart first only collects offers. To use the first that came might
 * replace a good route that the kernel has kept, and to poison it would withdraw it from a
 * neighbour. Meanwhile we say nothing of what we have not chosen, so the neighbours keep it.
 */
void router_begin(void);

/*
 * Neither listens nor speaks for a while. A manager makes one change in several calls, and the
 * states between them are none that the operator asked for.
 */
void router_pause(uint32_t milliseconds);

#endif
