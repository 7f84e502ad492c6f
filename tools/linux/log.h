/*
 * What the Linux programs, rtm-run and rtmctl, share. wine_prefix.h finds the Wine prefix in which
 * they meet, and this header has their messages.
 *
 * A message is one line on standard error, after the program's name. It may quote text that a
 * Windows program chose, so control characters and invalid UTF-8 are shown as \xHH.
 */
#ifndef LINUX_LOG_H
#define LINUX_LOG_H

#include "lib/text/text.h"

/* Each program defines these two. */
extern const char program_name[];
_Noreturn void exit_in_failure(void);

PRINTF_LIKE(1, 2) void say(const char *format, ...);
__attribute__((noreturn)) PRINTF_LIKE(1, 2) void die(const char *format, ...);
/* For a mistake on the command line: points to --help, and exits with the status 2. */
__attribute__((noreturn)) PRINTF_LIKE(1, 2) void die_of_usage(const char *format, ...);

/* The text for errno. */
const char *last_error(void);
/* Closes a descriptor, which may be -1, and keeps the errno of an earlier failure. Gives -1. */
int close_keeping_errno(int descriptor);

#endif
