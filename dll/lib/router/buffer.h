/* Blocks are on the process's heap, so that mprapi.dll can hand them to its callers as they are. */
#ifndef LIB_ROUTER_BUFFER_H
#define LIB_ROUTER_BUFFER_H

#include <winsock2.h>

/* Zeroed, or NULL. */
static inline void *buffer_allocate(size_t size)
{
    return HeapAlloc(GetProcessHeap(), HEAP_ZERO_MEMORY, size);
}

static inline void buffer_free(void *buffer)
{
    if (buffer)
        HeapFree(GetProcessHeap(), 0, buffer);
}

#endif
