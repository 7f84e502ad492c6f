/*
 * Watches on client code and on waits. One that lasts for seconds gets a single warning, while it
 * still lasts, so that one that never ends is reported too. No table may be locked here.
 */
#ifndef RTM_DEBUG_CALLBACKS_H
#define RTM_DEBUG_CALLBACKS_H

#include "core/base/list.h"
#include "rtm/debug/text.h"

/* Lives on the stack of the thread that it watches. */
struct debug_watch {
    struct link link;
    const char *function; /* that the warning is named for; NULL while nothing is watched */
    uint64_t started_ms;
    bool reported;
    struct debug_word subject;
};

/* The text names what runs, as in "the callback of protocol 3". With the channel off, a no-op. */
DEBUG_PRINTF(2, 3) void debug_watch_begin(struct debug_watch *watch, const char *format, ...);
/* For a watch whose subject is filled in. */
void debug_watch_start(struct debug_watch *watch, const char *function);
void debug_watch_end(struct debug_watch *watch);

/* For the worker: warns of the watches that have lasted too long. False if none is open. */
bool debug_watches_check(void);

#endif
