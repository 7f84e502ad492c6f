/* The memory that callers are given, and free. */
#include "common.h"
#include "lib/router/block.h"

void *buffer_allocate(size_t size)
{
    return HeapAlloc(GetProcessHeap(), HEAP_ZERO_MEMORY, size);
}

void buffer_free(void *buffer)
{
    if (buffer)
        HeapFree(GetProcessHeap(), 0, buffer);
}

bool is_block(const BYTE *block, DWORD size)
{
    return block && block_check(block, size) == BLOCK_SOUND;
}

void clear_block(BYTE **block, DWORD *size)
{
    if (block)
        *block = NULL;
    if (size)
        *size = 0;
}

void withdraw_block(BYTE **block, DWORD *size)
{
    if (block)
        buffer_free(*block);
    clear_block(block, size);
}

DWORD WINAPI MprConfigBufferFree(LPVOID buffer)
{
    buffer_free(buffer);
    return NO_ERROR;
}

DWORD WINAPI MprAdminBufferFree(LPVOID buffer)
{
    buffer_free(buffer);
    return buffer ? NO_ERROR : ERROR_INVALID_PARAMETER;
}

DWORD WINAPI MprInfoDelete(LPVOID block)
{
    return MprAdminBufferFree(block);
}
