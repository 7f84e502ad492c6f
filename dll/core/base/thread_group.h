/*
 * The library's own threads. A group of them runs one task under one monitor, and ends together.
 *
 * Programs exit or unload the DLL right after they deregister, and 32-bit Wine 8 can crash if a
 * thread is ending at that moment. So the call that ends a group waits for its threads. No thread
 * can end while that call is made from a DllMain, so the wait is limited to half a second.
 */
#ifndef CORE_BASE_THREAD_GROUP_H
#define CORE_BASE_THREAD_GROUP_H

#include "core/base/monitor.h"

/* Ready when zeroed and given a task. */
struct thread_group {
    struct os_thread_task task;
    uint32_t running;         /* those to wait for; the owner takes off any that may never end */
    struct os_condition work; /* where they sleep */
    struct os_condition left;
    struct thread_joins *joins; /* while a call waits for them */
};

/* Steps out: it needs the loader's lock, whose holder may be waiting for ours. */
bool thread_group_start(struct thread_group *group, struct monitor *monitor);
/* Each thread calls this last, before it lets go of the lock. */
void thread_group_leave(struct thread_group *group);
/* Wakes the threads, which must find their reason to end, and steps out until they have. */
void thread_group_stop(struct thread_group *group, struct monitor *monitor);
/* The threads have work again, so a call that is stopping them waits no longer. */
void thread_group_keep(struct thread_group *group);

#endif
