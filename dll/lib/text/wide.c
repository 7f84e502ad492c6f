/* The calls to Windows that convert text. */
#include "lib/text/wide.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

size_t utf16_to_utf8(const uint16_t *units, size_t count, char *text, size_t capacity)
{
    return (size_t)WideCharToMultiByte(CP_UTF8, 0, units, (int)count, text, (int)capacity, NULL,
                                       NULL);
}

struct narrow to_narrow(const wchar_t *text)
{
    struct narrow result = {{0}};
    utf16_to_utf8(text, wcslen(text), result.text, sizeof result.text - 1);
    return result;
}

bool to_wide(const char *text, wchar_t *wide, size_t capacity)
{
    return MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, (int)capacity) > 0;
}

/* No double-byte character has a blank in it, so blanks part words in every encoding. */
const char *line_to_utf8(const char *line, char converted[UTF8_LINE_SIZE])
{
    wchar_t wide[MAX_LINE + 1];
    size_t size = 0;

    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, line, -1, wide, COUNT_OF(wide)) > 0)
        return line;
    for (int length; *line != '\0'; line += length) {
        length = 1 + (int)strcspn(line + 1, " \t");

        int count =
            MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, line, length, wide, COUNT_OF(wide));

        if (count == 0)
            count = MultiByteToWideChar(CP_ACP, 0, line, length, wide, COUNT_OF(wide));
        size += utf16_to_utf8(wide, (size_t)count, converted + size, UTF8_LINE_SIZE - 1 - size);
    }
    converted[size] = '\0';
    return converted;
}

struct narrow error_text(uint32_t error)
{
    wchar_t words[256];
    struct narrow result;
    DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL,
                                  error, 0, words, COUNT_OF(words), NULL);

    while (length > 0 && (words[length - 1] <= L' ' || words[length - 1] == L'.'))
        length--;
    words[length] = L'\0';

    const struct narrow reason = to_narrow(words);
    (void)snprintf(result.text, sizeof result.text, "error %" PRIu32 "%s%.1000s", error,
                   length > 0 ? ": " : "", reason.text);
    return result;
}
