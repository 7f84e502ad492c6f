/* A file is replaced by writing another beside it, and moving that over it. */
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <stdio.h>
#include <string.h>

#include "lib/os/atomic_file.h"
#include "lib/os/os.h"

enum {
    NAME_SIZE = 4096,
    UTF8_PER_WCHAR = 3,
    MESSAGE_SIZE = 160,
};

static WCHAR name[NAME_SIZE]; /* empty if the one given is too long */
static WCHAR draft_name[NAME_SIZE + sizeof ".4294967295.tmp"];
static HANDLE draft = INVALID_HANDLE_VALUE;
static DWORD failure;

static void widen(WCHAR *wide, const char *ascii)
{
    while ((*wide++ = (WCHAR)*ascii++) != 0) {
    }
}

bool os_atomic_file_choose(const char *variable)
{
    /* Neither buffer is in use yet. */
    widen(name, variable);

    const DWORD length = GetEnvironmentVariableW(name, draft_name, NAME_SIZE);

    name[0] = 0;
    if (length > 0 && length < NAME_SIZE &&
        GetFullPathNameW(draft_name, NAME_SIZE, name, NULL) >= NAME_SIZE)
        name[0] = 0;
    return length > 0;
}

static void check(BOOL succeeded)
{
    if (!succeeded && !failure)
        failure = GetLastError();
}

bool os_atomic_file_begin(void)
{
    const DWORD attributes = GetFileAttributesW(name);
    char suffix[sizeof ".4294967295.tmp"];

    /* At exit, a thread may have been killed in the middle of a draft. */
    os_atomic_file_end(false);
    failure = name[0] ? NO_ERROR : ERROR_FILENAME_EXCED_RANGE;
    if (attributes != INVALID_FILE_ATTRIBUTES &&
        (attributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_READONLY)))
        failure = ERROR_ACCESS_DENIED;
    if (failure)
        return false;
    snprintf(suffix, sizeof suffix, ".%u.tmp", os_process_id());
    memcpy(draft_name, name, sizeof name);
    widen(draft_name + wcslen(name), suffix);
    draft = CreateFileW(draft_name, GENERIC_WRITE,
                        FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, CREATE_ALWAYS,
                        FILE_ATTRIBUTE_NORMAL, NULL);
    check(draft != INVALID_HANDLE_VALUE);
    return !failure;
}

void os_atomic_file_write(const char *bytes, size_t size)
{
    for (DWORD written = 0; size > 0 && !failure; bytes += written, size -= written)
        check(WriteFile(draft, bytes, (DWORD)size, &written, NULL));
}

enum atomic_file_outcome os_atomic_file_end(bool keep)
{
    HANDLE file = draft;
    bool busy = false;

    if (file != INVALID_HANDLE_VALUE) {
        draft = INVALID_HANDLE_VALUE;
        check(CloseHandle(file));
        if (keep && !failure) {
            check(MoveFileExW(draft_name, name, MOVEFILE_REPLACE_EXISTING));
            busy = failure == ERROR_ACCESS_DENIED || failure == ERROR_SHARING_VIOLATION;
        }
        if (!keep || failure)
            DeleteFileW(draft_name);
    }
    if (busy)
        return ATOMIC_FILE_BUSY;
    return failure ? ATOMIC_FILE_FAILED : ATOMIC_FILE_DONE;
}

const char *os_atomic_file_name(void)
{
    static char text[NAME_SIZE * UTF8_PER_WCHAR];

    WideCharToMultiByte(CP_UTF8, 0, name[0] ? name : L"the file", -1, text, sizeof text, NULL,
                        NULL);
    return text;
}

const char *os_atomic_file_failure(void)
{
    static char text[MESSAGE_SIZE * UTF8_PER_WCHAR];
    WCHAR message[MESSAGE_SIZE];

    if (FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL, failure, 0,
                       message, MESSAGE_SIZE, NULL))
        WideCharToMultiByte(CP_UTF8, 0, message, -1, text, sizeof text, NULL, NULL);
    else
        snprintf(text, sizeof text, "error %u", (uint32_t)failure);
    text[strcspn(text, "\r\n")] = '\0';
    return text;
}
