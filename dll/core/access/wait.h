/*
 * Waiting, with the table unlocked, for another thread to drop a lock or leave a callout.
 *
 * Each waiter names the thread that it waits for, in one list for the whole process, so a wait that
 * would close a circle is seen before it begins, across tables too. One wait of that circle is
 * refused: one whose call can fail, if there is any.
 *
 * A process that is exiting has killed its other threads, so there every wait is refused.
 */
#ifndef CORE_ACCESS_WAIT_H
#define CORE_ACCESS_WAIT_H

#include "core/table/table.h"

struct wait_terms {
    os_thread_id blocker; /* 0 if it is no one thread */
    bool can_fail;
    uint32_t timeout_ms; /* 0 for none */
};

/* Steps out until wake_waiters is called, or sooner. False, without stepping out, if refused. */
bool wait_on_table(struct table *table, struct wait_terms terms);
/* When a client lock is dropped, a callout or thread ends, or methods resume. */
void wake_waiters(struct table *table);

/* The same for a layer with a lock of its own, which guards the list. */
bool wait_under_lock(struct os_lock *lock, struct link *waiters, struct wait_terms terms);
void wake_listed_waiters(struct link *waiters);

#endif
