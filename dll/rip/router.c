/* The worker thread. It reads datagrams, and sends updates when their timers are due. */
#define _CRT_RAND_S

#include "router.h"

#include "answer.h"
#include "choose.h"
#include "input.h"
#include "interface.h"
#include "log.h"
#include "output.h"
#include "replay.h"
#include "table.h"

#include <stdlib.h>

Router router = {.lock = SRWLOCK_INIT};

/* Timers vary, or the routers of a network would fall into step (RFC 2453, section 3.8). */
static uint32_t random_between(uint32_t low, uint32_t high)
{
    unsigned random = 0;

    rand_s(&random);
    return low + random % (high - low + 1);
}

/* Each run_ function does what is due, and returns when to look again: NOW if it has more to do. */
static ULONGLONG run_regular_update(ULONGLONG now)
{
    const uint32_t update = router.settings.update_ms;
    const bool begins = !router.update && now >= router.next_update;

    if (begins) {
        router.update = announce_begin();
        router.next_update = now + random_between(update - update / 6, update + update / 6);
    }
    if (router.update && output_step(router.update, &everyone).ended)
        announce_end(&router.update);
    if (begins)
        interfaces_refresh(); /* tries again the sockets that could not be opened */
    return router.update ? now : router.next_update;
}

/* During the pause, changes wait in the table, which keeps one for each destination. */
static ULONGLONG run_triggered_update(ULONGLONG now)
{
    const uint32_t trigger = router.settings.trigger_ms;

    if (now < router.next_trigger)
        return router.next_trigger;

    const Step step = output_step(NULL, &everyone);
    router.triggering |= step.said > 0;
    if (!step.ended)
        return now;
    if (!router.triggering)
        return NEVER;
    router.triggering = false;
    router.next_trigger = now + random_between(trigger / 5, trigger);
    return router.next_trigger;
}

static ULONGLONG run_restart(ULONGLONG now)
{
    if (router.restart_ends == 0)
        return NEVER;
    if (now >= router.next_request) { /* in case a request or its answer was lost */
        for (const Link *link = links; link; link = link->next)
            output_request(link);
        router.next_request = NEVER;
    }
    if (now < router.restart_ends)
        return min(router.next_request, router.restart_ends);
    log_line(LOG_EVENTS, "the graceful restart is over");
    router.restart_ends = 0;
    return NEVER;
}

static ULONGLONG earlier(ULONGLONG a, ULONGLONG b)
{
    return a < b ? a : b;
}

static ULONGLONG run_turn(void)
{
    if (router.pause_ends != 0) {
        if (GetTickCount64() < router.pause_ends)
            return router.pause_ends;
        router.pause_ends = 0;
        interfaces_refresh();
    }
    for (Link *link = links; link; link = link->next)
        input_read(link);

    const ULONGLONG now = GetTickCount64();
    ULONGLONG due = run_restart(now);
    if (choose_changed())
        due = now;
    due = earlier(due, run_regular_update(now));
    due = earlier(due, run_triggered_update(now));
    for (Link *link = links; link; link = link->next)
        due = earlier(due, answer_step(link, now));
    return due;
}

static DWORD WINAPI work(LPVOID unused)
{
    (void)unused;
    AcquireSRWLockExclusive(&router.lock);
    while (!router.stopping) {
        const ULONGLONG due = router.start_completed ? run_turn() : NEVER;
        const ULONGLONG now = GetTickCount64();

        ReleaseSRWLockExclusive(&router.lock);
        if (due <= now)
            Sleep(STEP_PAUSE_MS);
        else
            WaitForSingleObject(router.wake, due == NEVER ? INFINITE : (DWORD)(due - now));
        AcquireSRWLockExclusive(&router.lock);
    }
    ReleaseSRWLockExclusive(&router.lock);
    return 0;
}

static DWORD start_table_and_worker(void)
{
    DWORD error = table_open();
    if (error)
        return error;

    router.worker = CreateThread(NULL, 0, work, NULL, 0, NULL);
    if (!router.worker) {
        error = GetLastError();
        table_close();
    }
    return error;
}

DWORD router_start(void)
{
    WSADATA winsock;

    DWORD error = (DWORD)WSAStartup(MAKEWORD(2, 2), &winsock);
    if (error)
        return error;

    router.start_completed = router.stopping = router.triggering = false;
    router.next_update = router.next_trigger = router.pause_ends = router.restart_ends = 0;
    router.wake = CreateEvent(NULL, FALSE, FALSE, NULL);
    error = router.wake ? start_table_and_worker() : GetLastError();
    if (error) {
        if (router.wake)
            CloseHandle(router.wake);
        WSACleanup();
    }
    return error;
}

void router_stop(void)
{
    router.stopping = true;
    SetEvent(router.wake);
    ReleaseSRWLockExclusive(&router.lock);
    WaitForSingleObject(router.worker, INFINITE);
    AcquireSRWLockExclusive(&router.lock);

    interfaces_delete();
    router.restart_ends = 0;
    while (choose_changed()) {
        /* With no offer left, this deletes the chosen routes. */
    }
    announce_end(&router.update);
    table_close();
    replay_forget_all();
    digest_close();
    CloseHandle(router.worker);
    CloseHandle(router.wake);
    router.worker = NULL;
    WSACleanup();
}

void router_update_now(void)
{
    router.next_update = router.next_trigger = 0;
    SetEvent(router.wake);
}

void router_begin(void)
{
    const uint32_t restart = router.settings.restart_ms;

    if (restart != 0 && !router.start_completed) {
        log_line(LOG_EVENTS, "graceful restart: listening for %u ms before choosing routes",
                 restart);
        router.restart_ends = GetTickCount64() + restart;
        router.next_request = router.restart_ends - restart / 2;
    }
    router.start_completed = true;
    router_update_now(); /* which opens the links */
}

void router_pause(uint32_t milliseconds)
{
    const ULONGLONG end = GetTickCount64() + milliseconds;

    router.pause_ends = max(router.pause_ends, end);
    SetEvent(router.wake);
}
