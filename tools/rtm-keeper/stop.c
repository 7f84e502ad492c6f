/* Each service gets a thread, because ControlService waits for a handler that may never return. */
#include "stop.h"

#include <stdlib.h>

#include "report.h"
#include "services.h"

enum {
    POLL_MS = 20
};

struct job {
    const struct service *service;
    HANDLE thread;
    bool begun;
    bool ended;
    bool stopped; /* as it may not be, though the job has ended */
};

/* The thread's exit code is whether the service has stopped. */
static DWORD WINAPI stop_service(void *argument)
{
    const struct service *service = ((const struct job *)argument)->service;
    SERVICE_STATUS status;

    for (bool asked = false; QueryServiceStatus(service->handle, &status); Sleep(POLL_MS)) {
        const DWORD state = status.dwCurrentState;

        if (state == SERVICE_STOPPED)
            return true;
        /* One that is between two states takes no control. */
        if (asked || (state != SERVICE_RUNNING && state != SERVICE_PAUSED))
            continue;
        if (!(status.dwControlsAccepted & SERVICE_ACCEPT_STOP))
            return false;
        /* A service that exits at once fails the call, so only its state counts. */
        ControlService(service->handle, SERVICE_CONTROL_STOP, &status);
        asked = true;
    }
    report_failure(L"examine", service->name);
    return false;
}

static bool awaits_dependant(const struct job *job, const struct job *jobs, DWORD count)
{
    for (const struct job *other = jobs; other < jobs + count; other++) {
        if (other != job && !other->ended && service_depends_on(other->service, job->service))
            return true;
    }
    return false;
}

static void begin(struct job *job)
{
    job->begun = true;
    job->thread = CreateThread(NULL, 0, stop_service, job, 0, NULL);
    if (!job->thread)
        report_failure(L"stop", job->service->name);
}

static bool has_just_ended(struct job *job)
{
    DWORD stopped = false;

    if (!job->begun || job->ended ||
        (job->thread && GetExitCodeThread(job->thread, &stopped) && stopped == STILL_ACTIVE))
        return false;
    job->ended = true;
    job->stopped = stopped;
    return true;
}

/* Returns whether there are any. */
static bool report_running(const struct job *jobs, DWORD count)
{
    wchar_t names[KEEPER_LINE_BYTES] = L"";

    for (const struct job *job = jobs; job < jobs + count; job++) {
        const size_t used = wcslen(names);

        if (!job->stopped)
            _snwprintf(names + used, ARRAYSIZE(names) - 1 - used, L"%ls%ls", used ? L", " : L"",
                       job->service->name);
    }
    report(KEEPER_RUNNING, names);
    return *names;
}

bool stop_services(HANDLE hurry)
{
    const struct service_list running = services_list(SERVICE_ACTIVE);
    struct job *jobs = calloc(running.count + 1, sizeof *jobs);
    DWORD count = 0;

    if (!jobs) {
        report_failure(L"stop", NULL);
        return false;
    }
    for (DWORD i = 0; i < running.count; i++) {
        if (!service_is_wines(&running.services[i]))
            jobs[count++].service = &running.services[i];
    }

    bool some_run = report_running(jobs, count);

    for (DWORD left = count; left > 0; Sleep(POLL_MS)) {
        const bool hurried = WaitForSingleObject(hurry, 0) == WAIT_OBJECT_0;

        for (struct job *job = jobs; job < jobs + count; job++) {
            if (!job->begun && (hurried || !awaits_dependant(job, jobs, count)))
                begin(job);
            if (has_just_ended(job)) {
                left--;
                some_run = report_running(jobs, count);
            }
        }
    }
    free(jobs);
    return running.complete && !some_run;
}
