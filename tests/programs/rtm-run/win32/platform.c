#include "programs/rtm-run/platform.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "programs/rtm-run/puppet.h"

enum {
    STATUS_WHEN_ASKED = 42
};

static BOOL WINAPI stop_when_asked(DWORD event)
{
    ExitProcess(event == CTRL_C_EVENT ? STATUS_WHEN_ASKED : EXIT_FAILURE);
}

static BOOL WINAPI tidy_up_when_asked(DWORD event)
{
    puppet_leave_all();
    ExitProcess(event == CTRL_C_EVENT ? EXIT_SUCCESS : EXIT_FAILURE);
}

static BOOL WINAPI refuse_to_stop(DWORD event)
{
    printf("ignored event %lu\n", event);
    fflush(stdout);
    return TRUE;
}

static bool spawn(const char *name, DWORD flags)
{
    char self[MAX_PATH];
    char line[MAX_PATH];
    STARTUPINFOA startup = {.cb = sizeof startup};
    PROCESS_INFORMATION child;

    GetModuleFileNameA(NULL, self, sizeof self);
    snprintf(line, sizeof line, "puppet %s", name);
    return CreateProcessA(self, line, NULL, NULL, TRUE, flags, NULL, NULL, &startup, &child);
}

HANDLE platform_make_event(void)
{
    return CreateEventA(NULL, TRUE, FALSE, NULL);
}

bool platform_obey(const char *command, const char *argument)
{
    if (strcmp(command, "crash") == 0) {
        SetErrorMode(SEM_NOGPFAULTERRORBOX);
        RaiseException(EXCEPTION_ACCESS_VIOLATION, EXCEPTION_NONCONTINUABLE, 0, NULL);
    }
    if (strcmp(command, "load") == 0) {
        static HMODULE loaded;

        loaded = LoadLibraryA(argument);
        return loaded != NULL;
    }
    if (strcmp(command, "spawn") == 0)
        return spawn(argument, 0);
    if (strcmp(command, "detach") == 0)
        return spawn(argument, DETACHED_PROCESS);
    if (strcmp(command, "be-polite") == 0)
        return SetConsoleCtrlHandler(stop_when_asked, TRUE);
    if (strcmp(command, "be-tidy") == 0)
        return SetConsoleCtrlHandler(tidy_up_when_asked, TRUE);
    return strcmp(command, "be-stubborn") == 0 && SetConsoleCtrlHandler(refuse_to_stop, TRUE);
}
