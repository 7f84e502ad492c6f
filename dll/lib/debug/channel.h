/*
 * The debug channel `rtm`. WINEDEBUG and then RTM_DEBUG choose its classes, once, when the library
 * is loaded. No line changes the last error.
 *
 * A caller asks debug_shows whether a class is on, words its arguments with text.h, whose `struct
 * debug_word` needs no memory, and writes one line with debug_log.
 */
#ifndef LIB_DEBUG_CHANNEL_H
#define LIB_DEBUG_CHANNEL_H

#include "lib/debug/text.h"
#include "lib/os/log.h"

/* Warnings or traces are wanted. */
extern bool debug_on;

#define DEBUG_IS_ON() __builtin_expect(debug_on, false)

bool debug_shows(enum log_class class);

/*
 * Writes "class:rtm:function text" if the class is on. Errors are on unless turned off: they are
 * for what the user asked of the library and cannot have.
 */
DEBUG_PRINTF(3, 4)
void debug_log(enum log_class class, const char *function, const char *format, ...);

#endif
