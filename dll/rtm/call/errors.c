#include <assert.h>

#include "rtm/call/call.h"

static DWORD windows_error(enum status status)
{
    switch (status) {
    case STATUS_BAD_HANDLE:
    case STATUS_FOREIGN_HANDLE:
    case STATUS_DELETED_OBJECT:
    case STATUS_SURPLUS_RELEASE:
        return ERROR_INVALID_HANDLE;
    case STATUS_NULL_POINTER:
    case STATUS_BAD_FAMILY:
    case STATUS_BAD_LENGTH:
    case STATUS_BAD_COUNT:
    case STATUS_BAD_VALUE:
    case STATUS_FOREIGN_HOP:
        return ERROR_INVALID_PARAMETER;
    case STATUS_NOT_OWNER:
        return ERROR_ACCESS_DENIED;
    case STATUS_UNKNOWN_VIEW:
        return ERROR_NOT_SUPPORTED;
    case STATUS_DUPLICATE_ENTITY:
        return ERROR_ALREADY_EXISTS;
    case STATUS_NOT_FOUND:
        return ERROR_NOT_FOUND;
    case STATUS_END:
        return ERROR_NO_MORE_ITEMS;
    case STATUS_SHORT_BUFFER:
        return ERROR_INSUFFICIENT_BUFFER;
    case STATUS_NOT_LOCKED:
        return ERROR_NOT_LOCKED;
    case STATUS_DEADLOCK:
        return ERROR_POSSIBLE_DEADLOCK;
    case STATUS_LIMIT:
        return ERROR_NO_SYSTEM_RESOURCES;
    case STATUS_OUT_OF_MEMORY:
        return ERROR_NOT_ENOUGH_MEMORY;
    case STATUS_OK:
    case STATUS_AGAIN:
        break;
    }
    assert(false);
    return ERROR_INVALID_DATA;
}

/* Some clients ignore the result and read the last error. */
NOINLINE DWORD report_failure(enum status status)
{
    const DWORD error = windows_error(status);

    if (DEBUG_IS_ON())
        debug_note_status(status);
    os_set_last_error(error);
    return error;
}
