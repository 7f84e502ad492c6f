/* What the suite needs of the operating system; native/ and win32/ each provide it. */
#ifndef HARNESS_PLATFORM_H
#define HARNESS_PLATFORM_H

#include <stdint.h>

struct thread;

struct thread *thread_start(void (*body)(void *), void *argument);
void thread_join(struct thread *thread);
uintptr_t thread_id(void);

void sleep_ms(uint32_t duration);
uint64_t monotonic_ms(void);

/* An empty value removes the variable. */
void set_environment(const char *name, const char *value);

#endif
