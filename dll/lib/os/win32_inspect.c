/* Looking at a call under Windows: a probe of the address, and a slot of thread-local storage. */
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <string.h>

#include "lib/os/inspect.h"

enum {
    /* Windows maps nothing below this. */
    LOWEST_ADDRESS = 0x10000,
};

static DWORD note_index = TLS_OUT_OF_INDEXES;

/* VirtualQuery and ReadProcessMemory raise no exception, but cost far more under Wine. */
bool os_peek(void *copy, uintptr_t address, size_t size)
{
    const DWORD error = GetLastError();
    const bool readable = address >= LOWEST_ADDRESS && !IsBadReadPtr((const void *)address, size);

    if (readable)
        memcpy(copy, (const void *)address, size);
    SetLastError(error);
    return readable;
}

bool os_thread_note_open(void)
{
    note_index = TlsAlloc();
    return note_index != TLS_OUT_OF_INDEXES;
}

void os_thread_note_close(void)
{
    TlsFree(note_index);
}

void *os_thread_note(void)
{
    const DWORD error = GetLastError();
    void *note = TlsGetValue(note_index);

    SetLastError(error);
    return note;
}

void os_set_thread_note(void *note)
{
    const DWORD error = GetLastError();

    TlsSetValue(note_index, note);
    SetLastError(error);
}
