/* The puppet as a service. When it is stopped, it leaves its tables and makes NAME.stopped. */
#include <stdio.h>
#include <stdlib.h>

#include "programs/rtm-run/platform.h"
#include "programs/rtm-run/puppet.h"

static const char *puppet_name;
static SERVICE_STATUS_HANDLE service;
static HANDLE stop_asked;

static void report(DWORD state)
{
    SERVICE_STATUS status = {.dwServiceType = SERVICE_WIN32_OWN_PROCESS,
                             .dwCurrentState = state,
                             .dwControlsAccepted =
                                 state == SERVICE_RUNNING ? SERVICE_ACCEPT_STOP : 0};

    MUST(!SetServiceStatus(service, &status));
}

static void WINAPI take_control(DWORD control)
{
    if (control != SERVICE_CONTROL_STOP)
        return;
    report(SERVICE_STOP_PENDING);
    SetEvent(stop_asked);
}

static DWORD WINAPI take_commands(LPVOID unused)
{
    (void)unused;
    puppet_take_commands(puppet_name);
    ExitProcess(EXIT_FAILURE);
}

static void WINAPI run_service(DWORD count, LPSTR *arguments)
{
    char path[MAX_PATH];

    (void)count;
    stop_asked = CreateEventA(NULL, TRUE, FALSE, NULL);
    service = RegisterServiceCtrlHandlerA(arguments[0], take_control);
    MUST(!stop_asked || !service);
    report(SERVICE_RUNNING);

    HANDLE thread = CreateThread(NULL, 0, take_commands, NULL, 0, NULL);

    MUST(!thread || !CloseHandle(thread));
    WaitForSingleObject(stop_asked, INFINITE);

    puppet_leave_all();
    snprintf(path, sizeof path, "%s.stopped", puppet_name);

    FILE *note = fopen(path, "wb");

    MUST(!note || fclose(note) != 0);
    report(SERVICE_STOPPED);
}

void platform_be_service(const char *name)
{
    static char any_name[] = "";
    const SERVICE_TABLE_ENTRYA services[] = {{any_name, run_service}, {NULL, NULL}};

    puppet_name = name;
    ExitProcess(StartServiceCtrlDispatcherA(services) ? EXIT_SUCCESS : EXIT_FAILURE);
}
