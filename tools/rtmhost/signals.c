#include "signals.h"

#include <wchar.h>

#include "config.h"

struct event_name {
    wchar_t text[64];
};

static struct signals signals;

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

static BOOL WINAPI on_console_event(DWORD type)
{
    if (type == CTRL_LOGOFF_EVENT)
        return TRUE;
    SetEvent(signals.stop);

    /* For these, the process ends as soon as the handler returns. */
    if (type == CTRL_CLOSE_EVENT || type == CTRL_SHUTDOWN_EVENT)
        WaitForSingleObject(signals.finished, INFINITE);
    return TRUE;
}

const struct signals *signals_listen(const wchar_t *file)
{
    const struct event_name name = reload_event_name(file ? file : L"");

    signals.stop = CreateEventW(NULL, TRUE, FALSE, NULL);
    signals.finished = CreateEventW(NULL, TRUE, FALSE, NULL);
    signals.reload = CreateEventW(NULL, FALSE, FALSE, file ? name.text : NULL);

    /* A parent may have left Ctrl-C ignored. */
    SetConsoleCtrlHandler(NULL, FALSE);
    return signals.stop && signals.finished && signals.reload &&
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
