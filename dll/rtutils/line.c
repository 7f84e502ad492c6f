/* Formats text with wsprintf, and writes it with control characters made harmless. */
#include "line.h"

#include <string.h>
#include <wchar.h>

bool text_is_given(struct text text)
{
    return text.narrow || text.wide;
}

void line_add(struct line *line, struct text text)
{
    const size_t room = LINE_CAPACITY - line->length;
    wchar_t *end = &line->text[line->length];

    if (text.wide) {
        const size_t length = wcsnlen(text.wide, room);
        wmemcpy(end, text.wide, length);
        line->length += length;
    } else if (text.narrow && room > 0) {
        line->length += (size_t)MultiByteToWideChar(
            CP_ACP, 0, text.narrow, (int)strnlen(text.narrow, room), end, (int)room);
    }
    line->text[line->length] = L'\0';
}

void line_format_list(struct line *line, struct text format, va_list arguments)
{
    if (format.wide) {
        wchar_t text[FORMATTED_SIZE] = {0};
        wvsprintfW(text, format.wide, arguments);
        line_add(line, WIDE(text));
    } else if (format.narrow) {
        char text[FORMATTED_SIZE] = {0};
        wvsprintfA(text, format.narrow, arguments);
        line_add(line, NARROW(text));
    }
}

void line_format(struct line *line, const wchar_t *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    line_format_list(line, WIDE(format), arguments);
    va_end(arguments);
}

void line_trim(struct line *line)
{
    while (line->length > 0 && wcschr(L"\r\n", line->text[line->length - 1]))
        line->text[--line->length] = L'\0';
}

bool line_set_error(struct line *line, DWORD error)
{
    line->length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL,
                                  error, 0, line->text, LINE_CAPACITY, NULL);
    line_trim(line);
    return line->length > 0;
}

bool line_write(const struct line *line, HANDLE file)
{
    struct line shown = *line;
    char bytes[3 * LINE_CAPACITY + 1];
    DWORD ignored = 0;

    /* A protocol may quote a packet, which must not be able to drive the terminal. */
    for (size_t i = 0; i < shown.length; i++) {
        if (shown.text[i] < L' ' && !wcschr(L"\t\r\n", shown.text[i]))
            shown.text[i] = L'?';
    }
    shown.text[shown.length++] = L'\n';
    if (GetConsoleMode(file, &ignored))
        return WriteConsoleW(file, shown.text, (DWORD)shown.length, &ignored, NULL);

    const int size = WideCharToMultiByte(CP_UTF8, 0, shown.text, (int)shown.length, bytes,
                                         sizeof bytes, NULL, NULL);
    return WriteFile(file, bytes, (DWORD)size, &ignored, NULL);
}
