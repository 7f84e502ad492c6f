/*
 * The MprInfo calls. None changes a block: each makes a new one, and a call that fails leaves its
 * output NULL, because installers test that and not the status.
 */
#include <stdlib.h>
#include <string.h>

#include "common.h"
#include "lib/router/block.h"

#include <rtinfo.h>

enum edit {
    EDIT_ADD,
    EDIT_SET,
    EDIT_REMOVE,
};

/* These calls are given no size, so the block's own is all that there is to go by. */
static bool is_sound(const BYTE *block)
{
    return is_block(block, MAXDWORD);
}

/* Returns the count of entries if there is none of that type. */
static uint32_t index_of(const BYTE *block, DWORD type)
{
    const uint32_t count = block_entry_count(block);
    uint32_t index = 0;

    while (index < count && block_entry(block, index).type != type)
        index++;
    return index;
}

static DWORD build(const struct info_entry entries[], size_t count, void **result)
{
    const uint32_t size = block_measure(entries, count);

    if (size == 0)
        return ERROR_INVALID_PARAMETER;
    *result = buffer_allocate(size);
    if (!*result)
        return ERROR_NOT_ENOUGH_MEMORY;
    block_write(entries, count, *result);
    return NO_ERROR;
}

static DWORD copy_edited(const BYTE *old, enum edit edit, struct info_entry entry, void **result)
{
    if (!result)
        return ERROR_INVALID_PARAMETER;
    *result = NULL;
    if (!is_sound(old) || (!entry.data && entry.item_size > 0 && entry.item_count > 0))
        return ERROR_INVALID_PARAMETER;

    const uint32_t old_count = block_entry_count(old);
    const uint32_t edited = index_of(old, entry.type);
    if ((edited == old_count) != (edit == EDIT_ADD))
        return ERROR_INVALID_PARAMETER;

    struct info_entry *entries = calloc((size_t)old_count + 1, sizeof *entries);
    size_t count = 0;
    if (!entries)
        return ERROR_NOT_ENOUGH_MEMORY;
    for (uint32_t i = 0; i <= old_count; i++) {
        if (i == edited && edit != EDIT_REMOVE)
            entries[count++] = entry;
        else if (i != edited && i < old_count)
            entries[count++] = block_entry(old, i);
    }

    const DWORD status = build(entries, count, result);
    free(entries);
    return status;
}

DWORD WINAPI MprInfoCreate(DWORD version, LPVOID *result)
{
    if (!result)
        return ERROR_INVALID_PARAMETER;
    *result = NULL;
    return version == RTR_INFO_BLOCK_VERSION ? build(NULL, 0, result) : ERROR_INVALID_PARAMETER;
}

DWORD WINAPI MprInfoRemoveAll(LPVOID old, LPVOID *result)
{
    if (!result)
        return ERROR_INVALID_PARAMETER;
    *result = NULL;
    return is_sound(old) ? build(NULL, 0, result) : ERROR_INVALID_PARAMETER;
}

DWORD WINAPI MprInfoDuplicate(LPVOID old, LPVOID *result)
{
    if (!result)
        return ERROR_INVALID_PARAMETER;
    *result = NULL;
    if (!is_sound(old))
        return ERROR_INVALID_PARAMETER;
    *result = buffer_allocate(block_size(old));
    if (!*result)
        return ERROR_NOT_ENOUGH_MEMORY;
    memcpy(*result, old, block_size(old));
    return NO_ERROR;
}

DWORD WINAPI MprInfoBlockAdd(LPVOID old, DWORD type, DWORD item_size, DWORD item_count, LPBYTE data,
                             LPVOID *result)
{
    return copy_edited(old, EDIT_ADD, (struct info_entry){type, item_size, item_count, data},
                       result);
}

DWORD WINAPI MprInfoBlockSet(LPVOID old, DWORD type, DWORD item_size, DWORD item_count, LPBYTE data,
                             LPVOID *result)
{
    return copy_edited(old, EDIT_SET, (struct info_entry){type, item_size, item_count, data},
                       result);
}

DWORD WINAPI MprInfoBlockRemove(LPVOID old, DWORD type, LPVOID *result)
{
    return copy_edited(old, EDIT_REMOVE, (struct info_entry){.type = type}, result);
}

DWORD WINAPI MprInfoBlockFind(LPVOID block, DWORD type, LPDWORD item_size, LPDWORD item_count,
                              LPBYTE *data)
{
    clear_block(data, item_size);
    if (item_count)
        *item_count = 0;
    if (!is_sound(block))
        return ERROR_INVALID_PARAMETER;

    const uint32_t index = index_of(block, type);
    if (index == block_entry_count(block))
        return ERROR_NOT_FOUND;

    const struct info_entry entry = block_entry(block, index);
    if (item_size)
        *item_size = entry.item_size;
    if (item_count)
        *item_count = entry.item_count;
    if (data)
        *data = (BYTE *)block + (entry.data - (BYTE *)block);
    return NO_ERROR;
}

DWORD WINAPI MprInfoBlockQuerySize(LPVOID block)
{
    return is_sound(block) ? block_size(block) : 0;
}
