/* Work items: functions that a protocol asks to have run on another thread. */
#include <stdbool.h>
#include <stdlib.h>
#include <windows.h>

#include <rtutils.h>

#include "lib/os/win32_thread.h"

struct item {
    WORKERFUNCTION function;
    void *context;
    struct item *next;
};

/*
 * An item that starts overlapped I/O gets its completion routine on the same thread, however much
 * later. So alertable items have threads of their own, which never end.
 */
static struct {
    SRWLOCK lock;
    HANDLE pending; /* a semaphore that counts the items */
    struct item *first;
    struct item *last;
    size_t thread_count;
} alertable = {.lock = SRWLOCK_INIT};

static DWORD WINAPI run_item(void *argument)
{
    const struct item item = *(struct item *)argument;

    free(argument);
    item.function(item.context);
    return 0;
}

static DWORD WINAPI serve_alertably(void *unused)
{
    DWORD result;

    (void)unused;
    while ((result = WaitForSingleObjectEx(alertable.pending, INFINITE, TRUE)) != WAIT_FAILED) {
        if (result == WAIT_IO_COMPLETION)
            continue;
        AcquireSRWLockExclusive(&alertable.lock);
        struct item *item = alertable.first;
        alertable.first = item->next;
        ReleaseSRWLockExclusive(&alertable.lock);
        run_item(item);
    }
    return 0;
}

static bool queue_alertably(struct item *item)
{
    AcquireSRWLockExclusive(&alertable.lock);
    if (!alertable.pending)
        alertable.pending = CreateSemaphoreW(NULL, 0, MAXLONG, NULL);
    if (alertable.pending && alertable.thread_count < NUM_ALERTABLE_THREADS) {
        HANDLE thread = win32_thread_create(serve_alertably, NULL);

        if (thread && CloseHandle(thread))
            alertable.thread_count++;
    }

    const bool served = alertable.thread_count > 0;
    if (served) {
        *(alertable.first ? &alertable.last->next : &alertable.first) = item;
        alertable.last = item;
        ReleaseSemaphore(alertable.pending, 1, NULL);
    }
    ReleaseSRWLockExclusive(&alertable.lock);
    return served;
}

DWORD WINAPI QueueWorkItem(WORKERFUNCTION function, PVOID context, BOOL in_alertable_thread)
{
    if (!function)
        return ERROR_INVALID_PARAMETER;

    struct item *item = calloc(1, sizeof *item);
    if (!item)
        return ERROR_NOT_ENOUGH_MEMORY;
    *item = (struct item){function, context, NULL};
    if (in_alertable_thread ? queue_alertably(item)
                            : QueueUserWorkItem(run_item, item, WT_EXECUTELONGFUNCTION))
        return NO_ERROR;
    free(item);
    return ERROR_NOT_ENOUGH_MEMORY;
}

DWORD WINAPI SetIoCompletionProc(HANDLE file, LPOVERLAPPED_COMPLETION_ROUTINE routine)
{
    if (!routine)
        return ERROR_INVALID_PARAMETER;
    return BindIoCompletionCallback(file, routine, 0) ? NO_ERROR : GetLastError();
}

BOOL WINAPI DllMain(HINSTANCE instance, DWORD reason, LPVOID reserved);

/* Pins the DLL, because the threads that run its code never end. */
BOOL WINAPI DllMain(HINSTANCE instance, DWORD reason, LPVOID reserved)
{
    HMODULE pinned = NULL;

    (void)reserved;
    return reason != DLL_PROCESS_ATTACH ||
           GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                                  GET_MODULE_HANDLE_EX_FLAG_PIN,
                              (const wchar_t *)instance, &pinned);
}
