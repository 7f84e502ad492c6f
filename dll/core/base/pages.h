/*
 * The pages of a slab or a trie, which are taken one after another, and all given back together.
 *
 * In a large table much of a cache miss goes to reading the page tables. So all but the first pages
 * lie in runs that the system can back with huge pages. A small table gets no run, and pays for
 * none.
 */
#ifndef CORE_BASE_PAGES_H
#define CORE_BASE_PAGES_H

#include "lib/os/os.h"

enum {
    PAGE_BYTES = 64 << 10
};

/* Zeroed, or NULL. `number` counts the owner's pages from 0, and `previous` is the one before, if
 * any. */
uint8_t *page_alloc(uint32_t number, uint8_t *previous);
void page_free(uint32_t number, uint8_t *page);

#endif
