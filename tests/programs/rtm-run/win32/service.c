/*
 * service.exe NAME MANNER is a service that appends what befalls it to C:\services.log. Its manner
 * is what it does about STOP:
 *
 *     prompt     stops
 *     slow       stops, a little later
 *     stuck      never returns from its handler
 *     deaf       does not accept it
 *     brief      has stopped by itself long before
 *
 * service.exe NAME MANNER install [DEPENDENCY] registers it, to start with the prefix.
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

enum {
    SLOW_MS = 300
};

static char *name;
static const char *manner;
static SERVICE_STATUS_HANDLE status_handle;

static bool is(const char *word)
{
    return strcmp(manner, word) == 0;
}

static void record(const char *event)
{
    char line[256];
    DWORD written;
    const int length = snprintf(line, sizeof line, "%s %s\n", name, event);
    HANDLE log = CreateFileA("C:\\services.log", FILE_APPEND_DATA,
                             FILE_SHARE_READ | FILE_SHARE_WRITE, NULL, OPEN_ALWAYS, 0, NULL);

    WriteFile(log, line, (DWORD)length, &written, NULL);
    CloseHandle(log);
}

static void report(DWORD state)
{
    SERVICE_STATUS status = {.dwServiceType = SERVICE_WIN32_OWN_PROCESS, .dwCurrentState = state};

    if (state == SERVICE_RUNNING && !is("deaf"))
        status.dwControlsAccepted = SERVICE_ACCEPT_STOP;
    SetServiceStatus(status_handle, &status);
}

static DWORD WINAPI stop(void *unused)
{
    (void)unused;
    Sleep(is("slow") ? SLOW_MS : 0);
    record("stopped");
    report(SERVICE_STOPPED);
    return 0;
}

static void WINAPI obey(DWORD control)
{
    if (control != SERVICE_CONTROL_STOP)
        return;
    record("asked");
    Sleep(is("stuck") ? INFINITE : 0);
    report(SERVICE_STOP_PENDING);
    CloseHandle(CreateThread(NULL, 0, stop, NULL, 0, NULL));
}

/* It returns at once, as a service may. */
static void WINAPI start(DWORD count, char **arguments)
{
    (void)count;
    (void)arguments;
    status_handle = RegisterServiceCtrlHandlerA(name, obey);
    record("started");
    report(SERVICE_RUNNING);
    if (is("brief"))
        report(SERVICE_STOPPED);
}

static bool install(const char *dependency)
{
    char self[MAX_PATH] = "";
    char command[2 * MAX_PATH];
    char dependencies[MAX_PATH] = "";

    GetModuleFileNameA(NULL, self, sizeof self);
    snprintf(command, sizeof command, "\"%s\" \"%s\" %s", self, name, manner);
    snprintf(dependencies, sizeof dependencies - 1, "%s", dependency ? dependency : "");
    return CreateServiceA(OpenSCManagerA(NULL, NULL, SC_MANAGER_ALL_ACCESS), name, name,
                          SERVICE_ALL_ACCESS, SERVICE_WIN32_OWN_PROCESS, SERVICE_AUTO_START,
                          SERVICE_ERROR_NORMAL, command, NULL, NULL, dependencies, NULL, NULL);
}

int main(int count, char **arguments)
{
    if (count < 3)
        return EXIT_FAILURE;
    name = arguments[1];
    manner = arguments[2];
    if (count > 3)
        return install(arguments[4]) ? EXIT_SUCCESS : EXIT_FAILURE;
    return StartServiceCtrlDispatcherA((SERVICE_TABLE_ENTRYA[]){{name, start}, {0}}) ? EXIT_SUCCESS
                                                                                     : EXIT_FAILURE;
}
