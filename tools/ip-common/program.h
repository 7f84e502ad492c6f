/* What route.exe and netsh.exe do alike as programs. Their lines end in CRLF, as on Windows. */
#ifndef IP_COMMON_PROGRAM_H
#define IP_COMMON_PROGRAM_H

#include <wchar.h>

#include "lib/text/text.h"

/* These write one line, to standard output and to standard error. */
void print_line(const char *format, ...) PRINTF_LIKE(1, 2);
void print_error(const char *format, ...) PRINTF_LIKE(1, 2);
void print_empty_line(void);

/* The arguments after the program's name, in UTF-8. */
bool arguments_to_words(int count, wchar_t *const arguments[], struct words *words,
                        struct problem *problem);

/* False if the DLL that was loaded is Wine's, whose changes succeed and do nothing. */
bool check_ip_helper(struct problem *problem);

/* Flushes the output, and gives the exit status. */
int finish(const char *program, bool succeeded);

#endif
