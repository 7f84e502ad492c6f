#include "rtm/mgm/batch.h"

struct batch request_batch(struct request *request, DWORD *size, BYTE *buffer)
{
    const uint32_t room = size ? *size : 0;

    request_require(request, size, "pdwBufferSize");
    if (room > 0)
        request_require(request, buffer, "pbBuffer");
    return (struct batch){.size = size, .next = buffer, .room = room};
}

uint8_t *batch_reserve(struct request *request, struct batch *batch, uint32_t size)
{
    uint8_t *record = batch->next;

    if (size <= batch->room) {
        batch->next += size;
        batch->room -= size;
        batch->count++;
        return record;
    }
    if (batch->count > 0) {
        request->more_data = true;
    } else {
        request->status = STATUS_SHORT_BUFFER;
        *batch->size = size;
    }
    return NULL;
}

DWORD request_end_batch(struct request *request, const struct batch *batch, DWORD *count)
{
    if (request_ok(request) && batch->count == 0)
        request->status = STATUS_END;
    if (count)
        *count = batch->count;
    return request_end(request);
}
