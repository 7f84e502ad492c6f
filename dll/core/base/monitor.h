/*
 * A monitor is a lock that a thread can step out of in the middle of its work, to wait or to run a
 * client's code, and come back to. Whatever it guards may have changed by then.
 *
 * A thread that waits names the thread that it waits for, in one list for the whole process. So a
 * wait that would close a circle is seen before it begins, across monitors too. One wait of that
 * circle is refused: one whose call can fail, if there is any. A process that is exiting has killed
 * its other threads, so there every wait is refused.
 */
#ifndef CORE_BASE_MONITOR_H
#define CORE_BASE_MONITOR_H

#include "core/base/list.h"
#include "lib/os/os.h"

struct monitor {
    struct os_lock lock;
    uint32_t away; /* threads that stepped out and will be back */
    struct link waiters;
    struct link callouts;
};

#define MONITOR_LISTS(name) \
    .waiters = LIST_INIT((name).waiters), .callouts = LIST_INIT((name).callouts)

struct wait_terms {
    os_thread_id blocker; /* 0 if it is no one thread */
    bool can_fail;
};

void monitor_step_out(struct monitor *monitor);
void monitor_step_in(struct monitor *monitor);

/* Steps out until monitor_wake is called, or sooner. False, without stepping out, if refused. */
bool monitor_wait(struct monitor *monitor, struct wait_terms terms);
void monitor_wake(struct monitor *monitor);

#endif
