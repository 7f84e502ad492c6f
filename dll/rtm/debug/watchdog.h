/*
 * The watchdog is the thread that warns of clients' code and waits that block, and that writes the
 * snapshots. It exists only while there is such work, and never while the channel is off and no
 * snapshot is asked for. No table may be locked here.
 *
 * A watch that lasts for seconds gets a single warning while it still lasts, so that one that never
 * ends is reported too.
 */
#ifndef RTM_DEBUG_WATCHDOG_H
#define RTM_DEBUG_WATCHDOG_H

#include "core/base/list.h"
#include "lib/debug/text.h"

/* Lives on the stack of the thread that it watches. */
struct debug_watch {
    struct link link;
    const char *function; /* that the warning is named for */
    uint64_t started_ms;
    bool reported;
    struct debug_word subject; /* such as "the callback of protocol 3" */
};

/* These two are called only while the channel is on. */
DEBUG_COLD void debug_watch_begin(struct debug_watch *watch, const char *function,
                                  struct debug_word subject);
DEBUG_COLD void debug_watch_end(struct debug_watch *watch);

/* After a client came or went: starts the thread for snapshots, or ends it with the last table. */
void debug_watchdog_adjust(void);

#endif
