/*
 * Runs the manager on the service's thread, and reports its states. rtm-run restarts the service if
 * its process ends in the state "running", so every deliberate stop must leave that state first.
 */
#include "rtmhost/service.h"

#include <psapi.h>
#include <wchar.h>

#include "common/command_line.h"
#include "common/output.h"
#include "lib/text/wide.h"
#include "rtmhost/base/log.h"
#include "rtmhost/base/watchdog.h"

static struct run_options service_options;
static SERVICE_STATUS_HANDLE status_handle;

static void report(DWORD state, int exit_status)
{
    SERVICE_STATUS status = {
        .dwServiceType = SERVICE_WIN32_OWN_PROCESS,
        .dwCurrentState = state,
        .dwControlsAccepted =
            state == SERVICE_RUNNING ? SERVICE_ACCEPT_STOP | SERVICE_ACCEPT_SHUTDOWN : 0,
        .dwWin32ExitCode = exit_status != 0 ? ERROR_SERVICE_SPECIFIC_ERROR : NO_ERROR,
        .dwServiceSpecificExitCode = (DWORD)exit_status,
        .dwWaitHint = 2 * STOP_SECONDS * 1000,
    };

    SetServiceStatus(status_handle, &status);
}

static void report_stopping(void)
{
    report(SERVICE_STOP_PENDING, 0);
}

static void report_failure(void)
{
    report(SERVICE_STOPPED, EXIT_FAILURE);
}

static void WINAPI on_control(DWORD control)
{
    if (control == SERVICE_CONTROL_STOP || control == SERVICE_CONTROL_SHUTDOWN)
        shutdown_request();
}

/*
 * Wine would start its debugger, whose dialog keeps the dead router's process alive until somebody
 * answers. The calls here take no lock of the loader, which a protocol may hold.
 */
static LONG WINAPI on_crash(EXCEPTION_POINTERS *crash)
{
    const EXCEPTION_RECORD *exception = crash->ExceptionRecord;
    wchar_t path[MAX_PATH] = L"";

    GetMappedFileNameW(GetCurrentProcess(), exception->ExceptionAddress, path, MAX_PATH - 1);

    const wchar_t *file = wcsrchr(path, L'\\');
    log_error("crashed with exception 0x%08lx at %p, in %s", exception->ExceptionCode,
              exception->ExceptionAddress, file ? to_narrow(&file[1]).text : "no file's code");
    if (shutdown_await(0))
        report_failure();
    TerminateProcess(GetCurrentProcess(), exception->ExceptionCode);
    return EXCEPTION_EXECUTE_HANDLER;
}

static const wchar_t *default_log(void)
{
    static wchar_t path[MAX_PATH + sizeof "\\logs\\rtmhost.log"];

    wcscpy(&path[GetWindowsDirectoryW(path, MAX_PATH)], L"\\logs");
    CreateDirectoryW(path, NULL);
    wcscat(path, L"\\rtmhost.log");
    return path;
}

static void WINAPI serve(DWORD count, wchar_t **arguments)
{
    static const struct shutdown_observer observer = {report_stopping, report_failure};

    (void)count;
    (void)arguments;
    status_handle = RegisterServiceCtrlHandlerW(SERVICE_NAME, on_control);
    report(SERVICE_START_PENDING, 0);
    shutdown_observe(&observer);
    /* The mode keeps the debugger away even if a protocol's C library replaces the filter. */
    SetErrorMode(GetErrorMode() | SEM_NOGPFAULTERRORBOX);
    SetUnhandledExceptionFilter(on_crash);

    int status = manager_prepare(&service_options, true);
    if (status == EXIT_SUCCESS) {
        /* Wine starts one service at a time, and its network driver may be waiting its turn. */
        report(SERVICE_RUNNING, 0);
        status = manager_run(true);
    }
    log_flush();
    report(SERVICE_STOPPED, status);
    TerminateProcess(GetCurrentProcess(), (UINT)status);
}

int service_run(const struct run_options *options)
{
    static wchar_t name[] = SERVICE_NAME;
    static const SERVICE_TABLE_ENTRYW table[] = {{name, serve}, {NULL, NULL}};

    service_options = *options;
    if (!service_options.log)
        service_options.log = default_log();

    /* The service's thread ends the process, with the status that it has. */
    if (StartServiceCtrlDispatcherW(table))
        Sleep(INFINITE);
    message("rtmhost: only the service manager can give --service: see --install-service");
    return EXIT_USAGE;
}
