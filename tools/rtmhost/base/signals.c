/* Turns Ctrl-C into an event, and ends the process if stopping takes too long. */
#include "rtmhost/base/signals.h"

#include <stdatomic.h>

#include "rtmhost/base/log.h"
#include "rtmhost/base/watchdog.h"

enum {
    STUCK_SECONDS = STOP_SECONDS + 2
};

static HANDLE stop;
static atomic_bool has_progressed;

void signals_note_progress(void)
{
    has_progressed = true;
}

void signals_order_stop(void)
{
    SetEvent(stop);
}

void signals_await_stop(void)
{
    WaitForSingleObject(stop, INFINITE);
}

static DWORD WINAPI end_if_stuck(void *unused)
{
    (void)unused;
    signals_await_stop();
    for (int idle = 0; idle < STUCK_SECONDS;) {
        Sleep(1000);
        idle = atomic_exchange(&has_progressed, false) ? 0 : idle + 1;
    }
    log_error("a protocol holds up rtm.dll, by a lock or in a callback; giving up");
    return (DWORD)TerminateProcess(GetCurrentProcess(), EXIT_FAILURE);
}

/* Runs on a thread of its own, and stays: after some events, returning ends the process at once. */
static BOOL WINAPI on_console_event(DWORD type)
{
    if (type != CTRL_LOGOFF_EVENT) {
        signals_order_stop();
        Sleep(INFINITE);
    }
    return TRUE;
}

bool signals_listen(void)
{
    stop = CreateEventW(NULL, TRUE, FALSE, NULL);

    /* A parent may have left Ctrl-C ignored. */
    SetConsoleCtrlHandler(NULL, FALSE);
    return stop && SetConsoleCtrlHandler(on_console_event, TRUE) &&
           CloseHandle(CreateThread(NULL, 0, end_if_stuck, NULL, 0, NULL));
}
