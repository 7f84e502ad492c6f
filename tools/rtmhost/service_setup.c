/*
 * Installs and removes the service. Deleting a service deletes its key, which here also holds the
 * router's configuration. So that is first copied to KEPT_KEY, and stays there until it is put
 * back.
 */
#include "rtmhost/service.h"

#include <inttypes.h>
#include <wchar.h>

#include "lib/router/service_status.h"
#include "lib/text/wide.h"
#include "rtmhost/base/log.h"
#include "rtmhost/config/sources.h"

enum {
    POLL_MILLISECONDS = 50,
    STOP_WAIT_MILLISECONDS = 60 * 1000,
    DELETE_WAIT_MILLISECONDS = 5 * 1000,
    COMMAND_SIZE = 8192,
};

static bool fail_because(struct problem *problem, const char *action, DWORD error)
{
    return fail(problem, "cannot %s (%s)", action, error_text(error).text);
}

/* Copies all but the values by which the service manager knows a service. */
static DWORD copy_configuration(const wchar_t *from, const wchar_t *to)
{
    static const wchar_t *const service_values[] = {
        L"ImagePath",       L"DisplayName",   L"Description", L"Type",
        L"Start",           L"ErrorControl",  L"ObjectName",  L"PreshutdownTimeout",
        L"DependOnService", L"DependOnGroup", L"Group",       L"Tag",
        L"WOW64",
    };
    HKEY target = NULL;
    LSTATUS status =
        RegCreateKeyExW(HKEY_LOCAL_MACHINE, to, 0, NULL, 0, KEY_ALL_ACCESS, NULL, &target, NULL);

    if (status != NO_ERROR)
        return (DWORD)status;
    status = RegCopyTreeW(HKEY_LOCAL_MACHINE, from, target);
    for (size_t i = 0; i < COUNT_OF(service_values); i++)
        RegDeleteValueW(target, service_values[i]);
    RegCloseKey(target);
    return (DWORD)status;
}

static bool put_configuration_back(struct problem *problem)
{
    DWORD status = NO_ERROR;

    if (key_exists(KEPT_KEY)) {
        status = copy_configuration(KEPT_KEY, SERVICE_KEY);
        if (status == NO_ERROR)
            status = (DWORD)RegDeleteTreeW(HKEY_LOCAL_MACHINE, KEPT_KEY);
    }
    return status == NO_ERROR || fail_because(problem, "put the configuration back", status);
}

static bool stop_service(SC_HANDLE service, struct problem *problem)
{
    const ULONGLONG deadline = GetTickCount64() + STOP_WAIT_MILLISECONDS;
    SERVICE_STATUS_PROCESS status;

    while (service_query(service, &status)) {
        if (status.dwCurrentState == SERVICE_STOPPED)
            return true;
        if (GetTickCount64() >= deadline)
            return fail(problem, "the service does not stop");
        if (status.dwCurrentState == SERVICE_RUNNING)
            ControlService(service, SERVICE_CONTROL_STOP, &(SERVICE_STATUS){0});
        Sleep(POLL_MILLISECONDS);
    }
    return fail_because(problem, "examine the service", GetLastError());
}

static bool mark_for_deletion(SC_HANDLE service, struct problem *problem)
{
    if (!stop_service(service, problem))
        return false;
    RegDeleteTreeW(HKEY_LOCAL_MACHINE, KEPT_KEY);

    const DWORD status = copy_configuration(SERVICE_KEY, KEPT_KEY);
    if (status != NO_ERROR) {
        RegDeleteTreeW(HKEY_LOCAL_MACHINE, KEPT_KEY);
        return fail_because(problem, "copy the configuration", status);
    }
    return DeleteService(service) || GetLastError() == ERROR_SERVICE_MARKED_FOR_DELETE ||
           fail_because(problem, "delete the service", GetLastError());
}

/* The key goes only when the last handle to the service is closed. */
static bool await_deletion(struct problem *problem)
{
    const ULONGLONG deadline = GetTickCount64() + DELETE_WAIT_MILLISECONDS;

    while (key_exists(SERVICE_KEY)) {
        if (GetTickCount64() >= deadline)
            return fail(
                problem,
                "another program, such as rtm-run --all, holds the service open: end it, and "
                "run this again to get the configuration back from HKLM\\%ls",
                KEPT_KEY);
        Sleep(POLL_MILLISECONDS);
    }
    return true;
}

/* Sets `*existed`. With no service, what an earlier try left undone is still finished. */
static bool delete_service(SC_HANDLE manager, bool *existed, struct problem *problem)
{
    SC_HANDLE service =
        OpenServiceW(manager, SERVICE_NAME, DELETE | SERVICE_STOP | SERVICE_QUERY_STATUS);

    *existed = service != NULL;
    if (!service && GetLastError() != ERROR_SERVICE_DOES_NOT_EXIST)
        return fail_because(problem, "open the service", GetLastError());
    if (service) {
        const bool marked = mark_for_deletion(service, problem);

        CloseServiceHandle(service);
        if (!marked || !await_deletion(problem))
            return false;
    }
    return put_configuration_back(problem);
}

/* The service manager expands %NAME%, and nothing can quote that. */
static bool add_argument(wchar_t command[COMMAND_SIZE], const wchar_t *start, const wchar_t *value,
                         struct problem *problem)
{
    const size_t used = wcslen(command);

    if (wcspbrk(value, L"\"%") || (*value != L'\0' && value[wcslen(value) - 1] == L'\\'))
        return fail(problem, "a service cannot be given the path %s", to_narrow(value).text);
    if (used + wcslen(start) + wcslen(value) + sizeof " \"\"" > COMMAND_SIZE)
        return fail(problem, "the service's command line would be too long");
    (void)swprintf(&command[used], COMMAND_SIZE - used, L"%ls\"%ls%ls\"", used > 0 ? L" " : L"",
                   start, value);
    return true;
}

/* The path is made absolute, because a service starts in another folder. */
static bool add_path(wchar_t command[COMMAND_SIZE], const wchar_t *option, const wchar_t *path,
                     struct problem *problem)
{
    wchar_t full[PATH_SIZE];

    if (!path)
        return true;
    if (GetFullPathNameW(path, PATH_SIZE, full, NULL) - 1 >= PATH_SIZE - 1)
        return fail(problem, "the path %.200s is too long", to_narrow(path).text);
    return add_argument(command, option, full, problem);
}

static bool write_command(const struct run_options *options, wchar_t command[COMMAND_SIZE],
                          struct problem *problem)
{
    const struct config *given = &options->sources.command_line;
    wchar_t program[PATH_SIZE];

    if (GetModuleFileNameW(NULL, program, PATH_SIZE) - 1 >= PATH_SIZE - 1)
        return fail(problem, "the path of rtmhost.exe is too long");

    bool valid = add_argument(command, L"", program, problem) &&
                 add_argument(command, L"--service", L"", problem) &&
                 add_path(command, L"--config=", options->sources.file, problem) &&
                 add_path(command, L"--log=", options->log, problem) &&
                 (!options->trace || add_argument(command, L"--trace", L"", problem));

    for (size_t i = 0; valid && i < given->protocols.count; i++) {
        const struct protocol_config *protocol = &given->protocols.at[i];
        wchar_t option[sizeof "--protocol6=4294967295="];

        (void)swprintf(option, COUNT_OF(option), L"--protocol%ls=%u%ls",
                       protocol->family == FAMILY_IPV6 ? L"6" : L"", protocol->id,
                       protocol->dll[0] != L'\0' ? L"=" : L"");
        valid = add_argument(command, option, protocol->dll, problem);
    }
    return valid;
}

/* Only a new service takes the architecture of its caller, so one that exists is not edited. */
static bool install(SC_HANDLE manager, const struct run_options *options, struct problem *problem)
{
    wchar_t command[COMMAND_SIZE] = L"";
    bool existed = false;

    if (!write_command(options, command, problem) || !delete_service(manager, &existed, problem))
        return false;

    SC_HANDLE service =
        CreateServiceW(manager, SERVICE_NAME, L"Routing and Remote Access", SERVICE_QUERY_STATUS,
                       SERVICE_WIN32_OWN_PROCESS, SERVICE_AUTO_START, SERVICE_ERROR_NORMAL, command,
                       NULL, NULL, NULL, NULL, NULL);
    if (!service)
        return fail_because(problem, "create the service", GetLastError());
    CloseServiceHandle(service);
    log_info("the service RemoteAccess is %s; it starts with the Wine prefix, or by 'net start "
             "RemoteAccess'",
             existed ? "stopped and replaced" : "installed");
    return true;
}

static bool uninstall(SC_HANDLE manager, struct problem *problem)
{
    bool existed = false;

    if (!delete_service(manager, &existed, problem))
        return false;
    log_info("%s", existed ? "the service RemoteAccess is removed, and its configuration kept"
                           : "there is no service RemoteAccess");
    return true;
}

/* `options` is NULL to remove the service. */
static bool set_up(const struct run_options *options)
{
    SC_HANDLE manager = OpenSCManagerW(NULL, NULL, SC_MANAGER_ALL_ACCESS);
    struct problem problem;
    bool done = false;

    if (manager) {
        done = options ? install(manager, options, &problem) : uninstall(manager, &problem);
        CloseServiceHandle(manager);
    } else {
        fail_because(&problem, "reach the service manager", GetLastError());
    }
    if (!done)
        log_error("%s", problem.text);
    return done;
}

bool service_install(const struct run_options *options)
{
    return set_up(options);
}

bool service_remove(void)
{
    return set_up(NULL);
}
