#include "rtm/debug/callbacks.h"

#include "os/os.h"
#include "rtm/debug/trace.h"
#include "rtm/debug/worker.h"

enum {
    PATIENCE_MS = 2000,
};

static struct os_lock lock;
static struct link watches = {&watches, &watches};

void debug_watch_begin(struct debug_watch *watch, const char *format, ...)
{
    watch->function = NULL;
    if (!DEBUG_IS_ON())
        return;

    struct debug_text subject = {0};
    va_list values;

    va_start(values, format);
    debug_add_list(&subject, format, values);
    va_end(values);
    watch->subject = debug_word("%s", subject.chars);
    debug_watch_start(watch, debug_export_or("callback"));
}

void debug_watch_start(struct debug_watch *watch, const char *function)
{
    /* The lock may have died with its thread. */
    watch->function = os_process_is_exiting() ? NULL : function;
    if (!watch->function)
        return;
    watch->started_ms = os_monotonic_ms();
    watch->reported = false;
    os_lock_acquire(&lock);
    list_append(&watches, &watch->link);
    os_lock_release(&lock);
    debug_worker_require();
}

static void report_if_late(struct debug_watch *watch, const char *state)
{
    const uint64_t lasted_ms = os_monotonic_ms() - watch->started_ms;

    if (watch->reported || lasted_ms < PATIENCE_MS)
        return;
    watch->reported = true;
    debug_log(LOG_CLASS_WARN, watch->function, "%s has blocked for %u seconds%s",
              watch->subject.chars, (uint32_t)(lasted_ms / 1000), state);
}

void debug_watch_end(struct debug_watch *watch)
{
    if (!watch->function)
        return;
    os_lock_acquire(&lock);
    list_remove(&watch->link);
    os_lock_release(&lock);
    report_if_late(watch, "");
}

bool debug_watches_check(void)
{
    os_lock_acquire(&lock);
    for (struct link *at = watches.next; at != &watches; at = at->next)
        report_if_late(CONTAINER_OF(at, struct debug_watch, link), " so far");

    const bool any = !list_is_empty(&watches);

    os_lock_release(&lock);
    return any;
}
