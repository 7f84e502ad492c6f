#include "rtm/mirror/watchlist.h"

#include <string.h>

/* The place of the first address that is not below this one. */
static uint32_t place_of(const struct watchlist *list, const uint8_t address[IPV6_BYTES])
{
    uint32_t low = 0;

    for (uint32_t high = list->count; low < high;) {
        const uint32_t middle = (low + high) / 2;

        if (memcmp(list->addresses[middle], address, IPV6_BYTES) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void watchlist_add(struct watchlist *list, const uint8_t address[IPV6_BYTES])
{
    const uint32_t place = place_of(list, address);

    if (list->count == WATCHLIST_CAPACITY ||
        (place < list->count && memcmp(list->addresses[place], address, IPV6_BYTES) == 0))
        return;
    memmove(list->addresses + place + 1, list->addresses + place,
            (list->count - place) * sizeof *list->addresses);
    memcpy(list->addresses[place], address, IPV6_BYTES);
    list->count++;
}

bool watchlist_has_any_in(const struct watchlist *list, const struct prefix *prefix)
{
    const uint32_t place = place_of(list, prefix->bytes);

    return list->count == WATCHLIST_CAPACITY ||
           (place < list->count && prefix_covers(prefix, list->addresses[place]));
}
