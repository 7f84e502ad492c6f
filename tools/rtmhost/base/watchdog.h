/*
 * The watchdog is a thread that names each call into a protocol that takes too long. After a
 * request to shut down, it also ends the process by force if the shutdown makes no progress: a
 * protocol can hold rtmhost up inside rtm.dll, by a lock or in a callback.
 */
#ifndef RTMHOST_BASE_WATCHDOG_H
#define RTMHOST_BASE_WATCHDOG_H

#include "rtmhost/base/routing.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    BLOCKED_SECONDS = 4, /* after which a call is named, and others no longer wait for it */
    STOP_SECONDS = 10,   /* after which a call, or a protocol that stops, is given up */
};

struct call_name {
    char text[192]; /* a function and an interface */
};

/* One thread's calls. Zero it, and set `title`. */
struct watch {
    const char *title;
    struct call_name call; /* empty between calls */
    ULONGLONG since;
    bool named;
    struct watch *next;
};

/* How the service keeps the service manager informed. Any thread may call these. */
struct shutdown_observer {
    void (*requested)(void);
    void (*abandoned)(void); /* the process is about to be ended by force */
};

/* Optional. Call it before watchdog_start. */
void shutdown_observe(const struct shutdown_observer *wanted);

/* Starts the thread, and makes Ctrl-C a request to shut down. */
bool watchdog_start(void);

/* During a shutdown, somewhat more than STOP_SECONDS may pass between two of these calls. */
void watchdog_note_progress(void);

/* For any thread. The request comes from Ctrl-C, from --stop or from the service manager. */
void shutdown_request(void);

/* Returns whether a shutdown has been requested, after waiting that long at most. */
bool shutdown_await(uint32_t milliseconds);

/* Waits likewise, but also for `event`, and returns whether that was set. */
bool shutdown_await_or(HANDLE event, uint32_t milliseconds);
/* A thread returns this. At a shutdown it stays: 32-bit Wine 8 can crash if one ends at exit. */
DWORD thread_retire(void);

/* `interface` may be NULL. */
void watch_enter(struct watch *watch, const char *call, const char *interface);

/* Returns `status`. */
DWORD watch_leave(struct watch *watch, DWORD status);

#define WATCHED(watch, call, interface, expression) \
    (watch_enter(watch, call, interface), watch_leave(watch, expression))

/* Any thread may ask about a watch. */
bool watch_exceeds(const struct watch *watch, uint32_t seconds);
struct call_name watch_call(const struct watch *watch);

#endif
