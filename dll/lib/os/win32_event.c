/* A client's event is one of Windows, used through a handle of our own. */
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include "lib/os/event.h"

os_event os_event_share(uintptr_t clients_handle)
{
    const DWORD error = GetLastError();
    HANDLE process = GetCurrentProcess();
    HANDLE shared = NULL;
    /* INVALID_HANDLE_VALUE also stands for the process, and could be duplicated. */
    const BOOL valid = (HANDLE)clients_handle != process &&
                       DuplicateHandle(process, (HANDLE)clients_handle, process, &shared, 0, FALSE,
                                       DUPLICATE_SAME_ACCESS);

    SetLastError(error);
    return valid ? (os_event)shared : 0;
}

static void apply(BOOL(WINAPI *operation)(HANDLE), os_event event)
{
    const DWORD error = GetLastError();

    operation((HANDLE)event);
    SetLastError(error);
}

void os_event_close(os_event event)
{
    apply(CloseHandle, event);
}

void os_event_set(os_event event)
{
    apply(SetEvent, event);
}

void os_event_reset(os_event event)
{
    apply(ResetEvent, event);
}
