#include "rtm/v1/fifo.h"

enum {
    BLOCK_ITEMS = 128,
};

struct v1_block {
    struct v1_block *next;
    struct v1_item items[BLOCK_ITEMS];
};

bool v1_fifo_reserve(struct v1_fifo *fifo, uint32_t items)
{
    if (fifo->newest && fifo->filled + items <= BLOCK_ITEMS)
        return true;
    if (!fifo->spare)
        fifo->spare = os_alloc(sizeof *fifo->spare);
    return fifo->spare != NULL;
}

struct v1_item *v1_fifo_push(struct v1_fifo *fifo)
{
    if (!fifo->newest || fifo->filled == BLOCK_ITEMS) {
        assert(fifo->spare);
        *(fifo->newest ? &fifo->newest->next : &fifo->oldest) = fifo->spare;
        fifo->newest = fifo->spare;
        fifo->newest->next = NULL;
        fifo->spare = NULL;
        fifo->filled = 0;
    }
    fifo->count++;
    return &fifo->newest->items[fifo->filled++];
}

const struct v1_item *v1_fifo_pop(struct v1_fifo *fifo)
{
    assert(fifo->count > 0);
    if (fifo->taken == BLOCK_ITEMS) {
        os_free(fifo->spare);
        fifo->spare = fifo->oldest;
        fifo->oldest = fifo->oldest->next;
        fifo->taken = 0;
    }

    const struct v1_item *item = &fifo->oldest->items[fifo->taken++];

    /* An emptied queue starts its one block afresh. */
    if (--fifo->count == 0) {
        fifo->taken = 0;
        fifo->filled = 0;
    }
    return item;
}

void v1_fifo_clear(struct v1_fifo *fifo)
{
    while (fifo->oldest) {
        struct v1_block *block = fifo->oldest;

        fifo->oldest = block->next;
        os_free(block);
    }
    os_free(fifo->spare);
    *fifo = (struct v1_fifo){0};
}
