/*
 * Results go to standard output, in large writes because each is slow under Wine. Messages go to
 * standard error at once, after the results before them. Lines end in LF on both.
 */
#ifndef COMMON_OUTPUT_H
#define COMMON_OUTPUT_H

#include "lib/text/text.h"

void output_line(const char *line);
void output_format(const char *format, ...) PRINTF_LIKE(1, 2); /* also one line */
void output_flush(void);

/* Whether any result could not be written. */
bool output_failed(void);

/* Writes a line to standard error. */
void message(const char *format, ...) PRINTF_LIKE(1, 2);
void message_at(const char *file, uint32_t line, const char *text);
void prompt(const char *text);

/* Shows a short line until anything else is written, if standard error is a console. */
void status_line(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
