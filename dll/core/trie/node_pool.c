#include "core/trie/node_pool.h"

#include <string.h>

#include "os/os.h"

enum {
    MAX_PAGES = 1 << (32 - NODE_PAGE_SHIFT),
};

static const uint16_t form_bytes[NODE_FORMS] = {0, 32, 64, 128, 256, 2048, 3072};

static bool add_page(struct node_pool *pool)
{
    if (pool->page_count == MAX_PAGES)
        return false;
    if (pool->page_count == pool->page_capacity) {
        const uint32_t capacity = pool->page_capacity ? 2 * pool->page_capacity : 8;
        uint8_t **pages = os_alloc(capacity * sizeof *pages);

        if (!pages)
            return false;
        for (uint32_t i = 0; i < pool->page_count; i++)
            pages[i] = pool->pages[i];
        os_free(pool->pages);
        pool->pages = pages;
        pool->page_capacity = capacity;
    }
    pool->pages[pool->page_count] = os_pages_alloc(NODE_PAGE_BYTES);
    if (!pool->pages[pool->page_count])
        return false;
    pool->page_count++;
    return true;
}

/* Each page holds one form, which keeps nodes aligned to cache lines. */
node_link node_allocate(struct node_pool *pool, enum node_form form)
{
    const uint32_t bytes = form_bytes[form];
    node_link node = pool->freed[form];

    if (node) {
        OS_UNPOISON(node_memory(pool, node), bytes);
        pool->freed[form] = *node_count(pool, node);
        memset(node_memory(pool, node), 0, bytes);
        return node;
    }
    node = pool->fresh[form];
    if (!node) {
        if (!add_page(pool))
            return 0;
        node = (pool->page_count - 1) << NODE_PAGE_SHIFT | form;
    }
    pool->fresh[form] =
        node % NODE_PAGE_BYTES - form + 2 * bytes <= NODE_PAGE_BYTES ? node + bytes : 0;
    /* Were a new page read first, it would fault twice: to share zeros, and then to copy them. */
    *(volatile uint32_t *)node_count(pool, node) = 0;
    return node;
}

/* A freed node's count links it to the next. */
void node_release(struct node_pool *pool, node_link node)
{
    *node_count(pool, node) = pool->freed[node_form(node)];
    pool->freed[node_form(node)] = node;
    OS_POISON(node_memory(pool, node), form_bytes[node_form(node)]);
}

void node_pool_clear(struct node_pool *pool)
{
    for (uint32_t i = 0; i < pool->page_count; i++)
        os_pages_free(pool->pages[i], NODE_PAGE_BYTES);
    os_free(pool->pages);
    *pool = (struct node_pool){0};
}
