#include "taps.h"

#include <stdatomic.h>
#include <windows.h>

#include "lib/wire/tunnel.h"

enum {
    /* The driver may be waiting for a stopped run, which a call that only reads must not do. */
    PATIENCE_MS = 2000
};

static HANDLE control_device(void)
{
    static _Atomic HANDLE known;
    HANDLE none = NULL;

    if (known)
        return known;

    HANDLE device = CreateFileA("\\\\.\\" TUNNEL_TAP_CONTROL, 0, 0, NULL, OPEN_EXISTING,
                                FILE_FLAG_OVERLAPPED, NULL);

    if (!atomic_compare_exchange_strong(&known, &none, device) && device != INVALID_HANDLE_VALUE)
        CloseHandle(device);
    return known;
}

void taps_await_links(void)
{
    const DWORD error = GetLastError();
    HANDLE device = control_device();
    OVERLAPPED request = {
        .hEvent = device != INVALID_HANDLE_VALUE ? CreateEventW(NULL, TRUE, FALSE, NULL) : NULL};
    DWORD count;

    if (request.hEvent && !DeviceIoControl(device, 0, NULL, 0, NULL, 0, NULL, &request) &&
        GetLastError() == ERROR_IO_PENDING) {
        if (WaitForSingleObject(request.hEvent, PATIENCE_MS) != WAIT_OBJECT_0)
            CancelIoEx(device, &request);
        GetOverlappedResult(device, &request, &count, TRUE);
    }
    if (request.hEvent)
        CloseHandle(request.hEvent);
    SetLastError(error);
}
