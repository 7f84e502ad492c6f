#include "host_text.h"

#include <stdlib.h>
#include <string.h>
#include <windows.h>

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
        if (wire_fill(unread, &text->file))
            continue;
        if (unread->start == unread->end || unread->end == unread->capacity)
            return NULL;
        text->bytes[unread->end++] = '\n'; /* the last line lacks it */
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

bool text_seek(const struct os_fifo *file, uint32_t offset)
{
    return SetFilePointerEx((HANDLE)file->file, (LARGE_INTEGER){.QuadPart = offset}, NULL,
                            FILE_BEGIN);
}

bool text_reread(const struct os_fifo *file, char *text, uint32_t size)
{
    uint32_t length = size - 1;
    const bool is_read =
        text_seek(file, 0) && os_fifo_read(file, (uint8_t *)text, &length, OS_FOREVER, NULL);

    text[is_read ? length : 0] = '\0';
    return is_read;
}

uint32_t text_number(const char *path)
{
    struct os_fifo file;
    char text[16] = "";

    if (os_fifo_open(path, OS_FIFO_BLOCKING_READING, &file)) {
        text_reread(&file, text, sizeof text);
        os_fifo_close(&file);
    }
    return strtoul(text, NULL, 10);
}
