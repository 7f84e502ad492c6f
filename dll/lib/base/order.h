/* The comparison of which the orders of trees and sorted arrays are made. */
#ifndef LIB_BASE_ORDER_H
#define LIB_BASE_ORDER_H

#include <stdint.h>

static inline int32_t order_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

#endif
