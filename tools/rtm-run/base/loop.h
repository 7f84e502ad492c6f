/*
 * The event loop, on which all of rtm-run runs in one thread.
 *
 * A `struct task` is a function that is due at some time, or when a descriptor is ready. Each turn
 * of the loop runs every task that is due, once, in the order in which they became due. A task does
 * a bounded amount of work and wakes itself if more is left, so that none starves, and it never
 * waits for a client.
 *
 * The rest of this folder is what every part uses: messages, memory, /proc.
 */
#ifndef RTM_RUN_BASE_LOOP_H
#define RTM_RUN_BASE_LOOP_H

#include <sys/epoll.h>
#include <sys/queue.h>

#include "rtm-run/base/common.h"

/* The owner embeds this, sets the first two fields, and gets itself back with OWNER_OF. */
struct task {
    void (*run)(struct task *task);
    bool goes_last; /* in its turn, after the tasks that read what it is to work on */
    bool is_scheduled;
    uint64_t due; /* as now_ms counts; 0 for the next turn */
    TAILQ_ENTRY(task) link;
};

#define OWNER_OF(pointer, type, member) ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

/* Replaces the task's time. NEVER cancels the task, which must be done before it is freed. */
void task_schedule(struct task *task, uint64_t due);

static inline bool task_is_awake(const struct task *task)
{
    return task->is_scheduled && task->due == 0;
}

/* Brings the task forward to that time, unless it is due sooner. */
static inline void task_hasten(struct task *task, uint64_t due)
{
    if (!task->is_scheduled || due < task->due)
        task_schedule(task, due);
}

static inline void task_wake(struct task *task)
{
    task_hasten(task, 0);
}

/* Wakes the task in each turn in which the descriptor has one of epoll's events. */
void loop_watch(int descriptor, uint32_t events, struct task *task);
/* Call it before closing: a child's copy of the descriptor would keep it in the loop. */
void loop_unwatch(int descriptor);
/* Waits until some task is due, and runs those that are. */
void loop_turn(void);

#endif
