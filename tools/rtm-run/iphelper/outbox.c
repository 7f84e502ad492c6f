/* One growing buffer. The items of an answer share a record while none of it has been sent. */
#include "rtm-run/iphelper/outbox.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct {
    size_t size;
    enum helper_topic topic;
} kinds[] = {
    [HELPER_ROUTE] = {sizeof(struct helper_route), HELPER_ROUTES},
    [HELPER_BEST] = {.size = sizeof(struct helper_best)},
    [HELPER_INTERFACE] = {sizeof(struct helper_interface), HELPER_INTERFACES},
    [HELPER_ADDRESS] = {sizeof(struct helper_address), HELPER_ADDRESSES},
};

static void append(struct outbox *outbox, const uint8_t *bytes, size_t size)
{
    if (outbox->size + size > outbox->capacity) {
        outbox->capacity = 2 * (outbox->size + size);
        outbox->bytes = reallocate(outbox->bytes, outbox->capacity, 1);
    }
    memcpy(outbox->bytes + outbox->size, bytes, size);
    outbox->size += size;
}

static void put_record(struct outbox *outbox, enum helper_kind kind, enum helper_change change,
                       uint32_t count)
{
    const struct helper_record record = {(uint16_t)kind, (uint16_t)change, count};

    outbox->last_record = outbox->size;
    append(outbox, AS_ITEM(&record), sizeof record);
}

void outbox_put(struct outbox *outbox, enum helper_kind kind, const uint8_t *item)
{
    struct helper_record last = {0};

    if (outbox->sent == 0 && outbox->size > 0)
        memcpy(&last, outbox->bytes + outbox->last_record, sizeof last);
    if (last.kind == kind) {
        last.count++;
        memcpy(outbox->bytes + outbox->last_record, &last, sizeof last);
    } else {
        put_record(outbox, kind, HELPER_NO_CHANGE, 1);
    }
    append(outbox, item, kinds[kind].size);
}

void outbox_put_end(struct outbox *outbox, enum helper_status status)
{
    put_record(outbox, HELPER_END, HELPER_NO_CHANGE, status);
}

/* We have the FIFO open for reading too, so a write fails only for lack of room. */
bool outbox_send(struct outbox *outbox, int descriptor)
{
    const ssize_t written = write(descriptor, outbox->bytes + outbox->sent, outbox_unsent(outbox));

    outbox->sent += written > 0 ? (size_t)written : 0;
    if (outbox->sent < outbox->size)
        return false;
    outbox->sent = outbox->size = 0;
    if (outbox->lost > 0)
        put_record(outbox, HELPER_LOST, HELPER_NO_CHANGE, outbox->lost);
    outbox->lost = 0;
    return true;
}

void outbox_listen(struct outbox *outbox, struct listeners *listeners, uint32_t topics)
{
    if (outbox->topics != 0)
        LIST_REMOVE(outbox, link);
    outbox->topics = topics;
    if (topics != 0)
        LIST_INSERT_HEAD(listeners, outbox, link);
}

void outbox_close(struct outbox *outbox)
{
    if (outbox->topics != 0)
        LIST_REMOVE(outbox, link);
    free(outbox->bytes);
}

/* What was sent makes room only once it is half of the buffer, so that little is ever moved. */
static bool make_room(struct outbox *outbox)
{
    if (outbox->sent > outbox_unsent(outbox)) {
        outbox->size = outbox_unsent(outbox);
        memmove(outbox->bytes, outbox->bytes + outbox->sent, outbox->size);
        outbox->sent = 0;
    }
    return outbox->lost == 0 && outbox_unsent(outbox) < MAX_UNSENT_BYTES;
}

void listeners_tell(const struct listeners *listeners, enum helper_kind kind,
                    enum helper_change change, const uint8_t *item)
{
    struct outbox *each;

    LIST_FOREACH (each, listeners, link) {
        if (!(each->topics & kinds[kind].topic))
            continue;
        if (make_room(each)) {
            put_record(each, kind, change, 1);
            append(each, item, kinds[kind].size);
        } else {
            each->lost += each->lost < UINT32_MAX;
        }
    }
}
