#define _POSIX_C_SOURCE 200809L
#include "bench/meters.h"

#ifdef _WIN32

#include <windows.h>

#include <psapi.h>

double seconds_now(void)
{
    LARGE_INTEGER count;
    LARGE_INTEGER rate;

    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&rate);
    return (double)count.QuadPart / (double)rate.QuadPart;
}

/* Wine reports the Linux process's resident set here. */
double resident_bytes(void)
{
    PROCESS_MEMORY_COUNTERS counters = {0};

    GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
    return (double)counters.WorkingSetSize;
}

#else

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

double seconds_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

double resident_bytes(void)
{
    FILE *file = fopen("/proc/self/statm", "r");
    char line[128];

    if (!file || !fgets(line, sizeof line, file)) {
        perror("/proc/self/statm");
        exit(EXIT_FAILURE);
    }
    fclose(file);
    return strtod(line + strcspn(line, " "), NULL) * (double)sysconf(_SC_PAGESIZE);
}

#endif
