#include "core/base/monitor.h"

/* Lives on the waiting thread's stack. */
struct waiter {
    struct link in_waiters;
    struct link in_process;
    os_thread_id thread;
    struct wait_terms terms;
    atomic_uint woken; /* from then on it waits for nobody, until it has looked again */
};

/* Its lock is taken after a monitor's, and no other under it. */
static struct {
    struct os_lock lock;
    struct link waiters;
} process = {.waiters = LIST_INIT(process.waiters)};

void monitor_step_out(struct monitor *monitor)
{
    monitor->away++;
    os_lock_release(&monitor->lock);
}

void monitor_step_in(struct monitor *monitor)
{
    os_lock_acquire(&monitor->lock);
    monitor->away--;
}

static void wake(struct waiter *waiter)
{
    if (atomic_exchange(&waiter->woken, 1) == 0)
        os_word_wake_one(&waiter->woken);
}

static struct waiter *sleeping_waiter(os_thread_id thread)
{
    for (struct link *at = process.waiters.next; at != &process.waiters; at = at->next) {
        struct waiter *waiter = CONTAINER_OF(at, struct waiter, in_process);

        if (waiter->thread == thread)
            return atomic_load(&waiter->woken) ? NULL : waiter;
    }
    return NULL;
}

/* The chain of blockers ends, because no circle of sleeping waiters is ever let stand. */
static bool may_wait(const struct waiter *newcomer)
{
    struct waiter *fallible = NULL;

    for (os_thread_id thread = newcomer->terms.blocker; thread != newcomer->thread;) {
        struct waiter *waiter = sleeping_waiter(thread);

        if (!waiter)
            return true;
        if (waiter->terms.can_fail)
            fallible = waiter;
        thread = waiter->terms.blocker;
    }
    if (newcomer->terms.can_fail || !fallible)
        return false;
    /* That thread will try again, and be the one that closes the circle. */
    wake(fallible);
    return true;
}

bool monitor_wait(struct monitor *monitor, struct wait_terms terms)
{
    struct waiter waiter = {.thread = os_thread_self(), .terms = terms};

    if (os_process_is_exiting())
        return false;
    os_lock_acquire(&process.lock);
    if (may_wait(&waiter))
        list_append(&process.waiters, &waiter.in_process);
    const bool admitted = link_is_listed(&waiter.in_process);
    os_lock_release(&process.lock);
    if (!admitted)
        return false;

    list_append(&monitor->waiters, &waiter.in_waiters);
    monitor_step_out(monitor);
    os_word_wait(&waiter.woken, 0, OS_FOREVER);
    monitor_step_in(monitor);
    list_remove(&waiter.in_waiters);

    os_lock_acquire(&process.lock);
    list_remove(&waiter.in_process);
    os_lock_release(&process.lock);
    return true;
}

void monitor_wake(struct monitor *monitor)
{
    assert(os_lock_is_held(&monitor->lock));
    for (struct link *at = monitor->waiters.next; at != &monitor->waiters; at = at->next)
        wake(CONTAINER_OF(at, struct waiter, in_waiters));
}
