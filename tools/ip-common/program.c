/* A line may quote a user's text, which must not be able to drive the terminal. */
#include "program.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/output.h"
#include "ip_helper.h"
#include "lib/text/wide.h"

enum {
    LINE_SIZE = 2 * MAX_LINE
};

PRINTF_LIKE(3, 0)
static void write_line(void (*write)(const char *), const char *end, const char *format,
                       va_list arguments)
{
    char line[LINE_SIZE + sizeof "\r\n"];

    (void)vsnprintf(line, LINE_SIZE, format, arguments);
    text_make_printable(line);
    memcpy(&line[strlen(line)], end, strlen(end) + 1);
    write(line);
}

void print_line(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    write_line(output_line, "\r", format, arguments);
    va_end(arguments);
}

void print_error(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    write_line(prompt, "\r\n", format, arguments);
    va_end(arguments);
}

void print_empty_line(void)
{
    output_line("\r");
}

bool arguments_to_words(int count, wchar_t *const arguments[], struct words *words,
                        struct problem *problem)
{
    size_t used = 0;

    words->count = 0;
    for (int i = 1; i < count; i++) {
        const struct narrow word = to_narrow(arguments[i]);
        const size_t size = strlen(word.text) + 1;

        if (used + size >= MAX_LINE || words->count == MAX_WORDS)
            return fail(problem, "the command is longer than %d bytes", MAX_LINE);
        words->at[words->count++] = memcpy(&words->storage[used], word.text, size);
        used += size;
    }
    return true;
}

bool check_ip_helper(struct problem *problem)
{
    return !is_wines_own(GetModuleHandleW(L"iphlpapi.dll")) || fail(problem, IP_HELPER_MISSING);
}

int finish(const char *program, bool succeeded)
{
    output_flush();
    if (output_failed())
        print_error("%s: the output could not be written", program);
    return succeeded && !output_failed() ? EXIT_SUCCESS : EXIT_FAILURE;
}
