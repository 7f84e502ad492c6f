/* Buffers results, and writes messages so that a console shows any character. */
#include "output.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#include "lib/text/wide.h"

enum {
    MESSAGE_SIZE = 3 * MAX_LINE,
    STATUS_SIZE = 64,
};

static struct {
    char bytes[64 * 1024];
    size_t size;
    bool failed;
} results;

static const char *line_end = "\n";
static size_t status_width; /* 0 unless a status line is showing */

void output_use_crlf(void)
{
    line_end = "\r\n";
}

static bool write_all(HANDLE file, const char *bytes, size_t size)
{
    while (size > 0) {
        DWORD written = 0;
        if (!WriteFile(file, bytes, (DWORD)size, &written, NULL) || written == 0)
            return false;
        bytes += written;
        size -= written;
    }
    return true;
}

static void erase_status(void)
{
    char blanks[STATUS_SIZE + 2];

    if (status_width == 0)
        return;
    (void)snprintf(blanks, sizeof blanks, "\r%*s\r", (int)status_width, "");
    write_all(GetStdHandle(STD_ERROR_HANDLE), blanks, strlen(blanks));
    status_width = 0;
}

void output_flush(void)
{
    if (results.size > 0)
        erase_status();
    if (!results.failed)
        results.failed = !write_all(GetStdHandle(STD_OUTPUT_HANDLE), results.bytes, results.size);
    results.size = 0;
}

void output_line(const char *line)
{
    const size_t end_length = strlen(line_end);
    const size_t length = strnlen(line, sizeof results.bytes - end_length);

    if (results.size + length + end_length > sizeof results.bytes)
        output_flush();
    memcpy(&results.bytes[results.size], line, length);
    memcpy(&results.bytes[results.size + length], line_end, end_length);
    results.size += length + end_length;
}

void output_format(const char *format, ...)
{
    char line[MESSAGE_SIZE];
    va_list arguments;

    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    text_make_printable(line);
    output_line(line);
}

bool output_failed(void)
{
    return results.failed;
}

int output_finish(const char *program, bool succeeded)
{
    output_flush();
    if (results.failed)
        message("%s: cannot write to standard output", program);
    return succeeded && !results.failed ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* A byte that is not UTF-8, such as 0x9B, may be a control character. Widening makes it U+FFFD. */
void prompt(const char *text)
{
    HANDLE stream = GetStdHandle(STD_ERROR_HANDLE);
    wchar_t wide[MESSAGE_SIZE];
    const size_t count = to_wide(text, wide, COUNT_OF(wide)) ? wcslen(wide) : 0;
    DWORD ignored = 0;

    /* With no results waiting this writes no variable, so several threads may give messages. */
    if (results.size > 0)
        output_flush();
    erase_status();
    if (GetConsoleMode(stream, &ignored)) {
        WriteConsoleW(stream, wide, (DWORD)count, &ignored, NULL);
    } else {
        char valid[3 * MESSAGE_SIZE];
        write_all(stream, valid, utf16_to_utf8(wide, count, valid, sizeof valid));
    }
}

void message(const char *format, ...)
{
    char text[MESSAGE_SIZE];
    va_list arguments;

    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text - strlen(line_end), format, arguments);
    va_end(arguments);
    text_make_printable(text);
    text_append(text, sizeof text, "%s", line_end);
    prompt(text);
}

void message_at(const char *file, uint32_t line, const char *text)
{
    message("%s:%" PRIu32 ": %s", file, line, text);
}

void status_line(const char *format, ...)
{
    char text[STATUS_SIZE];
    DWORD mode = 0;
    va_list arguments;

    if (!GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode))
        return;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    prompt(text);
    status_width = strlen(text);
}
