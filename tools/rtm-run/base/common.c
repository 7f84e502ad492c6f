#include "rtm-run/base/common.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

const char program_name[] = "rtm-run";

void exit_in_failure(void)
{
    exit(EXIT_TROUBLE);
}

void *allocate(size_t size)
{
    return memset(reallocate(NULL, 1, size), 0, size);
}

void *reallocate(void *memory, size_t count, size_t size)
{
    void *resized = reallocarray(memory, count, size);

    if (!resized)
        die("out of memory; the next rtm-run will remove the routes that are left");
    return resized;
}

uint64_t now_ms(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}
