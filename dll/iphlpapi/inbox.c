#include "inbox.h"

#include <string.h>

void inbox_clear(struct inbox *inbox)
{
    inbox->start = 0;
    inbox->end = 0;
    inbox->record.count = 0;
}

enum inbox_state inbox_take(struct inbox *inbox, struct news *news)
{
    struct helper_record *record = &inbox->record;

    while (record->count == 0) {
        if (inbox->end - inbox->start < sizeof *record)
            return INBOX_EMPTY;
        memcpy(record, &inbox->bytes[inbox->start], sizeof *record);
        inbox->start += sizeof *record;
        if (record->kind == HELPER_END || record->kind == HELPER_LOST) {
            *news = (struct news){.kind = record->kind, .count = record->count};
            record->count = 0;
            return INBOX_TAKEN;
        }
        if (item_size(record->kind) == 0 || record->change > HELPER_DELETED)
            return INBOX_BROKEN;
    }

    const uint32_t size = (uint32_t)item_size(record->kind);

    if (inbox->end - inbox->start < size)
        return INBOX_EMPTY;
    *news = (struct news){record->kind, record->change, 1,
                          (const union item *)&inbox->bytes[inbox->start]};
    inbox->start += size;
    record->count--;
    return item_is_sound(news->kind, news->item) ? INBOX_TAKEN : INBOX_BROKEN;
}

bool inbox_fill(struct inbox *inbox, const struct os_fifo *down)
{
    inbox->end -= inbox->start;
    memmove(inbox->bytes, &inbox->bytes[inbox->start], inbox->end);
    inbox->start = 0;

    uint32_t size = INBOX_BYTES - inbox->end;

    if (!os_fifo_read(down, &inbox->bytes[inbox->end], &size, OS_FOREVER, NULL))
        return false;
    inbox->end += size;
    return true;
}
