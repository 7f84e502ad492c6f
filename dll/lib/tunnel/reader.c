#include "lib/tunnel/reader.h"

#include "lib/os/win32_thread.h"

static DWORD WINAPI run_reader(void *argument)
{
    const struct reader *reader = argument;

    reader->run(reader->context);
    SetEvent(reader->done);
    return 0;
}

bool reader_start(struct reader *reader, void (*run)(void *context), void *context)
{
    static const WCHAR in_this_dll = 0;
    HMODULE module;

    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       &in_this_dll, &module);
    *reader = (struct reader){run, context, CreateEventW(NULL, TRUE, FALSE, NULL), NULL};
    if (!reader->done)
        return false;
    reader->thread = win32_thread_create(run_reader, reader);
    if (!reader->thread)
        CloseHandle(reader->done);
    return reader->thread != NULL;
}

/* A thread cannot end while some DllMain runs, and sets no event if the process's exit kills it. */
bool reader_await(const struct reader *reader, DWORD timeout_ms)
{
    const HANDLE ends[] = {reader->done, reader->thread};

    return WaitForMultipleObjects(ARRAYSIZE(ends), ends, FALSE, timeout_ms) != WAIT_TIMEOUT;
}

void reader_join(const struct reader *reader)
{
    reader_await(reader, INFINITE);
    CloseHandle(reader->thread);
    CloseHandle(reader->done);
}
