/*
 * An exit ends the other threads by a signal. In 32-bit Wine 8, a thread that gets it while it is
 * still being set up dies of SIGSEGV, and the process's status becomes 139. So on x86 whoever makes
 * a thread waits until it runs.
 */
#undef _WIN32_WINNT
#define _WIN32_WINNT 0x0602
#define WIN32_LEAN_AND_MEAN
#include "lib/os/win32_thread.h"

#include <stdint.h>

enum {
    /* No thread runs while some DllMain does, which may be the caller. */
    PATIENCE_MS = 100
};

static SRWLOCK lock = SRWLOCK_INIT;
static CONDITION_VARIABLE all_run = CONDITION_VARIABLE_INIT;
static uint32_t starting;

/* A call that is queued to a new thread comes before the thread's routine. */
static void CALLBACK note_start(ULONG_PTR unused)
{
    (void)unused;
    AcquireSRWLockExclusive(&lock);
    if (--starting == 0)
        WakeAllConditionVariable(&all_run);
    ReleaseSRWLockExclusive(&lock);
}

HANDLE win32_thread_create(LPTHREAD_START_ROUTINE routine, void *argument)
{
    const DWORD flags = sizeof(void *) == sizeof(uint32_t) ? CREATE_SUSPENDED : 0;
    HANDLE thread = CreateThread(NULL, 0, routine, argument, flags, NULL);

    if (!thread || flags == 0)
        return thread;
    AcquireSRWLockExclusive(&lock);
    starting += QueueUserAPC(note_start, thread, 0) != 0;
    ResumeThread(thread);
    if (starting > 0)
        SleepConditionVariableSRW(&all_run, &lock, PATIENCE_MS, 0);
    ReleaseSRWLockExclusive(&lock);
    return thread;
}
