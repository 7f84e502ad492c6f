/* Calls made on other threads, and what a test shares with those threads and with callbacks. */
#ifndef HARNESS_CONCURRENCY_H
#define HARNESS_CONCURRENCY_H

#include <stdatomic.h>

#include "harness/expect.h"

/* Cleared before each test. Set the handles before anything can read them on another thread. */
struct stage {
    RTM_ENTITY_HANDLE entity;
    RTM_DEST_HANDLE dest;
    RTM_ROUTE_HANDLE route;
    RTM_NEXTHOP_HANDLE hop;
    RTM_NOTIFY_HANDLE notify;
    atomic_uint arrived;
    atomic_uint done;
    atomic_bool gate_open;
};
extern struct stage stage;

void reset_stage(void);

/* Counts itself as arrived, then blocks until the gate is opened. */
void wait_at_gate(void);
void open_gate(void);

/* Gives something that must not happen the time to. On a slow machine this can only miss a fault,
 * never invent one. */
void settle(void);

struct task;
struct task *start_task(DWORD (*call)(void));
/* Whether the call is still blocked, after it has had time to return. */
bool is_blocked(struct task *task);
/* Waits for the call, frees the task and gives the call's result. */
DWORD finish_task(struct task *task);
DWORD on_another_thread(DWORD (*call)(void));

/* Calls that tests in several files make on another thread. */
DWORD deregister_self(void);
DWORD lock_and_unlock_dest(void);

#endif
