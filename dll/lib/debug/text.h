/* Putting things into words for the debug channel. Nothing here allocates or overflows. */
#ifndef LIB_DEBUG_TEXT_H
#define LIB_DEBUG_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

/* Kept out of the exports, even those that are marked FLATTEN. */
#define DEBUG_COLD __attribute__((cold, noinline))

#ifdef __clang__
#define DEBUG_PRINTF(at, first) DEBUG_COLD __attribute__((format(printf, at, first)))
#else
#define DEBUG_PRINTF(at, first) DEBUG_COLD __attribute__((format(gnu_printf, at, first)))
#endif

enum {
    /* Wine ends the process if a line and its header pass 1,020 bytes. */
    DEBUG_TEXT_SIZE = 840,
    DEBUG_WORD_SIZE = 192,
};

/* Ready when zeroed. What does not fit is cut off. */
struct debug_text {
    uint32_t length;
    char chars[DEBUG_TEXT_SIZE];
};

/* Always true, so that it can stand in a chain of steps that may fail. */
DEBUG_PRINTF(2, 3) bool debug_add(struct debug_text *text, const char *format, ...);
DEBUG_PRINTF(2, 0) void debug_add_list(struct debug_text *text, const char *format, va_list values);

/* Returned by value, so that `debug_ipv4(address).chars` can be passed for a %s. */
struct debug_word {
    char chars[DEBUG_WORD_SIZE];
};

DEBUG_PRINTF(1, 2) struct debug_word debug_word(const char *format, ...);

/* `size` is 4 or 16. Host bits are shown as they are. */
struct debug_word debug_address(const uint8_t *bytes, uint32_t size);
struct debug_word debug_prefix(const uint8_t *bytes, uint32_t size, uint32_t length);
/* Of an address in network order. */
struct debug_word debug_ipv4(uint32_t address);
/* The name of a Windows error, or else its number. */
struct debug_word debug_error(uint32_t error);

/* A list of these ends with a NULL name. */
struct debug_name {
    uint32_t value;
    const char *name;
};

/* The name of the whole value if it has one; else those of its bits, and the rest in hex. */
struct debug_word debug_flags(uint32_t flags, const struct debug_name *names);
/* The value's name, or else its number. */
struct debug_word debug_choice(uint32_t value, const struct debug_name *names);

#endif
