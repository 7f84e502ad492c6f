#ifndef HARNESS_THREAD_COUNT_H
#define HARNESS_THREAD_COUNT_H

#include <stdint.h>

/* Of this process, as the system lists them. One that has just ended may still count. */
uint32_t count_threads(void);

#endif
