/*
 * Restarts the router's service after a crash, as Wine's service manager takes no recovery actions.
 *
 * Other services are left alone. Wine discards the actions that they ask for, and one that just
 * exits when it is told to stop looks the same as one that has crashed.
 */
#include "lib/router/registry.h"
#include "lib/router/service_status.h"

#include "keeper.h"

enum {
    /* Only a handle that stays open could be waited on, and it would keep the service from being
     * deleted. */
    POLL_MS = 500,
    LONGEST_DELAY_SECONDS = 30,
    STEADY_MS = 60 * 1000, /* after this long without a crash, the next restart is prompt again */
};

static bool is_disabled(void)
{
    DWORD start = 0;
    DWORD size = sizeof start;

    return RegGetValueW(HKEY_LOCAL_MACHINE, SERVICE_KEY, L"Start", RRF_RT_REG_DWORD, NULL, &start,
                        &size) == ERROR_SUCCESS &&
           start == SERVICE_DISABLED;
}

static bool needs_restart(SC_HANDLE manager)
{
    SC_HANDLE service = OpenServiceW(manager, SERVICE_NAME, SERVICE_QUERY_STATUS);
    SERVICE_STATUS_PROCESS status;

    if (!service)
        return false;

    const bool crashed = service_query(service, &status) &&
                         status.dwCurrentState == SERVICE_STOPPED &&
                         status.dwWin32ExitCode == ERROR_PROCESS_ABORTED;
    CloseServiceHandle(service);
    return crashed && !is_disabled();
}

static void restart(SC_HANDLE manager)
{
    SC_HANDLE service = OpenServiceW(manager, SERVICE_NAME, SERVICE_START);

    if (!service ||
        (!StartServiceW(service, 0, NULL) && GetLastError() != ERROR_SERVICE_ALREADY_RUNNING))
        report_failure("start", SERVICE_NAME);
    if (service)
        CloseServiceHandle(service);
}

static bool is_set_within(HANDLE event, uint32_t milliseconds)
{
    return WaitForSingleObject(event, milliseconds) != WAIT_TIMEOUT;
}

void keep_router_running(HANDLE stop)
{
    SC_HANDLE manager = OpenSCManagerW(NULL, NULL, SC_MANAGER_CONNECT);
    uint64_t restarted_at = 0;
    uint32_t delay = 0; /* in seconds */

    if (!manager)
        report_failure("watch", SERVICE_NAME);
    while (!is_set_within(stop, manager ? POLL_MS : INFINITE)) {
        if (!needs_restart(manager))
            continue;
        if (GetTickCount64() - restarted_at >= STEADY_MS)
            delay = 0;
        if (delay == 0)
            report(KEEPER_WARNING "the service %ls has crashed; restarting it", SERVICE_NAME);
        else
            report(KEEPER_WARNING "the service %ls has crashed again; restarting it in %u s",
                   SERVICE_NAME, delay);
        /* Meanwhile somebody may have started and stopped it, or disabled or removed it. */
        if (!is_set_within(stop, delay * 1000) && needs_restart(manager))
            restart(manager);
        restarted_at = GetTickCount64();
        delay = delay == 0 ? 1 : min(2 * delay, LONGEST_DELAY_SECONDS);
    }
}
