#include "core/base/thread_group.h"

#include "core/base/hints.h"

enum {
    PATIENCE_MS = 500,
    MAX_JOINS = 64,
};

struct thread_joins {
    bool called_off;
    uint32_t count;
    os_thread_ticket tickets[MAX_JOINS];
};

NOINLINE bool thread_group_start(struct thread_group *group, struct monitor *monitor)
{
    group->running++;
    monitor_step_out(monitor);
    const bool started = os_thread_start(&group->task);
    monitor_step_in(monitor);
    group->running -= !started;
    return started;
}

void thread_group_leave(struct thread_group *group)
{
    group->running--;
    if (group->joins && group->joins->count < MAX_JOINS)
        group->joins->tickets[group->joins->count++] = os_thread_offer_join();
    os_condition_wake_all(&group->left);
}

void thread_group_keep(struct thread_group *group)
{
    if (!group->joins)
        return;
    group->joins->called_off = true;
    os_condition_wake_all(&group->left);
}

static uint32_t time_until(uint64_t deadline)
{
    const uint64_t now = os_monotonic_ms();

    return now < deadline ? (uint32_t)(deadline - now) : 0;
}

void thread_group_stop(struct thread_group *group, struct monitor *monitor)
{
    if (group->running == 0 || group->joins || os_process_is_exiting())
        return;

    const uint64_t deadline = os_monotonic_ms() + PATIENCE_MS;
    struct thread_joins joins = {0};

    group->joins = &joins;
    os_condition_wake_all(&group->work);
    monitor->away++;
    for (uint32_t left;
         group->running > 0 && !joins.called_off && (left = time_until(deadline)) > 0;)
        os_condition_wait(&group->left, &monitor->lock, left);
    monitor->away--;
    group->joins = NULL;
    monitor_step_out(monitor);
    for (uint32_t i = 0; i < joins.count; i++)
        os_thread_join(joins.tickets[i], time_until(deadline));
    monitor_step_in(monitor);
}
