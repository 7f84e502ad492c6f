#include "host_text.h"

#include <string.h>

#include "lib/wire/client.h"

bool text_open(struct text *text, const char *path, uint32_t piece_bytes)
{
    text->unread = (struct inbox){.bytes = text->bytes, .capacity = piece_bytes};
    return os_fifo_open(path, OS_FIFO_BLOCKING_READING, &text->file);
}

const char *text_line(struct text *text)
{
    struct inbox *unread = &text->unread;
    uint8_t *end;

    while (!(end = memchr(&text->bytes[unread->start], '\n', unread->end - unread->start))) {
        if (!wire_fill(unread, &text->file))
            return NULL;
    }

    const char *line = (const char *)&text->bytes[unread->start];

    *end = '\0';
    unread->start = (uint32_t)(end + 1 - text->bytes);
    return line;
}

void text_close(const struct text *text)
{
    os_fifo_close(&text->file);
}
