/*
 * How many networks have a route. The first call counts them, and leaves an observer that keeps the
 * count from then on.
 */
#ifndef RTM_V1_NETWORK_COUNT_H
#define RTM_V1_NETWORK_COUNT_H

#include "core/table/table.h"

/* Steps out. It cannot fail: without memory it counts, and keeps nothing. */
uint32_t v1_count_networks(struct table *table);

#endif
