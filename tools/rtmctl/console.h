/* Messages, and the ways in which rtmctl ends. */
#ifndef RTMCTL_CONSOLE_H
#define RTMCTL_CONSOLE_H

#include "lib/text/text.h"

/* Each writes one line to standard error, with whatever is not printable escaped. */
PRINTF_LIKE(1, 2) void say(const char *format, ...);
__attribute__((noreturn)) PRINTF_LIKE(1, 2) void die(const char *format, ...);

/* Passes on what an allocation gave, or dies if that is NULL. */
__attribute__((returns_nonnull)) void *allocated(void *memory);
/* Gives an array of `count` items, which only this function has grown, room for one more. */
__attribute__((returns_nonnull)) void *with_room(void *items, size_t count, size_t item_size);

/* These end the program if standard output could not be written. */
void output_check(void);
void output_flush(void);
/* Ends it quietly, as a write to a pipe that nobody reads would. */
_Noreturn void output_abandon(void);

#endif
