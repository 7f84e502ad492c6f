/* Between Windows' UTF-16 and the UTF-8 of files and messages. */
#ifndef RTMHOST_WIDE_H
#define RTMHOST_WIDE_H

#include "text.h"

struct narrow {
    char text[MAX_LINE];
};

struct narrow to_narrow(const wchar_t *text);

/* Reads UTF-8, or failing that the system's code page. False if it does not fit. */
bool to_wide(const char *text, wchar_t *wide, size_t capacity);

/* A Windows error code's number and, if it has one, its text. */
struct narrow error_text(uint32_t error);

#endif
