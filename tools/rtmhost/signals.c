/* Turns Ctrl-C and --reload into events, and ends the process if stopping takes too long. */
#include "signals.h"

#include <stdatomic.h>
#include <wchar.h>

#include "../common/output.h"
#include "config.h"

enum {
    STUCK_SECONDS = STOP_SECONDS + 2
};

struct event_name {
    wchar_t text[64];
};

static struct signals signals;
static HANDLE progress;
static const char *_Atomic latest_suspect;

/* Named after the file, so that several routers can share a Wine prefix. */
static struct event_name reload_event_name(const wchar_t *file)
{
    struct event_name name;
    wchar_t path[PATH_SIZE] = {0};
    uint64_t hash = 0;

    GetFullPathNameW(file, PATH_SIZE, path, NULL);
    for (const wchar_t *at = path; *at != L'\0'; at++)
        hash = hash * 1000003 + towlower(*at);
    (void)swprintf(name.text, COUNT_OF(name.text), L"rtmhost-reload-%llx", hash);
    return name;
}

void signals_note_progress(const char *suspect)
{
    latest_suspect = suspect;
    SetEvent(progress);
}

/* Runs on a thread of its own, and stays: after some events, returning ends the process at once. */
static BOOL WINAPI on_console_event(DWORD type)
{
    static atomic_flag watching = ATOMIC_FLAG_INIT;

    if (type == CTRL_LOGOFF_EVENT)
        return TRUE;
    if (atomic_flag_test_and_set(&watching))
        Sleep(INFINITE);
    SetEvent(signals.stop);
    while (WaitForSingleObject(progress, STUCK_SECONDS * 1000) == WAIT_OBJECT_0) {
    }

    const char *suspect = latest_suspect;
    message("rtmhost: %s: it does not return from a call; giving up",
            suspect ? suspect : "a protocol");
    return TerminateProcess(GetCurrentProcess(), EXIT_FAILURE);
}

const struct signals *signals_listen(const wchar_t *file)
{
    const struct event_name name = reload_event_name(file ? file : L"");

    signals.stop = CreateEventW(NULL, TRUE, FALSE, NULL);
    progress = CreateEventW(NULL, FALSE, FALSE, NULL);
    signals.reload = CreateEventW(NULL, FALSE, FALSE, file ? name.text : NULL);

    /* A parent may have left Ctrl-C ignored. */
    SetConsoleCtrlHandler(NULL, FALSE);
    return signals.stop && progress && signals.reload &&
                   SetConsoleCtrlHandler(on_console_event, TRUE)
               ? &signals
               : NULL;
}

bool signals_send_reload(const wchar_t *file)
{
    const struct event_name name = reload_event_name(file);
    HANDLE event = OpenEventW(EVENT_MODIFY_STATE, FALSE, name.text);

    return event && SetEvent(event) && CloseHandle(event);
}
