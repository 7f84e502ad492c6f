/*
 * Runs the catalogue on Windows or Wine.
 *
 * The first process only supervises. A worker, the same program, runs test after test until one
 * fails or crashes, and a new worker takes over at the next. So a failure cannot harm later tests,
 * and a clean run pays for two processes instead of one a test.
 */
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "check.h"
#include "harness/catalogue.h"
#include "harness/platform.h"

/* Set for a worker, to the name of the memory that it shares with its supervisor. */
#define PROGRESS_VARIABLE "RTM_CONFORMANCE_PROGRESS"

enum {
    POLL_MS = 500,
    EXIT_REPORTED_FAILURE = 70
};

enum outcome {
    WORKER_FINISHED,
    WORKER_FAILED,
    WORKER_HUNG
};

struct progress {
    /* The test that is running, or the next to run. */
    atomic_uint index;
    struct tally tally;
};

static struct progress *progress;

static const char *running_name(void)
{
    return progress->index < test_count() ? test_at(progress->index)->name : "the end of the run";
}

void ck_abort_msg(const char *format, ...)
{
    static atomic_flag reporting = ATOMIC_FLAG_INIT;
    va_list arguments;

    /* Of several threads that fail together, the first speaks and ends the others. */
    if (atomic_flag_test_and_set(&reporting))
        Sleep(INFINITE);
    printf("FAIL %s\n    ", running_name());
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    puts("");
    (void)fflush(stdout);
    if (tested.clean_up)
        tested.clean_up();
    /* Not exit(): the DLL may be in no state to be unloaded. */
    TerminateProcess(GetCurrentProcess(), EXIT_REPORTED_FAILURE);
    abort();
}

static LONG WINAPI report_crash(EXCEPTION_POINTERS *crash)
{
    ck_abort_msg("exception 0x%08lx at %p", crash->ExceptionRecord->ExceptionCode,
                 crash->ExceptionRecord->ExceptionAddress);
}

static _Noreturn void give_up(const char *action)
{
    (void)fprintf(stderr, "cannot %s: error %lu\n", action, GetLastError());
    exit(EXIT_FAILURE);
}

static void share_progress(const char *name)
{
    HANDLE memory =
        CreateFileMappingA(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE, 0, sizeof *progress, name);

    progress = memory ? MapViewOfFile(memory, FILE_MAP_WRITE, 0, 0, 0) : NULL;
    if (!progress)
        give_up("share memory between supervisor and worker");
}

static int work(const struct options *options)
{
    SetUnhandledExceptionFilter(report_crash);
    do {
        run_test(progress->index);
        progress->tally.passed[test_at(progress->index)->basis]++;
    } while (++progress->index < test_count() && !options->isolate);
    return EXIT_SUCCESS;
}

static HANDLE start_worker(void)
{
    static WCHAR program[32768];
    STARTUPINFOW startup = {.cb = sizeof startup,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                            .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                            .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION worker;

    (void)fflush(stdout);
    if (!GetModuleFileNameW(NULL, program, ARRAYSIZE(program)) ||
        !CreateProcessW(program, GetCommandLineW(), NULL, NULL, TRUE, 0, NULL, NULL, &startup,
                        &worker))
        give_up("start a worker");
    CloseHandle(worker.hThread);
    return worker.hProcess;
}

static enum outcome watch_worker(HANDLE worker)
{
    unsigned watched = progress->index;
    uint64_t since = monotonic_ms();
    DWORD status = 0;

    while (WaitForSingleObject(worker, POLL_MS) == WAIT_TIMEOUT) {
        if (progress->index != watched) {
            watched = progress->index;
            since = monotonic_ms();
        } else if (monotonic_ms() - since > HANG_SECONDS * 1000ULL) {
            TerminateProcess(worker, EXIT_FAILURE);
            printf("HUNG %s\n    no result in %d s; the run ends here\n", running_name(),
                   HANG_SECONDS);
            return WORKER_HUNG;
        }
    }
    GetExitCodeProcess(worker, &status);
    if (status != EXIT_SUCCESS && status != EXIT_REPORTED_FAILURE)
        printf("FAIL %s\n    the process ended with status 0x%lx\n", running_name(), status);
    return status == EXIT_SUCCESS ? WORKER_FINISHED : WORKER_FAILED;
}

static int supervise(void)
{
    char name[64];
    char dll[4 * MAX_PATH] = "";
    enum outcome outcome = WORKER_FINISHED;

    (void)snprintf(name, sizeof name, "rtm-conformance-%lu", GetCurrentProcessId());
    share_progress(name);
    set_environment(PROGRESS_VARIABLE, name);
    GetModuleFileNameA(GetModuleHandleA(tested.dll), dll, sizeof dll - 1);
    printf("Testing %s (%d-bit)\n", dll, (int)(8 * sizeof(void *)));
    name_tests_left_out();

    while (progress->index < test_count() && outcome != WORKER_HUNG) {
        HANDLE worker = start_worker();
        outcome = watch_worker(worker);
        CloseHandle(worker);
        if (outcome == WORKER_FINISHED)
            continue;
        /* A worker that dies after its last test does so in unloading, which nothing documents. */
        bool in_test = progress->index < test_count();
        progress->tally.failed[in_test ? test_at(progress->index++)->basis : BASIS_INFERRED]++;
    }
    return report(&progress->tally);
}

int main(int argc, char **argv)
{
    const char *progress_name = getenv(PROGRESS_VARIABLE);
    const struct options options = select_tests(argc, argv);

    if (!progress_name)
        return supervise();
    share_progress(progress_name);
    return work(&options);
}
