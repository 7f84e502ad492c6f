/* Prefix lists. They need nothing of Windows. */
#ifndef RIP_FILTER_H
#define RIP_FILTER_H

#include "address.h"

enum {
    MAX_RULES = 256
};

typedef enum {
    FILTER_IN,
    FILTER_OUT,
    DIRECTION_COUNT,
} Direction;

/* Matches the prefixes that lie within address/length, and are from shortest to longest bits. */
typedef struct {
    Address address;
    uint8_t length;
    uint8_t shortest;
    uint8_t longest;
    bool permit;
} Rule;

typedef struct {
    uint32_t count;
    Rule rules[MAX_RULES];
} Filter;

/* The first rule that matches decides. If none does, only an empty filter permits. */
bool filter_permits(const Filter *filter, Prefix prefix);

bool filters_equal(const Filter a[DIRECTION_COUNT], const Filter b[DIRECTION_COUNT]);

#endif
