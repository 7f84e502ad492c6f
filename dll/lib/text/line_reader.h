/*
 * The one place where a user's bytes become text. A line reader cuts a stream into lines of valid
 * UTF-8, however the stream was saved: in UTF-8, UTF-16, UTF-32 or the system's code page, and with
 * LF, CRLF or CR line ends. It never waits for more than the line that it is asked for, so a person
 * or a program can type at it.
 */
#ifndef LIB_TEXT_LINE_READER_H
#define LIB_TEXT_LINE_READER_H

#include "lib/text/text.h"
#include "lib/text/wide.h"

/* The first member of whatever supplies the bytes. `read` sets `*size` to 0 at the end. */
struct byte_source {
    bool (*read)(struct byte_source *source, uint8_t *buffer, size_t capacity, size_t *size,
                 struct problem *problem);
};

enum line_status {
    LINE_READ,
    LINE_BAD,        /* this line is too long, and only its start is given */
    LINE_UNREADABLE, /* nothing more can be read */
    LINE_END,
};

struct line_reader {
    struct byte_source *source;
    uint32_t number; /* of the latest line, from 1 */
    const char *line;
    /* The line before any conversion from a code page, for a password, whose bytes must stay. */
    char verbatim[UTF8_LINE_SIZE];

    size_t unit_size; /* of the encoding, in bytes; 0 until it is known */
    bool big_endian;
    bool after_carriage_return;
    bool drained;
    bool failed;
    size_t start;
    size_t end;
    uint16_t units[MAX_LINE]; /* the line so far as UTF-16, if the encoding is a wide one */
    char converted[UTF8_LINE_SIZE];
    uint8_t buffer[64 * 1024];
};

void line_reader_start(struct line_reader *reader, struct byte_source *source);

/* Sets reader->line, and fills `problem` for LINE_BAD and LINE_UNREADABLE. */
enum line_status line_reader_next(struct line_reader *reader, struct problem *problem);

#endif
