/* Counts, and reserves numbers in a file. Not in the registry, which Wine saves only later. */
#include "sequence.h"

#include "log.h"
#include "system.h"

#include <stdio.h>
#include <time.h>

/* On Windows' drive. Not by the variable ProgramData, which under Wine differs for a service. */
#define FILE_NAME "\\ProgramData\\rip.sequence"

enum {
    RESERVED_AT_ONCE = 4096
};

static uint64_t current, reserved; /* both 0 until a packet is signed */
static bool burst_has_number;

/* The file is one little-endian 64-bit number. The first call goes on from there. */
static DWORD reserve_in(HANDLE file)
{
    uint64_t stored = 0;
    DWORD size;

    if (reserved == 0 && ReadFile(file, &stored, sizeof stored, &size, NULL) &&
        size == sizeof stored && stored < UINT64_MAX / 2)
        current = max(current, stored);

    stored = current + RESERVED_AT_ONCE;
    const bool written = SetFilePointer(file, 0, NULL, FILE_BEGIN) == 0 &&
                         WriteFile(file, &stored, sizeof stored, &size, NULL) &&
                         FlushFileBuffers(file);
    return written ? NO_ERROR : GetLastError();
}

static void reserve(void)
{
    char windows[MAX_PATH] = "C:", path[sizeof "C:" FILE_NAME];

    GetSystemWindowsDirectoryA(windows, MAX_PATH);
    snprintf(path, sizeof path, "%.2s%s", windows, FILE_NAME);
    HANDLE file = CreateFileA(path, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ, NULL,
                              OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, NULL);
    const DWORD error = file == INVALID_HANDLE_VALUE ? GetLastError() : reserve_in(file);

    if (file != INVALID_HANDLE_VALUE)
        CloseHandle(file);
    if (error)
        log_line(LOG_ERRORS,
                 "cannot write %s (error %lu): after a restart, neighbours may ignore us for "
                 "their timeout",
                 path, error);
    reserved = current + RESERVED_AT_ONCE;
}

void sequence_begin_burst(void)
{
    burst_has_number = false;
}

uint32_t sequence_number(void)
{
    if (!burst_has_number) {
        const uint64_t seconds = (uint64_t)_time64(NULL);

        current = max(current + 1, seconds);
        if (current >= reserved)
            reserve();
        burst_has_number = true;
    }
    return (uint32_t)current;
}
