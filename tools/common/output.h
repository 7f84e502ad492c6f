/*
 * What the Windows programs share: their command line (command_line.h), their input (input.h), and
 * this, the one way in which they write.
 *
 * Results go to standard output, in large writes because each write is slow under Wine. Messages go
 * to standard error at once, after the results that came before them. Formatted text may quote a
 * user's input, so its control characters are replaced, and cannot drive the terminal.
 */
#ifndef COMMON_OUTPUT_H
#define COMMON_OUTPUT_H

#include "lib/text/text.h"

/* Lines end in LF, unless a program that stands in for one of Windows' calls this. */
void output_use_crlf(void);

/* Each of these writes one line of results. output_line takes the program's own text, as it is. */
void output_line(const char *line);
void output_format(const char *format, ...) PRINTF_LIKE(1, 2);
void output_flush(void);

/* Whether any result could not be written. */
bool output_failed(void);

/* Flushes the results, says so if any were lost, and returns the program's exit status. */
int output_finish(const char *program, bool succeeded);

/* These write to standard error. A message is a whole line. */
void message(const char *format, ...) PRINTF_LIKE(1, 2);
void message_at(const char *file, uint32_t line, const char *text);
void prompt(const char *text);

/* Shows a short line until anything else is written, if standard error is a console. */
void status_line(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
