/* Comparing prefixes, and clearing the bits past a prefix's length. */
#include "lib/net/prefix.h"

#include <string.h>

bool prefix_equal(const struct prefix *a, const struct prefix *b)
{
    return a->family == b->family && a->length == b->length &&
           memcmp(a->bytes, b->bytes, sizeof a->bytes) == 0;
}

bool prefix_covers(const struct prefix *network, const struct prefix *address)
{
    struct prefix shortened = *address;
    shortened.length = network->length;

    const struct prefix a = without_host_bits(*network);
    const struct prefix b = without_host_bits(shortened);
    return prefix_equal(&a, &b);
}

struct prefix without_host_bits(struct prefix prefix)
{
    size_t i = prefix.length / 8U;

    if (prefix.length % 8 != 0)
        prefix.bytes[i++] &= (uint8_t)(0xFF00U >> prefix.length % 8);
    while (i < sizeof prefix.bytes)
        prefix.bytes[i++] = 0;
    return prefix;
}

bool has_host_bits(const struct prefix *prefix)
{
    const struct prefix network = without_host_bits(*prefix);

    return !prefix_equal(prefix, &network);
}

struct prefix mask_of(const struct prefix *prefix)
{
    struct prefix mask = *prefix;

    memset(mask.bytes, UINT8_MAX, sizeof mask.bytes);
    mask = without_host_bits(mask);
    mask.length = full_length(mask.family);
    return mask;
}
