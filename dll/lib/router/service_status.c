#include "lib/router/service_status.h"

static bool last_reported(SC_HANDLE service, SERVICE_STATUS_PROCESS *status)
{
    DWORD needed = 0;

    return QueryServiceStatusEx(service, SC_STATUS_PROCESS_INFO, (BYTE *)status, sizeof *status,
                                &needed);
}

static bool has_ended(DWORD id)
{
    HANDLE process = OpenProcess(SYNCHRONIZE, FALSE, id);

    if (!process)
        return GetLastError() == ERROR_INVALID_PARAMETER;

    const bool ended = WaitForSingleObject(process, 0) == WAIT_OBJECT_0;
    CloseHandle(process);
    return ended;
}

bool service_query(SC_HANDLE service, SERVICE_STATUS_PROCESS *status)
{
    if (!last_reported(service, status))
        return false;

    const DWORD process = status->dwProcessId;
    if (status->dwCurrentState == SERVICE_STOPPED || process == 0 || !has_ended(process))
        return true;

    /* The process may have reported another state just before it ended. */
    if (!last_reported(service, status))
        return false;
    if (status->dwProcessId == process) {
        if (status->dwCurrentState == SERVICE_RUNNING)
            status->dwWin32ExitCode = ERROR_PROCESS_ABORTED;
        status->dwCurrentState = SERVICE_STOPPED;
    }
    return true;
}
