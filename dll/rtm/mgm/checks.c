#include "rtm/mgm/checks.h"

static void *call_resolve(struct call *call, enum mgm_slab slab, HANDLE handle, const char *cause)
{
    void *object = call_ok(call) ? slab_resolve(&mgm_slabs[slab], from_handle(handle)) : NULL;

    CALL_CHECK(call, object, STATUS_BAD_HANDLE, "%s", cause);
    return object;
}

struct client *call_client(struct call *call, HANDLE handle)
{
    return call_resolve(call, SLAB_CLIENTS, handle,
                        "hProtocol is not from MgmRegisterMProtocol, or has been deregistered");
}

struct group_enum *call_group_enum(struct call *call, HANDLE handle)
{
    return call_resolve(call, SLAB_GROUP_ENUMS, handle,
                        "hEnum is not from MgmGroupEnumerationStart, or has been ended");
}

struct records call_records(struct call *call, DWORD *size, BYTE *buffer)
{
    const uint32_t room = size ? *size : 0;

    call_require(call, "pdwBufferSize", size);
    if (room > 0)
        call_require(call, "pbBuffer", buffer);
    return (struct records){.size = size, .next = buffer, .room = room};
}

uint8_t *records_reserve(struct call *call, struct records *records, uint32_t size)
{
    uint8_t *record = records->next;

    if (size <= records->room) {
        records->next += size;
        records->room -= size;
        records->count++;
        return record;
    }
    call->status = records->count > 0 ? STATUS_MORE_DATA : STATUS_SHORT_BUFFER;
    if (records->count == 0)
        *records->size = size;
    return NULL;
}

DWORD call_end_records(struct call *call, const struct records *records, DWORD *count)
{
    call_expect(call, records->count > 0, STATUS_END);
    if (count)
        *count = records->count;
    return call_end(call);
}
