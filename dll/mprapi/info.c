/*
 * The MprInfo calls. None changes a block: each makes a new one, and a call that fails leaves its
 * output NULL, because installers test that and not the status.
 */
#include <string.h>

#include "common.h"

#include <rtinfo.h>

enum edit {
    EDIT_ADD,
    EDIT_SET,
    EDIT_REMOVE,
};

/* The MprInfo calls are given no size, so the block's own is all that there is to go by. */
static bool is_sound(const BYTE *block)
{
    return is_block(block, MAXDWORD);
}

static DWORD build(const struct block_edit *edit, void **result)
{
    const uint32_t size = block_measure(edit);

    if (size == 0)
        return ERROR_INVALID_PARAMETER;
    *result = buffer_allocate(size);
    if (!*result)
        return ERROR_NOT_ENOUGH_MEMORY;
    block_write(edit, *result);
    return NO_ERROR;
}

static DWORD copy_edited(const BYTE *old, enum edit edit, struct info_entry entry, void **result)
{
    if (!result)
        return ERROR_INVALID_PARAMETER;
    *result = NULL;
    if (!is_sound(old) || (!entry.data && info_entry_size(&entry) > 0) ||
        block_find(old, entry.type, &(struct info_entry){0}) == (edit == EDIT_ADD))
        return ERROR_INVALID_PARAMETER;
    return build(&(struct block_edit){old, entry.type, &entry, edit == EDIT_REMOVE ? 0 : 1, true},
                 result);
}

DWORD WINAPI MprInfoCreate(DWORD version, LPVOID *result)
{
    if (!result)
        return ERROR_INVALID_PARAMETER;
    *result = NULL;
    return version == RTR_INFO_BLOCK_VERSION ? build(&(struct block_edit){0}, result)
                                             : ERROR_INVALID_PARAMETER;
}

DWORD WINAPI MprInfoRemoveAll(LPVOID old, LPVOID *result)
{
    if (!result)
        return ERROR_INVALID_PARAMETER;
    *result = NULL;
    return is_sound(old) ? build(&(struct block_edit){0}, result) : ERROR_INVALID_PARAMETER;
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
    struct info_entry entry;

    clear_block(data, item_size);
    if (item_count)
        *item_count = 0;
    if (!is_sound(block))
        return ERROR_INVALID_PARAMETER;
    if (!block_find(block, type, &entry))
        return ERROR_NOT_FOUND;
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
