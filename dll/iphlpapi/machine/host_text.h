/* A text file of the Linux host, read line by line. */
#ifndef IPHLPAPI_MACHINE_HOST_TEXT_H
#define IPHLPAPI_MACHINE_HOST_TEXT_H

#include "lib/os/fifo.h"
#include "lib/wire/wire.h"

enum {
    TEXT_BYTES = 16 << 10
};

struct text {
    struct os_fifo file;
    struct inbox unread;
    uint8_t bytes[TEXT_BYTES];
};

/* No read asks for more than `piece_bytes`, which must hold a line, and be TEXT_BYTES at most. */
bool text_open(struct text *text, const char *path, uint32_t piece_bytes);
/* NULL at the end. */
const char *text_line(struct text *text);
void text_close(const struct text *text);

/* Goes to that byte of an open file. /proc and /sys then make their text anew. */
bool text_seek(const struct os_fifo *file, uint32_t offset);
/* Reads a short file from its start, as far as it fits. */
bool text_reread(const struct os_fifo *file, char *text, uint32_t size);
/* The number that a file of /proc/sys holds, or 0. */
uint32_t text_number(const char *path);

#endif
