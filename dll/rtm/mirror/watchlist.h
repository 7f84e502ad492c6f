/* The addresses looked up to resolve remote hops, so that a change near one is noticed. */
#ifndef RTM_MIRROR_WATCHLIST_H
#define RTM_MIRROR_WATCHLIST_H

#include "core/trie/prefix.h"

enum {
    WATCHLIST_CAPACITY = 16384
};

/* Empty when zeroed. Once full, it watches every address. */
struct watchlist {
    uint32_t count;
    uint8_t addresses[WATCHLIST_CAPACITY][IPV6_BYTES]; /* sorted */
};

void watchlist_add(struct watchlist *list, const uint8_t address[IPV6_BYTES]);
bool watchlist_has_any_in(const struct watchlist *list, const struct prefix *prefix);

#endif
