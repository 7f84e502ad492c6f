/* A FIFO of the host, opened through Wine's view of the host's files. */
#undef _WIN32_WINNT
#define _WIN32_WINNT 0x0602
#define WIN32_NO_STATUS
#include <windows.h>
#undef WIN32_NO_STATUS
#include <ntstatus.h>
#include <winternl.h>

#include "os/fifo.h"

/* Wine's name for the host's root, which needs no drive letter. */
#define UNIX_ROOT L"\\??\\unix"

/*
 * Not CreateFile, which always asks to read attributes. Wine would then open a FIFO for reading
 * too, and the death of its real reader would go unnoticed.
 */
static enum os_file_outcome open_to_write(const char *path, ULONG disposition, HANDLE *file)
{
    WCHAR wide[ARRAYSIZE(UNIX_ROOT) + OS_MAX_PATH] = UNIX_ROOT;
    size_t length = ARRAYSIZE(UNIX_ROOT) - 1;
    UNICODE_STRING name;
    OBJECT_ATTRIBUTES attributes;
    IO_STATUS_BLOCK result;

    for (; *path && length < ARRAYSIZE(wide) - 1; path++)
        wide[length++] = *path == '/' ? L'\\' : (WCHAR)*path;
    RtlInitUnicodeString(&name, wide);
    InitializeObjectAttributes(&attributes, &name, 0, NULL, NULL);

    switch (NtCreateFile(file, FILE_WRITE_DATA | SYNCHRONIZE, &attributes, &result, NULL,
                         FILE_ATTRIBUTE_NORMAL, FILE_SHARE_READ | FILE_SHARE_WRITE, disposition,
                         FILE_NON_DIRECTORY_FILE, NULL, 0)) {
    case STATUS_SUCCESS:
        return OS_FILE_DONE;
    case STATUS_OBJECT_NAME_COLLISION:
        return OS_FILE_EXISTS;
    case STATUS_OBJECT_NAME_NOT_FOUND:
        return OS_FILE_MISSING;
    default:
        return OS_FILE_FAILED;
    }
}

enum os_file_outcome os_file_create(const char *path)
{
    HANDLE file;
    const enum os_file_outcome outcome = open_to_write(path, FILE_CREATE, &file);

    if (outcome == OS_FILE_DONE)
        CloseHandle(file);
    return outcome;
}

enum os_file_outcome os_fifo_open(const char *path, struct os_fifo *fifo)
{
    HANDLE file;
    const enum os_file_outcome outcome = open_to_write(path, FILE_OPEN, &file);

    if (outcome != OS_FILE_DONE)
        return outcome;
    fifo->file = (intptr_t)file;
    fifo->event = (intptr_t)CreateEventW(NULL, TRUE, FALSE, NULL);
    if (fifo->event)
        return OS_FILE_DONE;
    CloseHandle(file);
    return OS_FILE_FAILED;
}

bool os_fifo_write(const struct os_fifo *fifo, const uint8_t *bytes, uint32_t size,
                   const atomic_bool *give_up)
{
    HANDLE file = (HANDLE)fifo->file;
    OVERLAPPED request = {.hEvent = (HANDLE)fifo->event};
    DWORD written = 0;

    if (WriteFile(file, bytes, size, &written, &request))
        return written == size;
    if (GetLastError() != ERROR_IO_PENDING)
        return false;
    while (WaitForSingleObject(request.hEvent, OS_FIFO_POLL_MS) == WAIT_TIMEOUT) {
        if (atomic_load(give_up))
            CancelIo(file);
    }
    return GetOverlappedResult(file, &request, &written, TRUE) && written == size;
}

void os_fifo_close(const struct os_fifo *fifo)
{
    CloseHandle((HANDLE)fifo->file);
    CloseHandle((HANDLE)fifo->event);
}
