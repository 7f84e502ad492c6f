/*
 * Time and threads under the test's control.
 *
 * The library's clocks stand still until clock_set moves them. Its threads are real, but take turns
 * with the test's own: they run only in clock_run_threads, or while a call waits for them. So a
 * sequence of calls has the same outcome every time, and nothing sleeps.
 */
#ifndef MODEL_CLOCK_H
#define MODEL_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

/* In milliseconds. */
uint64_t clock_now(void);
void clock_set(uint64_t time);
/* What a FILETIME holds at that time. */
uint64_t clock_filetime(uint64_t time);

/* Returns when every thread of the library is asleep or has ended. */
void clock_run_threads(void);
uint32_t clock_library_threads(void);
bool clock_on_library_thread(void);

#endif
