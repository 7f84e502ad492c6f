/* The exports that write trace lines: formatted text, plain text and dumps of bytes. */
#include "clients.h"

enum {
    BYTES_PER_LINE = 16
};

static DWORD trace_format(DWORD id, DWORD flags, struct text format, va_list arguments)
{
    if (!text_is_given(format) || !client_wants(id, flags))
        return 0;

    struct line line = {0};
    line_format_list(&line, format, arguments);
    return client_write(id, flags, &line);
}

static DWORD trace_text(DWORD id, DWORD flags, struct text text)
{
    if (!text_is_given(text) || !client_wants(id, flags))
        return 0;

    struct line line = {0};
    line_add(&line, text);
    return client_write(id, flags, &line);
}

/* Each group is one little-endian number. */
static void add_groups(struct line *line, const BYTE *bytes, DWORD count, DWORD group_size)
{
    for (DWORD start = 0; start < count; start += group_size) {
        line_add(line, WIDE(start > 0 ? L" " : L""));
        for (DWORD i = min(start + group_size, count); i-- > start;)
            line_format(line, L"%02X", bytes[i]);
    }
}

/* Returns the number of bytes shown. */
static DWORD trace_dump(DWORD id, DWORD flags, const BYTE *bytes, DWORD count, DWORD group_size,
                        BOOL with_address, struct text prefix)
{
    DWORD shown = 0;

    if (!bytes || (group_size != 1 && group_size != 2 && group_size != 4) ||
        !client_wants(id, flags))
        return 0;
    while (shown < count) {
        const DWORD size = min(count - shown, BYTES_PER_LINE);
        struct line line = {0};

        line_add(&line, prefix);
        if (with_address)
            line_format(&line, L"%p: ", &bytes[shown]);
        add_groups(&line, &bytes[shown], size, group_size);
        if (client_write(id, flags, &line) == 0)
            break;
        shown += size;
    }
    return shown;
}

/* The exports come in two forms that differ only in their kind of string. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DEFINE_TRACE_CALLS(form, character, TEXT_OF)                                             \
    DWORD WINAPI TraceVprintfEx##form(DWORD id, DWORD flags, const character *format,            \
                                      va_list arguments)                                         \
    {                                                                                            \
        return trace_format(id, flags, TEXT_OF(format), arguments);                              \
    }                                                                                            \
    DWORD TracePrintfEx##form(DWORD id, DWORD flags, const character *format, ...)               \
    {                                                                                            \
        va_list arguments;                                                                       \
        va_start(arguments, format);                                                             \
        const DWORD count = trace_format(id, flags, TEXT_OF(format), arguments);                 \
        va_end(arguments);                                                                       \
        return count;                                                                            \
    }                                                                                            \
    DWORD TracePrintf##form(DWORD id, const character *format, ...)                              \
    {                                                                                            \
        va_list arguments;                                                                       \
        va_start(arguments, format);                                                             \
        const DWORD count = trace_format(id, 0, TEXT_OF(format), arguments);                     \
        va_end(arguments);                                                                       \
        return count;                                                                            \
    }                                                                                            \
    DWORD WINAPI TracePutsEx##form(DWORD id, DWORD flags, const character *text)                 \
    {                                                                                            \
        return trace_text(id, flags, TEXT_OF(text));                                             \
    }                                                                                            \
    DWORD WINAPI TraceDumpEx##form(DWORD id, DWORD flags, LPBYTE bytes, DWORD count,             \
                                   DWORD group_size, BOOL with_address, const character *prefix) \
    {                                                                                            \
        return trace_dump(id, flags, bytes, count, group_size, with_address, TEXT_OF(prefix));   \
    }

DEFINE_TRACE_CALLS(A, char, NARROW)
DEFINE_TRACE_CALLS(W, wchar_t, WIDE)
/* NOLINTEND(bugprone-macro-parentheses) */
