/* A list of the calls under way, and a thread that looks through it. */
#include "rtmhost/base/watchdog.h"

#include <stdio.h>

#include "rtmhost/base/log.h"

enum {
    LOOK_MILLISECONDS = 250
};

static SRWLOCK lock = SRWLOCK_INIT; /* guards the list, and every watch */
static struct watch *under_way;

static bool exceeds(const struct watch *watch, uint32_t seconds)
{
    return watch->call.text[0] != '\0' && GetTickCount64() - watch->since >= seconds * 1000ULL;
}

static void name_blocked_calls(void)
{
    for (struct watch *watch = under_way; watch; watch = watch->next) {
        if (!watch->named && exceeds(watch, BLOCKED_SECONDS)) {
            watch->named = true;
            log_error("%s: it is blocked in %s", watch->title, watch->call.text);
        }
    }
}

static DWORD WINAPI keep_watch(void *unused)
{
    (void)unused;
    for (;;) {
        Sleep(LOOK_MILLISECONDS);
        AcquireSRWLockExclusive(&lock);
        name_blocked_calls();
        ReleaseSRWLockExclusive(&lock);
    }
    return 0;
}

bool watch_start(void)
{
    return CloseHandle(CreateThread(NULL, 0, keep_watch, NULL, 0, NULL));
}

void watch_enter(struct watch *watch, const char *call, const char *interface)
{
    AcquireSRWLockExclusive(&lock);
    (void)snprintf(watch->call.text, sizeof watch->call.text, "%s%s%s", call,
                   interface ? " for " : "", interface ? interface : "");
    watch->since = GetTickCount64();
    watch->named = false;
    watch->next = under_way;
    under_way = watch;
    ReleaseSRWLockExclusive(&lock);
}

DWORD watch_leave(struct watch *watch, DWORD status)
{
    struct watch **link = &under_way;

    AcquireSRWLockExclusive(&lock);
    while (*link != watch)
        link = &(*link)->next;
    *link = watch->next;
    if (exceeds(watch, BLOCKED_SECONDS))
        log_warning("%s: it returned from %s after %llu seconds", watch->title, watch->call.text,
                    (GetTickCount64() - watch->since) / 1000);
    watch->call.text[0] = '\0';
    ReleaseSRWLockExclusive(&lock);
    return status;
}

bool watch_exceeds(const struct watch *watch, uint32_t seconds)
{
    AcquireSRWLockExclusive(&lock);
    name_blocked_calls(); /* so that the log has the cause before what the caller makes of it */

    const bool result = exceeds(watch, seconds);
    ReleaseSRWLockExclusive(&lock);
    return result;
}

struct call_name watch_call(const struct watch *watch)
{
    AcquireSRWLockShared(&lock);
    const struct call_name call = watch->call;
    ReleaseSRWLockShared(&lock);
    return call;
}
