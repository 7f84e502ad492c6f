/* A list of the calls under way, and a thread that looks through it. */
#include "rtmhost/base/watchdog.h"

#include <stdatomic.h>
#include <stdio.h>

#include "lib/os/win32_thread.h"
#include "rtmhost/base/log.h"

enum {
    LOOK_MILLISECONDS = 250,
    STUCK_MILLISECONDS = (STOP_SECONDS + 2) * 1000,
};

static SRWLOCK lock = SRWLOCK_INIT; /* guards the list, and every watch */
static struct watch *under_way;

static const struct shutdown_observer *observer;
static HANDLE shutdown_event;
static atomic_bool is_shutting_down;
static atomic_bool has_progressed;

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
    for (uint32_t stuck = 0; stuck < STUCK_MILLISECONDS;) {
        Sleep(LOOK_MILLISECONDS);
        AcquireSRWLockExclusive(&lock);
        name_blocked_calls();
        ReleaseSRWLockExclusive(&lock);
        stuck = is_shutting_down && !atomic_exchange(&has_progressed, false)
                    ? stuck + LOOK_MILLISECONDS
                    : 0;
    }
    log_error("a protocol holds up rtm.dll, by a lock or in a callback; giving up");
    if (observer)
        observer->abandoned();
    return (DWORD)TerminateProcess(GetCurrentProcess(), EXIT_FAILURE);
}

void watchdog_note_progress(void)
{
    has_progressed = true;
}

void shutdown_observe(const struct shutdown_observer *wanted)
{
    observer = wanted;
}

void shutdown_request(void)
{
    if (!atomic_exchange(&is_shutting_down, true) && observer)
        observer->requested();
    SetEvent(shutdown_event);
}

bool shutdown_await(uint32_t milliseconds)
{
    return WaitForSingleObject(shutdown_event, milliseconds) == WAIT_OBJECT_0;
}

bool shutdown_await_or(HANDLE event, uint32_t milliseconds)
{
    const HANDLE events[] = {event, shutdown_event};

    return WaitForMultipleObjects(2, events, FALSE, milliseconds) == WAIT_OBJECT_0;
}

DWORD thread_retire(void)
{
    if (is_shutting_down)
        Sleep(INFINITE);
    return 0;
}

/* The handler has a thread of its own, and never returns: that could end the process at once. */
static BOOL WINAPI on_console_event(DWORD type)
{
    if (type != CTRL_LOGOFF_EVENT) {
        shutdown_request();
        Sleep(INFINITE);
    }
    return TRUE;
}

bool watchdog_start(void)
{
    shutdown_event = CreateEventW(NULL, TRUE, FALSE, NULL);

    /* A parent may have left Ctrl-C ignored. */
    SetConsoleCtrlHandler(NULL, FALSE);
    return shutdown_event && SetConsoleCtrlHandler(on_console_event, TRUE) &&
           CloseHandle(win32_thread_create(keep_watch, NULL));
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
