/*
 * A view is a subset of the table with best routes of its own: there are a unicast and a multicast
 * one. A route may be in either, both or neither, and a search names the views that it looks in.
 */
#ifndef CORE_TABLE_VIEWS_H
#define CORE_TABLE_VIEWS_H

#include <stdbool.h>
#include <stdint.h>

/* Bit i stands for view i. */
typedef uint32_t view_set;

enum {
    VIEW_COUNT = 2,
    VIEWS_REAL = (1 << VIEW_COUNT) - 1,
    /* A view that every route is in, even one in no real view. Filters use it for "any". */
    VIEWS_ANY = 1 << VIEW_COUNT,
};

/* The API's mask for every view that there is. */
#define VIEW_MASK_EVERY UINT32_MAX

static inline view_set view_bit(uint32_t view)
{
    return (view_set)1 << view;
}

/* A caller's TargetViews as a filter. Unknown views drop out, which may leave it empty. */
static inline view_set views_filter(uint32_t mask)
{
    return mask == 0 ? VIEWS_ANY : mask & VIEWS_REAL;
}

/* The real views that a filter stands for, where each is dealt with by itself. */
static inline view_set views_spelt_out(view_set filter)
{
    return filter == VIEWS_ANY ? VIEWS_REAL : filter;
}

/* Of the real views. */
static inline uint32_t views_count(view_set filter)
{
    return (filter & view_bit(0)) + (filter & view_bit(1)) / 2;
}

static inline bool views_are_known(uint32_t mask)
{
    return mask == VIEW_MASK_EVERY || mask <= VIEWS_REAL;
}

#endif
