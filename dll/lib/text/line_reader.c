/*
 * The first bytes of a stream tell the size of its code units. A line of 16-bit or 32-bit units is
 * collected as UTF-16, and a line of bytes as it is. The system converts each once it is complete.
 */
#include "lib/text/line_reader.h"

#include <string.h>

enum {
    SIGNATURE_SIZE = 6,
    ENDLESS_LINE = 1024 * 1024, /* where the search for an over-long line's end gives up */
    DOS_END_OF_FILE = 0x1A,
    REPLACEMENT_CHARACTER = 0xFFFD,
};

/* How a file may begin: with a byte-order mark, or as an archive, which is named in the refusal. */
static const struct signature {
    const char *bytes;
    uint8_t size;
    uint8_t unit_size;
    bool big_endian;
    const char *archive;
} signatures[] = {
    {"\xFF\xFE\0\0", 4, .unit_size = 4},
    {"\0\0\xFE\xFF", 4, .unit_size = 4, .big_endian = true},
    {"\xFF\xFE", 2, .unit_size = 2},
    {"\xFE\xFF", 2, .unit_size = 2, .big_endian = true},
    {"\x1F\x8B", 2, .archive = "gzip"},
    {"\xFD\x37zXZ", 5, .archive = "xz"},
    {"\x28\xB5\x2F\xFD", 4, .archive = "zstd"},
    {"BZh", 3, .archive = "bzip2"},
    {"PK\x03\x04", 4, .archive = "zip"},
    {"7z\xBC\xAF", 4, .archive = "7-Zip"},
};

void line_reader_start(struct line_reader *reader, struct byte_source *source)
{
    memset(reader, 0, offsetof(struct line_reader, units));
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

static bool detect_encoding(struct line_reader *reader, struct problem *problem)
{
    const uint8_t *bytes = reader->buffer;

    /* Once a whole short line has come, waiting for more bytes could block a prompt. */
    while (reader->end < SIGNATURE_SIZE && (reader->end == 0 || bytes[reader->end - 1] != '\n')) {
        if (!fill(reader, reader->end + 1, problem))
            break;
    }
    for (size_t i = 0; i < COUNT_OF(signatures); i++) {
        const struct signature *known = &signatures[i];

        if (reader->end < known->size || memcmp(bytes, known->bytes, known->size) != 0)
            continue;
        if (known->archive)
            return fail(problem, "this is %s-compressed data, not text: unpack it first",
                        known->archive);
        reader->unit_size = known->unit_size;
        reader->big_endian = known->big_endian;
        return !reader->failed;
    }

    /* With no mark, UTF-16 shows as ASCII with every other byte zero. */
    const bool alternates = reader->end >= 4 && !bytes[0] != !bytes[1] && !bytes[0] == !bytes[2] &&
                            !bytes[1] == !bytes[3];
    reader->unit_size = alternates ? 2 : 1;
    reader->big_endian = alternates && bytes[0] == 0;
    return !reader->failed;
}

/* Takes one code unit: a byte, or two or four of them in the wide encodings. */
static bool take(struct line_reader *reader, uint32_t *code, struct problem *problem)
{
    if (!fill(reader, reader->unit_size, problem)) {
        if (!reader->failed && reader->start < reader->end)
            reader->failed = !fail(problem, "the text ends in the middle of a character");
        return false;
    }

    const uint8_t *bytes = &reader->buffer[reader->start];
    *code = 0;
    for (size_t i = 0; i < reader->unit_size; i++)
        *code = *code << 8 | bytes[reader->big_endian ? i : reader->unit_size - 1 - i];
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
        reader->verbatim[at] = (char)unit;
    else
        reader->units[at] = (uint16_t)unit;
}

/* Windows has no converter for UTF-32, so its characters are stored as UTF-16. */
static void store_code(struct line_reader *reader, size_t *length, uint32_t code)
{
    if (code > 0x10FFFF) {
        code = REPLACEMENT_CHARACTER;
    } else if (code > 0xFFFF) {
        store(reader, length, 0xD800 + ((code - 0x10000) >> 10));
        code = 0xDC00 + (code & 0x3FF);
    }
    store(reader, length, code);
}

/* Moves waiting bytes to the line for as long as they are printable ASCII, as nearly all are. */
static size_t take_printable(struct line_reader *reader, size_t length)
{
    const uint8_t *at = &reader->buffer[reader->start];
    const uint8_t *end = &reader->buffer[reader->end];

    while (at < end && length < MAX_LINE && *at >= ' ' && *at < 0x80)
        reader->verbatim[length++] = (char)*at++;
    reader->start = (size_t)(at - reader->buffer);
    return length;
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
static enum line_status finish_line(struct line_reader *reader, size_t count, bool is_ascii,
                                    struct problem *problem)
{
    char *text = reader->verbatim;
    size_t length = count < MAX_LINE ? count : MAX_LINE;

    if (reader->unit_size > 1)
        length = utf16_to_utf8(reader->units, length, text, sizeof reader->verbatim - 1);
    if (memchr(text, '\0', length)) {
        fail(problem, "the line holds a NUL byte, so this is not text");
        return LINE_UNREADABLE;
    }
    drop_file_markers(text, length < MAX_LINE ? length : MAX_LINE);
    /* Most lines are ASCII, and a million of them would feel the cost of a call to the system. */
    reader->line = is_ascii ? text : line_to_utf8(text, reader->converted);
    if (count <= MAX_LINE && length <= MAX_LINE)
        return LINE_READ;
    fail(problem, "the line is longer than %d bytes", MAX_LINE);
    return LINE_BAD;
}

enum line_status line_reader_next(struct line_reader *reader, struct problem *problem)
{
    size_t length = 0;
    uint32_t code = 0;
    bool is_ascii = true;

    reader->number++;
    if (reader->unit_size == 0 && !detect_encoding(reader, problem))
        return LINE_UNREADABLE;

    while (take(reader, &code, problem)) {
        const bool after_return = reader->after_carriage_return;

        reader->after_carriage_return = code == '\r';
        if (code == '\n' && after_return)
            continue;
        if (code == '\n' || code == '\r')
            return finish_line(reader, length, is_ascii, problem);
        if (length >= ENDLESS_LINE) {
            finish_line(reader, length, is_ascii, problem);
            return LINE_UNREADABLE;
        }
        is_ascii &= code < 0x80;
        store_code(reader, &length, code);
        if (reader->unit_size == 1)
            length = take_printable(reader, length);
    }
    if (reader->failed)
        return LINE_UNREADABLE;
    return length > 0 ? finish_line(reader, length, is_ascii, problem) : LINE_END;
}
