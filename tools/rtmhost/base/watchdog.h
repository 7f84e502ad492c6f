/* The calls into protocols that are under way. One that takes too long is named in the log. */
#ifndef RTMHOST_BASE_WATCHDOG_H
#define RTMHOST_BASE_WATCHDOG_H

#include "rtmhost/base/routing.h"

#include "rtmhost/base/interfaces.h"

enum {
    BLOCKED_SECONDS = 4, /* after which a call is named, and others no longer wait for it */
    STOP_SECONDS = 10,   /* that a protocol has to stop, and after which a call is given up */
};

struct call_name {
    char text[INTERFACE_NAME_SIZE + 64];
};

/* One thread's calls. Zero it, and set `title`. */
struct watch {
    const char *title;
    struct call_name call; /* empty between calls */
    ULONGLONG since;
    bool named;
    struct watch *next;
};

/* Starts the thread that does the naming. */
bool watch_start(void);

/* `interface` may be NULL. */
void watch_enter(struct watch *watch, const char *call, const char *interface);

/* Returns `status`. */
DWORD watch_leave(struct watch *watch, DWORD status);

#define WATCHED(watch, call, interface, expression) \
    (watch_enter(watch, call, interface), watch_leave(watch, expression))

/* These two are for any thread. */
bool watch_exceeds(const struct watch *watch, uint32_t seconds);
struct call_name watch_call(const struct watch *watch);

#endif
