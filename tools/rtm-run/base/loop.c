#include "rtm-run/base/loop.h"

#include <limits.h>

enum {
    /* epoll hands out the ready descriptors in rotation, so this limit starves none of them. */
    EVENTS_PER_TURN = 32
};

TAILQ_HEAD(task_list, task);

/* By `goes_last`. */
static struct task_list awake[] = {TAILQ_HEAD_INITIALIZER(awake[0]),
                                   TAILQ_HEAD_INITIALIZER(awake[1])};
static struct task_list timers = TAILQ_HEAD_INITIALIZER(timers); /* the earliest first */

static struct task_list *list_of(const struct task *task)
{
    return task->due == 0 ? &awake[task->goes_last] : &timers;
}

void task_schedule(struct task *task, uint64_t due)
{
    if (task->is_scheduled && task->due == due)
        return;
    if (task->is_scheduled)
        TAILQ_REMOVE(list_of(task), task, link);
    task->is_scheduled = due != NEVER;
    task->due = due;
    if (!task->is_scheduled)
        return;

    struct task_list *list = list_of(task);
    struct task *before = TAILQ_LAST(list, task_list);

    while (before && before->due > due)
        before = TAILQ_PREV(before, task_list, link);
    if (before)
        TAILQ_INSERT_AFTER(list, before, task, link);
    else
        TAILQ_INSERT_HEAD(list, task, link);
}

static int epoll_set(void)
{
    static int descriptor = -1;

    if (descriptor < 0)
        descriptor = epoll_create1(EPOLL_CLOEXEC);
    return descriptor;
}

void loop_watch(int descriptor, uint32_t events, struct task *task)
{
    struct epoll_event interest = {.events = events, .data.ptr = task};

    if (epoll_ctl(epoll_set(), EPOLL_CTL_ADD, descriptor, &interest) != 0)
        die("cannot wait for events: %s", last_error());
}

void loop_unwatch(int descriptor)
{
    epoll_ctl(epoll_set(), EPOLL_CTL_DEL, descriptor, NULL);
}

static int time_to_wait(void)
{
    if (!TAILQ_EMPTY(&awake[0]) || !TAILQ_EMPTY(&awake[1]))
        return 0;
    if (TAILQ_EMPTY(&timers))
        return -1;

    const uint64_t due = TAILQ_FIRST(&timers)->due;

    return (int)earlier(due - earlier(due, now_ms()), INT_MAX);
}

/* A task that is woken meanwhile comes after `end`, and waits for the next turn. */
static void run_awake(bool goes_last)
{
    static struct task end;

    end.goes_last = goes_last;
    task_wake(&end);
    while (end.is_scheduled) {
        struct task *task = TAILQ_FIRST(&awake[goes_last]);

        task_schedule(task, NEVER);
        if (task->run)
            task->run(task);
    }
}

void loop_turn(void)
{
    struct epoll_event ready[EVENTS_PER_TURN];
    const int count = epoll_wait(epoll_set(), ready, EVENTS_PER_TURN, time_to_wait());
    const uint64_t now = now_ms();

    if (count < 0)
        return; /* after a SIGSTOP, the descriptors must be looked at again first */
    for (int i = 0; i < count; i++)
        task_wake(ready[i].data.ptr);
    while (!TAILQ_EMPTY(&timers) && TAILQ_FIRST(&timers)->due <= now)
        task_wake(TAILQ_FIRST(&timers));
    run_awake(false);
    run_awake(true);
}
