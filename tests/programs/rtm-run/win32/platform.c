#include "programs/rtm-run/platform.h"

#include <stdio.h>
#include <stdlib.h>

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

static uint32_t result_of(BOOL succeeded)
{
    return succeeded ? NO_ERROR : GetLastError();
}

static uint32_t start_puppet(const char *name, DWORD flags)
{
    char self[MAX_PATH];
    char line[MAX_PATH];
    STARTUPINFOA startup = {.cb = sizeof startup};
    PROCESS_INFORMATION child;

    GetModuleFileNameA(NULL, self, sizeof self);
    snprintf(line, sizeof line, "puppet %s", name);
    return result_of(
        CreateProcessA(self, line, NULL, NULL, TRUE, flags, NULL, NULL, &startup, &child));
}

HANDLE platform_make_event(void)
{
    return CreateEventA(NULL, TRUE, FALSE, NULL);
}

static uint32_t crash(const struct words *words)
{
    (void)words;
    SetErrorMode(SEM_NOGPFAULTERRORBOX);
    RaiseException(EXCEPTION_ACCESS_VIOLATION, EXCEPTION_NONCONTINUABLE, 0, NULL);
    return ERROR_CAN_NOT_COMPLETE;
}

static uint32_t load(const struct words *words)
{
    static HMODULE loaded;

    loaded = LoadLibraryA(words->at[0]);
    return result_of(loaded != NULL);
}

static uint32_t spawn(const struct words *words)
{
    return start_puppet(words->at[0], 0);
}

static uint32_t detach(const struct words *words)
{
    return start_puppet(words->at[0], DETACHED_PROCESS);
}

static uint32_t be_polite(const struct words *words)
{
    (void)words;
    return result_of(SetConsoleCtrlHandler(stop_when_asked, TRUE));
}

static uint32_t be_tidy(const struct words *words)
{
    (void)words;
    return result_of(SetConsoleCtrlHandler(tidy_up_when_asked, TRUE));
}

static uint32_t be_stubborn(const struct words *words)
{
    (void)words;
    return result_of(SetConsoleCtrlHandler(refuse_to_stop, TRUE));
}

const struct verb platform_verbs[] = {
    {"crash", crash},
    {"load", load},
    {"spawn", spawn},
    {"detach", detach},
    {"be-polite", be_polite},
    {"be-tidy", be_tidy},
    {"be-stubborn", be_stubborn},
    {NULL, NULL},
};
