#include "rtm/mgm/request.h"

struct request request_begin(void)
{
    struct request request = {.locked = mgm_enter()};

    REQUEST_CHECK(&request, request.locked, STATUS_LIMIT,
                  "the process is exiting, and killed a thread inside the group manager");
    return request;
}

/* Not RTMv2's codes: here a bad handle or another's interface is an invalid parameter. */
static DWORD windows_error(enum status status)
{
    switch (status) {
    case STATUS_DUPLICATE_ENTITY:
        return ERROR_ALREADY_EXISTS;
    case STATUS_NOT_FOUND:
        return ERROR_NOT_FOUND;
    case STATUS_END:
        return ERROR_NO_MORE_ITEMS;
    case STATUS_SHORT_BUFFER:
        return ERROR_INSUFFICIENT_BUFFER;
    case STATUS_LIMIT:
        return ERROR_CAN_NOT_COMPLETE;
    case STATUS_OUT_OF_MEMORY:
        return ERROR_NOT_ENOUGH_MEMORY;
    default:
        return ERROR_INVALID_PARAMETER;
    }
}

DWORD request_end(const struct request *request)
{
    if (request->locked)
        mgm_leave();
    if (request_ok(request) && !request->more_data)
        return NO_ERROR;

    const DWORD error = request_ok(request) ? ERROR_MORE_DATA : windows_error(request->status);

    if (DEBUG_IS_ON())
        debug_note_status(request->status);
    os_set_last_error(error);
    return error;
}

void request_require(struct request *request, const void *pointer, const char *name)
{
    REQUEST_CHECK(request, pointer, STATUS_NULL_POINTER, "%s is NULL", name);
}

static void *resolve(const struct request *request, enum mgm_slab slab, HANDLE handle)
{
    return request_ok(request) ? slab_resolve(&mgm_slabs[slab], (object_handle)handle) : NULL;
}

struct client *request_client(struct request *request, HANDLE handle)
{
    struct client *client = resolve(request, SLAB_CLIENTS, handle);

    REQUEST_CHECK(request, client, STATUS_BAD_HANDLE,
                  "hProtocol is not from MgmRegisterMProtocol, or has been deregistered");
    return client;
}

struct group_enum *request_group_enum(struct request *request, HANDLE handle)
{
    struct group_enum *group_enum = resolve(request, SLAB_GROUP_ENUMS, handle);

    REQUEST_CHECK(request, group_enum, STATUS_BAD_HANDLE,
                  "hEnum is not from MgmGroupEnumerationStart, or has been ended");
    return group_enum;
}
