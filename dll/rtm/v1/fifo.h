/* A first-in, first-out queue of copies of routes, in blocks, so that few cost a heap call. */
#ifndef RTM_V1_FIFO_H
#define RTM_V1_FIFO_H

#include "rtm/v1/family.h"

struct v1_item {
    DWORD flags; /* of a message, with its first route */
    union v1_route route;
};

/* Empty when zeroed. */
struct v1_fifo {
    struct v1_block *oldest;
    struct v1_block *newest;
    struct v1_block *spare;
    uint32_t taken;  /* of the oldest block's items */
    uint32_t filled; /* of the newest's */
    uint32_t count;
};

/* Makes room for one push or two. False if memory ran out. */
bool v1_fifo_reserve(struct v1_fifo *fifo, uint32_t items);
/* The new last item, to be filled in. */
struct v1_item *v1_fifo_push(struct v1_fifo *fifo);
/* There must be an item. It is valid until the queue's next use. */
const struct v1_item *v1_fifo_pop(struct v1_fifo *fifo);
void v1_fifo_clear(struct v1_fifo *fifo);

#endif
