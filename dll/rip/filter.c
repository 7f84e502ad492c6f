/* Matches a prefix against a list of rules. */
#include "filter.h"

#include <string.h>

bool filter_permits(const Filter *filter, Prefix prefix)
{
    for (uint32_t i = 0; i < filter->count; i++) {
        const Rule *rule = &filter->rules[i];

        if (prefix.length >= rule->shortest && prefix.length <= rule->longest &&
            prefix_contains((Prefix){rule->address, rule->length}, prefix.address))
            return rule->permit;
    }
    return filter->count == 0;
}

bool filters_equal(const Filter a[DIRECTION_COUNT], const Filter b[DIRECTION_COUNT])
{
    for (size_t i = 0; i < DIRECTION_COUNT; i++) {
        if (a[i].count != b[i].count ||
            memcmp(a[i].rules, b[i].rules, a[i].count * sizeof(Rule)) != 0)
            return false;
    }
    return true;
}
