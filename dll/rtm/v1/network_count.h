/*
 * How many networks have a route. The first call counts them, and leaves an observer that keeps the
 * count from then on.
 */
#ifndef RTMV1_CENSUS_H
#define RTMV1_CENSUS_H

#include "core/table/table.h"

/* Steps out. It cannot fail: without memory it counts, and keeps nothing. */
uint32_t v1_count_networks(struct table *table);

#endif
