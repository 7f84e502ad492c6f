/* The prefix is as old as its service manager's process. */
#include "start.h"

#include <stdlib.h>
#include <windows.h>
/* It needs windows.h first. */
#include <tlhelp32.h>

#include "report.h"
#include "services.h"

#define MS_FROM_1601_TO_1970 UINT64_C(11644473600000)

enum {
    FILETIME_TICKS_PER_MS = 10000
};

static bool was_created_before(DWORD id, uint64_t time)
{
    HANDLE process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, id);
    FILETIME created = {0};
    FILETIME unused;

    if (!process)
        return false;

    const bool known = GetProcessTimes(process, &created, &unused, &unused, &unused);
    const uint64_t ticks = (uint64_t)created.dwHighDateTime << 32 | created.dwLowDateTime;

    CloseHandle(process);
    return known && ticks / FILETIME_TICKS_PER_MS < MS_FROM_1601_TO_1970 + time;
}

static bool was_up_before(uint64_t time)
{
    HANDLE processes = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
    PROCESSENTRY32W each = {.dwSize = sizeof each};
    bool found = false;

    for (bool more = Process32FirstW(processes, &each); more && !found;
         more = Process32NextW(processes, &each))
        found = _wcsicmp(each.szExeFile, L"services.exe") == 0 &&
                was_created_before(each.th32ProcessID, time);
    CloseHandle(processes);
    return found;
}

/* Wine's StartService does not start what a service depends on. `tried` ends a circle. */
static void start_service(const struct service_list *stopped, DWORD index, bool *tried)
{
    const struct service *service = &stopped->services[index];

    if (tried[index])
        return;
    tried[index] = true;
    for (DWORD i = 0; i < stopped->count; i++) {
        if (service_depends_on(service, &stopped->services[i]))
            start_service(stopped, i, tried);
    }
    if (!StartServiceW(service->handle, 0, NULL) && GetLastError() != ERROR_SERVICE_ALREADY_RUNNING)
        report_failure(L"start", service->name);
}

void start_services_if_up_before(uint64_t time)
{
    if (!was_up_before(time))
        return;

    const struct service_list stopped = services_list(SERVICE_INACTIVE);
    bool *tried = calloc(stopped.count + 1, sizeof *tried);

    if (!tried)
        report_failure(L"start", NULL);
    for (DWORD i = 0; tried && i < stopped.count; i++) {
        if (stopped.services[i].automatic)
            start_service(&stopped, i, tried);
    }
    free(tried);
    /* A service that has a handle open cannot be deleted, and so not installed again. */
    for (DWORD i = 0; i < stopped.count; i++)
        CloseServiceHandle(stopped.services[i].handle);
}
