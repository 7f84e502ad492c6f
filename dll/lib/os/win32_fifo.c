/* A FIFO of the host, opened through Wine's view of the host's files. */
#undef _WIN32_WINNT
#define _WIN32_WINNT 0x0602
#define WIN32_NO_STATUS
#include <windows.h>
#undef WIN32_NO_STATUS
#include <ntstatus.h>
#include <winternl.h>

#include "lib/os/fifo.h"

#define DRIVES "\\??\\"
/* Wine's name for the host's root, which needs no drive letter. */
#define UNIX_ROOT "unix"

enum {
    PIECE_BYTES = 64 << 10
};

struct nt_path {
    uint32_t length;
    WCHAR text[sizeof DRIVES + MAX_PATH + OS_MAX_PATH];
};

static void append(struct nt_path *path, const char *text)
{
    for (; *text && path->length < ARRAYSIZE(path->text) - 1; text++)
        path->text[path->length++] = *text == '/' ? L'\\' : (WCHAR)*text;
}

/*
 * Not CreateFile, which always asks to read attributes. Wine would then open a FIFO for reading
 * too, and the death of its real reader would go unnoticed.
 */
static bool open_file(const char *path, ACCESS_MASK access, ULONG options, HANDLE *file)
{
    struct nt_path full = {0};
    UNICODE_STRING name;
    OBJECT_ATTRIBUTES attributes;
    IO_STATUS_BLOCK result;

    append(&full, DRIVES);
    if (path[0] == '/') {
        append(&full, UNIX_ROOT);
    } else {
        const UINT length = GetSystemWindowsDirectoryW(full.text + full.length, MAX_PATH);

        if (length == 0 || length >= MAX_PATH)
            return false;
        full.length += length;
        append(&full, "/");
    }
    append(&full, path);
    RtlInitUnicodeString(&name, full.text);
    InitializeObjectAttributes(&attributes, &name, 0, NULL, NULL);
    return NtCreateFile(file, access | SYNCHRONIZE, &attributes, &result, NULL,
                        FILE_ATTRIBUTE_NORMAL, FILE_SHARE_READ | FILE_SHARE_WRITE, FILE_OPEN,
                        options, NULL, 0) == STATUS_SUCCESS;
}

bool os_path_exists(const char *path)
{
    HANDLE file;

    return open_file(path, FILE_READ_ATTRIBUTES, 0, &file) && CloseHandle(file);
}

/* 0 if it fails. */
static intptr_t make_event(void)
{
    const DWORD error = GetLastError();
    HANDLE event = CreateEventW(NULL, TRUE, FALSE, NULL);

    SetLastError(error);
    return (intptr_t)event;
}

bool os_fifo_open(const char *path, enum os_fifo_end end, struct os_fifo *fifo)
{
    const bool reads = end == OS_FIFO_READING || end == OS_FIFO_BLOCKING_READING;
    const bool blocks = end == OS_FIFO_BLOCKING_READING || end == OS_FIFO_BLOCKING_WRITING;
    HANDLE file;

    if (!open_file(path, reads ? FILE_READ_DATA : FILE_WRITE_DATA,
                   FILE_NON_DIRECTORY_FILE | (blocks ? FILE_SYNCHRONOUS_IO_NONALERT : 0), &file))
        return false;
    *fifo = (struct os_fifo){(intptr_t)file, blocks ? 0 : make_event()};
    if (blocks || fifo->event)
        return true;
    CloseHandle(file);
    return false;
}

static bool write_piece(const struct os_fifo *fifo, const uint8_t *bytes, uint32_t size,
                        const atomic_bool *give_up)
{
    HANDLE file = (HANDLE)fifo->file;
    OVERLAPPED request = {.hEvent = (HANDLE)fifo->event};
    DWORD written = 0;
    bool done = WriteFile(file, bytes, size, &written, fifo->event ? &request : NULL);

    if (!done && GetLastError() == ERROR_IO_PENDING) {
        while (WaitForSingleObject(request.hEvent, OS_FIFO_POLL_MS) == WAIT_TIMEOUT) {
            if (atomic_load(give_up))
                CancelIo(file);
        }
        done = GetOverlappedResult(file, &request, &written, TRUE);
    }
    return done && written == size;
}

/* In pieces, because only the end of a write shows that the reader makes headway. */
bool os_fifo_write(const struct os_fifo *fifo, const uint8_t *bytes, uint32_t size,
                   const atomic_bool *give_up)
{
    const DWORD error = GetLastError();
    bool done = true;

    for (uint32_t at = 0; at < size && done; at += PIECE_BYTES)
        done = write_piece(fifo, bytes + at, min(size - at, PIECE_BYTES), give_up);
    SetLastError(error);
    return done;
}

bool os_fifo_read(const struct os_fifo *fifo, uint8_t *bytes, uint32_t *size, uint32_t timeout_ms,
                  const struct os_interrupt *interrupt)
{
    const DWORD error = GetLastError();
    HANDLE file = (HANDLE)fifo->file;
    OVERLAPPED request = {.hEvent = (HANDLE)fifo->event};
    DWORD count = 0;
    bool done = ReadFile(file, bytes, *size, &count, fifo->event ? &request : NULL);
    bool cancelled = false;

    if (!done && GetLastError() == ERROR_IO_PENDING) {
        const HANDLE awaited[] = {request.hEvent, (HANDLE)interrupt->event};

        if (WaitForMultipleObjects(ARRAYSIZE(awaited), awaited, FALSE, timeout_ms) != WAIT_OBJECT_0)
            CancelIo(file);
        done = GetOverlappedResult(file, &request, &count, TRUE);
        cancelled = !done && GetLastError() == ERROR_OPERATION_ABORTED;
    }
    SetLastError(error);
    *size = done ? count : 0;
    return cancelled || *size > 0;
}

void os_fifo_close(const struct os_fifo *fifo)
{
    CloseHandle((HANDLE)fifo->file);
    if (fifo->event)
        CloseHandle((HANDLE)fifo->event);
}

bool os_interrupt_create(struct os_interrupt *interrupt)
{
    interrupt->event = make_event();
    return interrupt->event != 0;
}

void os_interrupt_raise(const struct os_interrupt *interrupt)
{
    SetEvent((HANDLE)interrupt->event);
}

void os_interrupt_destroy(const struct os_interrupt *interrupt)
{
    CloseHandle((HANDLE)interrupt->event);
}
