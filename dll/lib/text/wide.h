/* Converts between the programs' UTF-8 and Windows' UTF-16, each time by a call to the system. */
#ifndef LIB_TEXT_WIDE_H
#define LIB_TEXT_WIDE_H

#include "lib/text/text.h"

struct narrow {
    char text[MAX_LINE];
};

/* Returns the size, and writes no terminator. Half a surrogate pair becomes U+FFFD. */
size_t utf16_to_utf8(const uint16_t *units, size_t count, char *text, size_t capacity);

/* The same for a whole string. What does not fit is cut off. */
struct narrow to_narrow(const wchar_t *text);

/* False if the result does not fit. */
bool to_wide(const char *text, wchar_t *wide, size_t capacity);

/*
 * For the line reader. Returns `line` if it is UTF-8. Otherwise each word that is not is taken to
 * be in the system's code page, and `converted` is filled and returned.
 */
const char *line_to_utf8(const char *line, char converted[UTF8_LINE_SIZE]);

/* A Windows error code's number and, if it has one, its text. */
struct narrow error_text(uint32_t error);

#endif
