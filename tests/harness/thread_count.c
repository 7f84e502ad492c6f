#include "harness/thread_count.h"

#include <stdlib.h>

#ifdef _WIN32
#include <windows.h>

#include <tlhelp32.h>

uint32_t count_threads(void)
{
    HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
    THREADENTRY32 thread = {.dwSize = sizeof thread};
    uint32_t count = 0;

    if (snapshot == INVALID_HANDLE_VALUE)
        abort();
    for (BOOL more = Thread32First(snapshot, &thread); more; more = Thread32Next(snapshot, &thread))
        count += thread.th32OwnerProcessID == GetCurrentProcessId();
    CloseHandle(snapshot);
    return count;
}
#else
#include <dirent.h>

uint32_t count_threads(void)
{
    DIR *threads = opendir("/proc/self/task");
    uint32_t count = 0;

    if (!threads)
        abort();
    for (const struct dirent *entry; (entry = readdir(threads)) != NULL;)
        count += entry->d_name[0] != '.';
    closedir(threads);
    return count;
}
#endif
