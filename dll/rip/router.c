/* The worker thread. It reads datagrams, and sends updates when their timers are due. */
#define _CRT_RAND_S

#include "router.h"

#include "input.h"
#include "interface.h"
#include "output.h"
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

/* Sends what is due, and returns when to look again. */
static ULONGLONG run_timers(ULONGLONG now)
{
    const uint32_t update = router.settings.update_ms;
    const uint32_t trigger = router.settings.trigger_ms;

    if (now >= router.next_update) {
        output_regular_update();
        interfaces_refresh(); /* tries again the sockets that could not be opened */
        router.next_update = now + random_between(update - update / 6, update + update / 6);
    }
    /* During the pause, changes wait in the table, which keeps one for each destination. */
    if (now >= router.next_trigger && output_triggered_update())
        router.next_trigger = now + random_between(trigger / 5, trigger);

    return now < router.next_trigger ? min(router.next_trigger, router.next_update)
                                     : router.next_update;
}

static DWORD WINAPI work(LPVOID unused)
{
    (void)unused;
    AcquireSRWLockExclusive(&router.lock);
    while (!router.stopping) {
        DWORD timeout = INFINITE;

        if (router.start_completed) {
            for (Link *link = links; link; link = link->next)
                input_read(link);

            const ULONGLONG due = run_timers(GetTickCount64());
            const ULONGLONG now = GetTickCount64();
            timeout = due > now ? (DWORD)(due - now) : 0;
        }
        ReleaseSRWLockExclusive(&router.lock);
        WaitForSingleObject(router.wake, timeout);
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

    router.start_completed = router.stopping = false;
    router.next_update = router.next_trigger = 0;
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
    table_close();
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
