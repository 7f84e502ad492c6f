#ifndef _WIN32
#undef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE
#endif

#include "harness/guard.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* A multiple of every page size in use. */
enum {
    GUARD_BYTES = 64 * 1024
};

#ifdef _WIN32
#include <windows.h>

static uint8_t *map_before_guard(size_t size)
{
    uint8_t *pages = VirtualAlloc(NULL, size + GUARD_BYTES, MEM_RESERVE, PAGE_NOACCESS);

    return pages ? VirtualAlloc(pages, size, MEM_COMMIT, PAGE_READWRITE) : NULL;
}

static void unmap_with_guard(uint8_t *pages, size_t size)
{
    (void)size;
    VirtualFree(pages, 0, MEM_RELEASE);
}
#else
#include <sys/mman.h>

static uint8_t *map_before_guard(size_t size)
{
    uint8_t *pages = mmap(NULL, size + GUARD_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    return pages != MAP_FAILED && mprotect(pages, size, PROT_READ | PROT_WRITE) == 0 ? pages : NULL;
}

static void unmap_with_guard(uint8_t *pages, size_t size)
{
    munmap(pages, size + GUARD_BYTES);
}
#endif

static size_t mapped_size(size_t size)
{
    return (size / GUARD_BYTES + 1) * GUARD_BYTES;
}

void *guarded_alloc(size_t size)
{
    uint8_t *pages = map_before_guard(mapped_size(size));

    if (!pages)
        abort();
    return memset(pages + mapped_size(size) - size, 0xcc, size);
}

void *guarded_copy(const void *bytes, size_t size)
{
    return memcpy(guarded_alloc(size), bytes, size);
}

void guarded_free(void *buffer, size_t size)
{
    unmap_with_guard((uint8_t *)buffer + size - mapped_size(size), mapped_size(size));
}
