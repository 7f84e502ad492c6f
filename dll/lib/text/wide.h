/*
 * The tools keep text as UTF-8, and Windows keeps it as UTF-16. These convert between the two, each
 * with a call to the system.
 */
#ifndef LIB_TEXT_WIDE_H
#define LIB_TEXT_WIDE_H

#include "lib/text/text.h"

enum {
    UTF8_BYTES_PER_UNIT = 3 /* the most that one unit of UTF-16 becomes */
};

struct narrow {
    char text[MAX_LINE];
};

/* Returns the size, and writes no terminator. Half a surrogate pair becomes U+FFFD. */
size_t utf16_to_utf8(const uint16_t *units, size_t count, char *text, size_t capacity);

/* The same for a whole string. What does not fit is cut off. */
struct narrow to_narrow(const wchar_t *text);

/*
 * The one place where a user's bytes become text for Windows, as a file's name must. They are read
 * as UTF-8 or, if they are not that, in the system's code page. False if the result does not fit.
 */
bool to_wide(const char *text, wchar_t *wide, size_t capacity);

/* A Windows error code's number and, if it has one, its text. */
struct narrow error_text(uint32_t error);

#endif
