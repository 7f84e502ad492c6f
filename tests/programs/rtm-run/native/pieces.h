/* Gives a fuzzer's bytes to an inbox a piece at a time, as a FIFO might. */
#ifndef RTM_RUN_PIECES_H
#define RTM_RUN_PIECES_H

#include <string.h>

#include "lib/wire/wire.h"

struct pieces {
    const uint8_t *unread;
    size_t size;
    size_t piece;
    struct inbox inbox;
    _Alignas(struct frame) uint8_t bytes[2 * WIRE_MAX_BODY];
};

/* NULL at the end, or at a frame of an impossible size. */
static inline const struct frame *pieces_next(struct pieces *pieces)
{
    struct inbox *inbox = &pieces->inbox;
    const char *fault = NULL;
    const struct frame *frame;

    inbox->bytes = pieces->bytes;
    inbox->capacity = sizeof pieces->bytes;
    while (!(frame = inbox_take(inbox, &fault)) && !fault && pieces->size > 0) {
        const size_t room = inbox_make_room(inbox);
        size_t count = pieces->piece < pieces->size ? pieces->piece : pieces->size;

        count = count < room ? count : room;
        memcpy(inbox->bytes + inbox->end, pieces->unread, count);
        inbox->end += (uint32_t)count;
        pieces->unread += count;
        pieces->size -= count;
    }
    return frame;
}

#endif
