/* Text that others chose, made safe for a terminal and for a log of one message a line. */
#ifndef LIB_TEXT_PRINTABLE_H
#define LIB_TEXT_PRINTABLE_H

#include <stddef.h>

/*
 * Each byte of a control character, and each that is not UTF-8, becomes \xHH. So the copy can be
 * four times as long. A copy that does not fit is cut between characters, and still ends with a
 * NUL.
 */
void printable_copy(char *to, size_t size, const char *text);

#endif
