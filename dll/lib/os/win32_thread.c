/*
 * Wine mishandles a thread that is still being set up when its process exits. The thread writes
 * "wine client error" to standard error, which programs take for a failure, and in 32-bit Wine 8 it
 * can die of SIGSEGV, which makes the status 139. So whoever makes a thread waits until it runs.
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
    HANDLE thread = CreateThread(NULL, 0, routine, argument, CREATE_SUSPENDED, NULL);

    if (!thread)
        return NULL;
    AcquireSRWLockExclusive(&lock);
    starting += QueueUserAPC(note_start, thread, 0) != 0;
    ResumeThread(thread);
    if (starting > 0)
        SleepConditionVariableSRW(&all_run, &lock, PATIENCE_MS, 0);
    ReleaseSRWLockExclusive(&lock);
    return thread;
}
