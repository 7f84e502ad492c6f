/* The Linux process behind a Windows one, as Wine's view of /proc shows it. */
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <stdio.h>
#include <string.h>
#include <winternl.h>

#include "lib/os/fifo.h"

#define PROC "\\\\?\\unix\\proc\\"

/*
 * Files are opened by Wine's server, so /proc/self would be that. But a process asks for a file's
 * attributes by itself, and only it has its own number among its tasks.
 */
static bool find_own_environment(char path[OS_MAX_PATH])
{
    WIN32_FIND_DATAA entry;
    HANDLE listing = FindFirstFileA(PROC "*", &entry);
    bool found = false;

    if (listing == INVALID_HANDLE_VALUE)
        return false;
    do {
        snprintf(path, OS_MAX_PATH, PROC "self\\task\\%.10s", entry.cFileName);
        found = entry.cFileName[0] >= '1' && entry.cFileName[0] <= '9' &&
                GetFileAttributesA(path) != INVALID_FILE_ATTRIBUTES;
    } while (!found && FindNextFileA(listing, &entry));
    FindClose(listing);
    snprintf(path, OS_MAX_PATH, "/proc/%.10s/environ", entry.cFileName);
    return found;
}

static bool read_variable(const struct os_fifo *file, const char *name, char *value, size_t size)
{
    const size_t name_length = strlen(name);
    char entry[2 * OS_MAX_PATH];
    size_t length = 0;
    uint8_t bytes[4096];

    for (uint32_t count = sizeof bytes; os_fifo_read(file, bytes, &count, OS_FOREVER, NULL);
         count = sizeof bytes) {
        for (uint32_t i = 0; i < count; i++) {
            if (length < sizeof entry)
                entry[length] = (char)bytes[i];
            length++;
            if (bytes[i] != '\0')
                continue;
            if (length <= sizeof entry && strncmp(entry, name, name_length) == 0 &&
                entry[name_length] == '=')
                return (size_t)snprintf(value, size, "%s", entry + name_length + 1) < size;
            length = 0;
        }
    }
    return false;
}

static LONG compare_starts(HANDLE a, HANDLE b)
{
    FILETIME starts[2] = {0};
    FILETIME unused;

    GetProcessTimes(a, &starts[0], &unused, &unused, &unused);
    GetProcessTimes(b, &starts[1], &unused, &unused, &unused);
    return CompareFileTime(&starts[0], &starts[1]);
}

/* NULL if the parent has ended, though a younger process may have its id. */
static HANDLE open_parent(HANDLE process)
{
    /* This is PROCESS_BASIC_INFORMATION, whose last field MinGW and Wine name differently. */
    struct {
        ULONG_PTR others[5];
        ULONG_PTR parent;
    } about = {0};

    NtQueryInformationProcess(process, ProcessBasicInformation, &about, sizeof about, NULL);

    HANDLE parent = OpenProcess(PROCESS_QUERY_INFORMATION, FALSE, (DWORD)about.parent);

    if (!parent || compare_starts(parent, process) < 0)
        return parent;
    CloseHandle(parent);
    return NULL;
}

static bool is_service_manager(HANDLE process)
{
    static const char ending[] = "\\system32\\services.exe";
    const DWORD ending_length = sizeof ending - 1;
    char path[MAX_PATH];
    DWORD length = sizeof path;

    return QueryFullProcessImageNameA(process, 0, path, &length) && length > ending_length &&
           _stricmp(path + length - ending_length, ending) == 0;
}

/* Services have the environment of whichever command happened to start Wine. */
static bool descends_from_service_manager(void)
{
    bool found = false;

    for (HANDLE process = open_parent(GetCurrentProcess()), parent; process; process = parent) {
        found = is_service_manager(process);
        parent = found ? NULL : open_parent(process);
        CloseHandle(process);
    }
    return found;
}

bool os_ancestral_environment(const char *name, char *value, size_t size)
{
    const DWORD error = GetLastError();
    char path[OS_MAX_PATH];
    struct os_fifo file;
    bool found = false;

    if (!descends_from_service_manager() && find_own_environment(path) &&
        os_fifo_open(path, OS_FIFO_BLOCKING_READING, &file)) {
        found = read_variable(&file, name, value, size);
        os_fifo_close(&file);
    }
    SetLastError(error);
    return found;
}
