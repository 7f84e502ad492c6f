/* What every part of rtm-run uses: messages, exit statuses, memory and the clock. */
#ifndef RTM_RUN_BASE_COMMON_H
#define RTM_RUN_BASE_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/text/text.h"

/* rtm-run's own exit statuses, chosen as env and timeout choose theirs. */
enum exit_status {
    EXIT_USAGE = 2,
    EXIT_TROUBLE = 125,
    EXIT_NO_WINE = 127,
    EXIT_SIGNALLED = 128,
};

#define NEVER UINT64_MAX

/* Each writes one line to standard error, with control characters escaped. */
PRINTF_LIKE(1, 2) void say(const char *format, ...);
PRINTF_LIKE(1, 2) _Noreturn void die(const char *format, ...);

/* The text for errno. */
const char *last_error(void);

/* These die if memory ran out. The first zeroes. */
__attribute__((returns_nonnull)) void *allocate(size_t size);
__attribute__((returns_nonnull)) void *reallocate(void *memory, size_t count, size_t size);

/* WINEPREFIX, or else ~/.wine. Under sudo, the home is the caller's only after privilege_reduce. */
const char *wine_prefix(void);
bool prefix_is_32_bit(void);

uint64_t now_ms(void);

static inline uint64_t earlier(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

#endif
