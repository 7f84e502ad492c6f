/* Cuts objects from mapped chunks. Under AddressSanitizer each is a block of its own instead. */
#include "rtm-run/base/pool.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#ifdef __SANITIZE_ADDRESS__

void *pool_take(struct pool *pool, size_t size)
{
    (void)pool;
    return allocate(size);
}

void pool_give(struct pool *pool, void *object)
{
    (void)pool;
    free(object);
}

#else

enum {
    CHUNK_BYTES = 4 << 20
};

struct free_object {
    struct free_object *next;
};

static void add_chunk(struct pool *pool)
{
    pool->unused =
        mmap(NULL, CHUNK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pool->unused == MAP_FAILED)
        die("out of memory; the next rtm-run will remove the routes that are left");
    if (pool->total_bytes > 0)
        madvise(pool->unused, CHUNK_BYTES, MADV_HUGEPAGE);
    pool->unused_bytes = CHUNK_BYTES;
    pool->total_bytes += CHUNK_BYTES;
}

void *pool_take(struct pool *pool, size_t size)
{
    struct free_object *reused = pool->free;

    if (reused) {
        pool->free = reused->next;
        return memset(reused, 0, size);
    }
    if (pool->unused_bytes < size)
        add_chunk(pool);
    pool->unused += size;
    pool->unused_bytes -= size;
    return pool->unused - size;
}

void pool_give(struct pool *pool, void *object)
{
    struct free_object *freed = object;

    freed->next = pool->free;
    pool->free = freed;
}

#endif
