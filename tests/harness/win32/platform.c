#include "harness/platform.h"

#include <stdlib.h>
#include <windows.h>

struct thread {
    HANDLE handle;
    void (*body)(void *);
    void *argument;
};

static DWORD WINAPI enter_thread(void *argument)
{
    const struct thread *thread = argument;

    thread->body(thread->argument);
    return 0;
}

struct thread *thread_start(void (*body)(void *), void *argument)
{
    struct thread *thread = calloc(1, sizeof *thread);

    if (!thread)
        abort();
    thread->body = body;
    thread->argument = argument;
    thread->handle = CreateThread(NULL, 0, enter_thread, thread, 0, NULL);
    if (!thread->handle)
        abort();
    return thread;
}

void thread_join(struct thread *thread)
{
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
    free(thread);
}

uintptr_t thread_id(void)
{
    return GetCurrentThreadId();
}

void sleep_ms(uint32_t duration)
{
    Sleep(duration);
}

uint64_t monotonic_ms(void)
{
    LARGE_INTEGER ticks;
    LARGE_INTEGER ticks_a_second;

    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&ticks_a_second);
    return (uint64_t)(ticks.QuadPart / (ticks_a_second.QuadPart / 1000));
}

/* Through the C runtime, which updates both its own copy and the process's. */
void set_environment(const char *name, const char *value)
{
    if (_putenv_s(name, value) != 0)
        abort();
}
