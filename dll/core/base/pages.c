#include "core/base/pages.h"

enum {
    RUN_PAGES = OS_HUGE_PAGE_BYTES / PAGE_BYTES,
    SINGLE_PAGES = 2 * RUN_PAGES,
};

/* Of the allocation that begins at that page; 0 inside a run. */
static size_t bytes_at(uint32_t number)
{
    if (number < SINGLE_PAGES)
        return PAGE_BYTES;
    return number % RUN_PAGES == 0 ? OS_HUGE_PAGE_BYTES : 0;
}

uint8_t *page_alloc(uint32_t number, uint8_t *previous)
{
    return bytes_at(number) > 0 ? os_pages_alloc(bytes_at(number)) : previous + PAGE_BYTES;
}

void page_free(uint32_t number, uint8_t *page)
{
    if (bytes_at(number) > 0)
        os_pages_free(page, bytes_at(number));
}
