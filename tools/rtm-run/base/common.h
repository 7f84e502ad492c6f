/* What every part of rtm-run uses: messages, exit statuses, memory and the clock. */
#ifndef RTM_RUN_BASE_COMMON_H
#define RTM_RUN_BASE_COMMON_H

#include "linux/log.h"
#include "linux/wine_prefix.h"

/* rtm-run's own exit statuses, chosen as env and timeout choose theirs. */
enum exit_status {
    EXIT_TROUBLE = 125,
    EXIT_NO_WINE = 127,
    EXIT_SIGNALLED = 128,
};

#define NEVER UINT64_MAX

/* Both end the program if memory has run out. allocate zeroes what it gives. */
__attribute__((returns_nonnull)) void *allocate(size_t size);
__attribute__((returns_nonnull)) void *reallocate(void *memory, size_t count, size_t size);

/* Milliseconds of a clock that never goes back. */
uint64_t now_ms(void);

static inline uint64_t earlier(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

#endif
