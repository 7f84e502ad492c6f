/* Lists, starts and stops the Wine prefix's services. Drivers are left out. */
#include <stdio.h>
#include <string.h>
#include <winsock2.h>
/* This header needs windows.h, which winsock2.h includes, first. */
#include <tlhelp32.h>

#include "keeper.h"
#include "lib/base/array.h"
#include "lib/base/wine_module.h"
#include "lib/os/win32_thread.h"
#include "lib/router/service_status.h"

#define MS_FROM_1601_TO_1970 UINT64_C(11644473600000)

enum {
    FILETIME_TICKS_PER_MS = 10000,
    POLL_MS = 20,
};

enum progress {
    PROGRESS_WAITING,
    PROGRESS_BEGUN,  /* to start the service, or to stop it */
    PROGRESS_FAILED, /* to stop it */
    PROGRESS_DONE,
};

struct service {
    const wchar_t *name;
    SC_HANDLE handle;
    DWORD process;
    bool automatic;
    /* These three may be NULL. A list ends with an empty text. */
    const wchar_t *group;
    const wchar_t *needed_services;
    const wchar_t *needed_groups;
    enum progress progress;
    HANDLE stopping_thread;
};

/* A list is never freed, as the keeper makes two at most. */
struct services {
    ARRAY_OF(struct service);
    bool complete; /* if not, rtm-run has been told why */
};

void report_failure(const char *action, const wchar_t *service)
{
    const DWORD error = GetLastError();

    report(KEEPER_WARNING "cannot %s the service%s%s: Windows error %lu", action,
           service ? " " : "s", to_narrow(service ? service : L"").text, error);
}

static bool enumerate(SC_HANDLE manager, DWORD state, ENUM_SERVICE_STATUS_PROCESSW **entries,
                      DWORD *count)
{
    DWORD size = 0;
    DWORD needed;

    while (!EnumServicesStatusExW(manager, SC_ENUM_PROCESS_INFO, SERVICE_WIN32, state,
                                  (BYTE *)*entries, size, &needed, count, NULL, NULL)) {
        if (GetLastError() != ERROR_MORE_DATA)
            return false;
        size += needed;
        *entries = or_exit(realloc(*entries, size));
    }
    return true;
}

/* A text or a list of texts from under the service's key, or NULL. The caller frees it. */
static wchar_t *read_setting(const wchar_t *service, const wchar_t *subkey, const wchar_t *name)
{
    const DWORD types = RRF_RT_REG_SZ | RRF_RT_REG_MULTI_SZ;
    wchar_t key[2 * MAX_PATH];
    DWORD size = 0;

    swprintf(key, ARRAYSIZE(key), L"System\\CurrentControlSet\\Services\\%ls%ls", service, subkey);
    if (RegGetValueW(HKEY_LOCAL_MACHINE, key, name, types, NULL, NULL, &size) != ERROR_SUCCESS)
        return NULL;

    wchar_t *text = allocate_zeroed(size + 2 * sizeof *text);

    if (RegGetValueW(HKEY_LOCAL_MACHINE, key, name, types, NULL, text, &size) != ERROR_SUCCESS)
        *text = L'\0';
    return text;
}

static bool add_service(struct services *list, SC_HANDLE manager,
                        const ENUM_SERVICE_STATUS_PROCESSW *entry)
{
    const DWORD access = SERVICE_QUERY_CONFIG | SERVICE_QUERY_STATUS | SERVICE_START | SERVICE_STOP;
    const wchar_t *name = entry->lpServiceName;
    union {
        QUERY_SERVICE_CONFIGW fields;
        BYTE bytes[8192]; /* the most that a configuration can take */
    } config;
    DWORD needed;
    SC_HANDLE handle = OpenServiceW(manager, name, access);

    if (!handle || !QueryServiceConfigW(handle, &config.fields, sizeof config, &needed))
        return false;
    /* Wine's service manager stores dependencies, but has no call that tells them. */
    *ARRAY_ADD(list) =
        (struct service){.name = or_exit(_wcsdup(name)),
                         .handle = handle,
                         .process = entry->ServiceStatusProcess.dwProcessId,
                         .automatic = config.fields.dwStartType == SERVICE_AUTO_START,
                         .group = read_setting(name, L"", L"Group"),
                         .needed_services = read_setting(name, L"", L"DependOnService"),
                         .needed_groups = read_setting(name, L"", L"DependOnGroup")};
    return true;
}

/* `state` is SERVICE_ACTIVE or SERVICE_STATE_ALL. */
static struct services list_services(DWORD state)
{
    SC_HANDLE manager = OpenSCManagerW(NULL, NULL, SC_MANAGER_ENUMERATE_SERVICE);
    ENUM_SERVICE_STATUS_PROCESSW *entries = NULL;
    DWORD count = 0;
    const bool listed = manager && enumerate(manager, state, &entries, &count);
    struct services list = {.complete = listed};

    if (!listed)
        report_failure("list", NULL);
    for (DWORD i = 0; listed && entries && i < count; i++) {
        if (!add_service(&list, manager, &entries[i])) {
            report_failure("examine", entries[i].lpServiceName);
            list.complete = false;
        }
    }
    free(entries);
    return list;
}

static bool is_among(const wchar_t *name, const wchar_t *list)
{
    for (const wchar_t *each = list; name && each && *each; each += wcslen(each) + 1) {
        if (_wcsicmp(each, name) == 0)
            return true;
    }
    return false;
}

static bool depends_on(const struct service *service, const struct service *other)
{
    return is_among(other->name, service->needed_services) ||
           is_among(other->group, service->needed_groups);
}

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

/* The Wine prefix has been up for as long as its service manager's process. */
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

/* Wine's StartService does not start what a service depends on. Dependencies may form a cycle. */
static void start_service(const struct services *list, struct service *service)
{
    if (service->progress != PROGRESS_WAITING)
        return;
    service->progress = PROGRESS_BEGUN;
    for (size_t i = 0; i < list->count; i++) {
        if (depends_on(service, &list->at[i]))
            start_service(list, &list->at[i]);
    }
    if (!StartServiceW(service->handle, 0, NULL) && GetLastError() != ERROR_SERVICE_ALREADY_RUNNING)
        report_failure("start", service->name);
}

void start_services_if_up_before(uint64_t time)
{
    if (!was_up_before(time))
        return;

    /* A service that has crashed may still be listed as active. */
    const struct services list = list_services(SERVICE_STATE_ALL);
    SERVICE_STATUS_PROCESS status;

    for (size_t i = 0; i < list.count; i++) {
        if (service_query(list.at[i].handle, &status) && status.dwCurrentState != SERVICE_STOPPED)
            list.at[i].progress = PROGRESS_DONE;
    }
    for (size_t i = 0; i < list.count; i++) {
        if (list.at[i].automatic)
            start_service(&list, &list.at[i]);
    }
    /* A service that has a handle open cannot be deleted, and so not installed again. */
    for (size_t i = 0; i < list.count; i++)
        CloseServiceHandle(list.at[i].handle);
}

static bool is_wines_file(const wchar_t *path)
{
    char start[2 * sizeof(IMAGE_DOS_HEADER)] = "";
    FILE *file = _wfopen(path, L"rb");

    if (!file)
        return false;

    const bool whole = fread(start, sizeof start - 1, 1, file) == 1;

    (void)fclose(file);
    return whole && is_wines_own(start);
}

/* svchost.exe is Wine's, whoever's DLL it runs. */
static bool hosts_foreign_dll(const struct service *service)
{
    wchar_t *dll = read_setting(service->name, L"\\Parameters", L"ServiceDll");
    const bool foreign = dll && !is_wines_file(dll);

    free(dll);
    return foreign;
}

/* The service must be running. Its folder would say nothing, as others install in system32 too. */
static bool is_wines_service(const struct service *service)
{
    wchar_t path[MAX_PATH];
    DWORD length = MAX_PATH;
    HANDLE process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, service->process);

    if (!process)
        return false;

    const bool named = QueryFullProcessImageNameW(process, 0, path, &length);

    CloseHandle(process);
    return named && is_wines_file(path) && !hosts_foreign_dll(service);
}

/*
 * Each service is stopped by a thread of its own, because ControlService waits for a handler that
 * may never return. The thread's exit code is whether the service has stopped.
 */
static DWORD WINAPI stop_service(void *argument)
{
    const struct service *service = argument;
    SERVICE_STATUS_PROCESS status;

    for (bool asked = false; service_query(service->handle, &status); Sleep(POLL_MS)) {
        const DWORD state = status.dwCurrentState;

        if (state == SERVICE_STOPPED)
            return true;
        /* A service that is between two states takes no control. */
        if (asked || (state != SERVICE_RUNNING && state != SERVICE_PAUSED))
            continue;
        if (!(status.dwControlsAccepted & SERVICE_ACCEPT_STOP))
            return false;
        /* A service that exits at once fails the call, so only its state counts. */
        ControlService(service->handle, SERVICE_CONTROL_STOP, &(SERVICE_STATUS){0});
        asked = true;
    }
    report_failure("examine", service->name);
    return false;
}

static bool is_unfinished(const struct service *service)
{
    return service->progress == PROGRESS_WAITING || service->progress == PROGRESS_BEGUN;
}

static bool awaits_dependant(const struct services *running, const struct service *service)
{
    for (size_t i = 0; i < running->count; i++) {
        const struct service *other = &running->at[i];

        if (other != service && is_unfinished(other) && depends_on(other, service))
            return true;
    }
    return false;
}

/* Returns whether the attempt to stop the service has just ended. */
static bool advance(const struct services *running, struct service *service, bool hurried)
{
    DWORD stopped = false;

    if (service->progress == PROGRESS_WAITING && (hurried || !awaits_dependant(running, service))) {
        service->progress = PROGRESS_BEGUN;
        service->stopping_thread = win32_thread_create(stop_service, service);
        if (!service->stopping_thread)
            report_failure("stop", service->name);
    }
    if (service->progress != PROGRESS_BEGUN ||
        (GetExitCodeThread(service->stopping_thread, &stopped) && stopped == STILL_ACTIVE))
        return false;
    service->progress = stopped ? PROGRESS_DONE : PROGRESS_FAILED;
    return true;
}

/* Returns whether any service has yet to stop. */
static bool report_running(const struct services *running)
{
    char names[KEEPER_LINE_BYTES] = "";

    for (size_t i = 0; i < running->count; i++) {
        if (running->at[i].progress != PROGRESS_DONE)
            text_append(names, sizeof names, "%s%s", *names ? ", " : "",
                        to_narrow(running->at[i].name).text);
    }
    report(KEEPER_RUNNING "%s", names);
    return *names;
}

bool stop_services(HANDLE hurry)
{
    const struct services running = list_services(SERVICE_ACTIVE);
    size_t left = 0;

    for (size_t i = 0; i < running.count; i++) {
        if (is_wines_service(&running.at[i]))
            running.at[i].progress = PROGRESS_DONE;
        else
            left++;
    }

    bool some_run = report_running(&running);

    for (; left > 0; Sleep(POLL_MS)) {
        const bool hurried = WaitForSingleObject(hurry, 0) == WAIT_OBJECT_0;

        for (size_t i = 0; i < running.count; i++) {
            if (advance(&running, &running.at[i], hurried)) {
                left--;
                some_run = report_running(&running);
            }
        }
    }
    return running.complete && !some_run;
}
