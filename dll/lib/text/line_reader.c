/*
 * The first bytes of the stream decide its encoding. A line of narrow text is passed on as it is. A
 * line of wide text is collected as UTF-16, and the system converts it when it is complete.
 */
#include "lib/text/line_reader.h"

#include <string.h>

enum {
    SIGNATURE_SIZE = 6,
    ENDLESS_LINE = 1024 * 1024, /* where the search for an over-long line's end gives up */
    DOS_END_OF_FILE = 0x1A,
    REPLACEMENT_CHARACTER = 0xFFFD,
};

struct signature {
    const char *bytes;
    size_t size;
};

#define SIGNATURE(literal)           \
    {                                \
        literal, sizeof(literal) - 1 \
    }

void line_reader_start(struct line_reader *reader, struct byte_source *source)
{
    memset(reader, 0, offsetof(struct line_reader, buffer));
    reader->source = source;
}

/* Reads until `wanted` bytes wait in the buffer. False at the end, or with `failed` set. */
static bool fill(struct line_reader *reader, size_t wanted, struct problem *problem)
{
    while (reader->end - reader->start < wanted) {
        size_t size = 0;

        if (reader->drained)
            return false;
        reader->end -= reader->start;
        memmove(reader->buffer, &reader->buffer[reader->start], reader->end);
        reader->start = 0;
        reader->failed = !reader->source->read(reader->source, &reader->buffer[reader->end],
                                               sizeof reader->buffer - reader->end, &size, problem);
        reader->drained = reader->failed || size == 0;
        reader->end += size;
    }
    return true;
}

static bool begins_with(const struct line_reader *reader, struct signature signature)
{
    return reader->end >= signature.size &&
           memcmp(reader->buffer, signature.bytes, signature.size) == 0;
}

static const char *archive_format(const struct line_reader *reader)
{
    static const struct {
        struct signature signature;
        const char *name;
    } formats[] = {
        {SIGNATURE("\x1F\x8B"), "gzip"},         {SIGNATURE("\xFD\x37zXZ"), "xz"},
        {SIGNATURE("\x28\xB5\x2F\xFD"), "zstd"}, {SIGNATURE("BZh"), "bzip2"},
        {SIGNATURE("PK\x03\x04"), "zip"},        {SIGNATURE("7z\xBC\xAF"), "7-Zip"},
    };

    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (begins_with(reader, formats[i].signature))
            return formats[i].name;
    }
    return NULL;
}

static void detect_encoding(struct line_reader *reader)
{
    static const struct {
        struct signature mark;
        size_t unit_size;
        bool big_endian;
    } encodings[] = {
        {SIGNATURE("\xFF\xFE\0\0"), 4, false},
        {SIGNATURE("\0\0\xFE\xFF"), 4, true},
        {SIGNATURE("\xFF\xFE"), 2, false},
        {SIGNATURE("\xFE\xFF"), 2, true},
    };
    const uint8_t *bytes = reader->buffer;

    for (size_t i = 0; i < COUNT_OF(encodings); i++) {
        if (begins_with(reader, encodings[i].mark)) {
            reader->unit_size = encodings[i].unit_size;
            reader->big_endian = encodings[i].big_endian;
            return;
        }
    }
    /* With no mark, UTF-16 shows as ASCII with every other byte zero. */
    const bool alternates = reader->end >= 4 && !bytes[0] != !bytes[1] && !bytes[0] == !bytes[2] &&
                            !bytes[1] == !bytes[3];
    reader->unit_size = alternates ? 2 : 1;
    reader->big_endian = alternates && bytes[0] == 0;
}

/* Whether a whole short line has come. Waiting for more bytes then could block a prompt. */
static bool holds_short_line(const struct line_reader *reader)
{
    return reader->end > 0 && reader->buffer[reader->end - 1] == '\n';
}

static bool identify(struct line_reader *reader, struct problem *problem)
{
    while (reader->end < SIGNATURE_SIZE && !holds_short_line(reader)) {
        if (!fill(reader, reader->end + 1, problem))
            break;
    }
    detect_encoding(reader);

    const char *format = archive_format(reader);
    if (format)
        return fail(problem, "this is %s-compressed data, not text: unpack it first", format);
    return !reader->failed;
}

static uint32_t peek_unit(const struct line_reader *reader)
{
    const uint8_t *bytes = &reader->buffer[reader->start];
    uint32_t unit = 0;

    for (size_t i = 0; i < reader->unit_size; i++)
        unit = unit << 8 | bytes[reader->big_endian ? i : reader->unit_size - 1 - i];
    return unit;
}

/* Takes one code unit: a byte, or two or four of them in the wide encodings. */
static bool take(struct line_reader *reader, uint32_t *code, struct problem *problem)
{
    if (reader->unit_size == 1 && reader->start < reader->end) {
        *code = reader->buffer[reader->start++];
        return true;
    }
    if (!fill(reader, reader->unit_size, problem)) {
        if (!reader->failed && reader->start < reader->end)
            reader->failed = !fail(problem, "the text ends in the middle of a character");
        return false;
    }
    *code = peek_unit(reader);
    reader->start += reader->unit_size;
    return true;
}

/* Counts the unit even if the line has no room for it. */
static void store(struct line_reader *reader, size_t *length, uint32_t unit)
{
    const size_t at = (*length)++;

    if (at >= MAX_LINE)
        return;
    if (reader->unit_size == 1)
        reader->line[at] = (char)unit;
    else
        reader->units[at] = (uint16_t)unit;
}

/* Windows has no converter for UTF-32, so its characters are stored as UTF-16. */
static void store_code(struct line_reader *reader, size_t *length, uint32_t code)
{
    if (code <= 0xFFFF) {
        store(reader, length, code);
    } else if (code <= 0x10FFFF) {
        store(reader, length, 0xD800 + ((code - 0x10000) >> 10));
        store(reader, length, 0xDC00 + (code & 0x3FF));
    } else {
        store(reader, length, REPLACEMENT_CHARACTER);
    }
}

/* Joined files leave byte-order marks on any line, and DOS leaves Ctrl-Z at the end. */
static void drop_file_markers(char *line, size_t length)
{
    static const char mark[] = "\xEF\xBB\xBF";
    size_t skipped = 0;

    if (length > 0 && line[length - 1] == DOS_END_OF_FILE)
        length--;
    line[length] = '\0';
    while (line[skipped] == mark[0] && strncmp(&line[skipped], mark, sizeof mark - 1) == 0)
        skipped += sizeof mark - 1;
    if (skipped > 0)
        memmove(line, &line[skipped], length - skipped + 1);
}

/* `count` is the number of units that the line had, of which no more than MAX_LINE were stored. */
static enum line_status finish_line(struct line_reader *reader, size_t count,
                                    struct problem *problem)
{
    size_t length = count < MAX_LINE ? count : MAX_LINE;

    if (reader->unit_size > 1)
        length = utf16_to_utf8(reader->units, length, reader->line, sizeof reader->line - 1);
    if (memchr(reader->line, '\0', length)) {
        fail(problem, "the line holds a NUL byte, so this is not text");
        return LINE_UNREADABLE;
    }
    if (count > MAX_LINE || length > MAX_LINE) {
        fail(problem, "the line is longer than %d bytes", MAX_LINE);
        reader->line[length < MAX_LINE ? length : MAX_LINE] = '\0';
        return LINE_BAD;
    }
    drop_file_markers(reader->line, length);
    return LINE_READ;
}

enum line_status line_reader_next(struct line_reader *reader, struct problem *problem)
{
    size_t length = 0;
    uint32_t code = 0;

    reader->number++;
    if (reader->unit_size == 0 && !identify(reader, problem))
        return LINE_UNREADABLE;

    while (take(reader, &code, problem)) {
        const bool after_return = reader->after_carriage_return;

        reader->after_carriage_return = code == '\r';
        if (code == '\n' && after_return)
            continue;
        if (code == '\n' || code == '\r')
            return finish_line(reader, length, problem);
        if (length >= ENDLESS_LINE) {
            finish_line(reader, length, problem);
            return LINE_UNREADABLE;
        }
        store_code(reader, &length, code);
    }
    if (reader->failed)
        return LINE_UNREADABLE;
    return length > 0 ? finish_line(reader, length, problem) : LINE_END;
}
