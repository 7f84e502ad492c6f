/* Tells when the interfaces may have changed. For one thread. */
#ifndef RTMHOST_BASE_NEWS_H
#define RTMHOST_BASE_NEWS_H

#include <stdbool.h>
#include <stdint.h>

/*
 * Waits that long at most, or until a shutdown, and returns whether the interfaces are to be listed
 * again. A run tells of each change. Without one, any wait may have seen a change.
 */
bool news_await(uint32_t milliseconds);

#endif
