/* A caller's buffer, which is filled with whole records. It need not be aligned. */
#ifndef RTM_MGM_BATCH_H
#define RTM_MGM_BATCH_H

#include "rtm/mgm/request.h"

struct batch {
    DWORD *size;
    uint8_t *next;
    uint32_t room;
    uint32_t count;
};

struct batch request_batch(struct request *request, DWORD *size, BYTE *buffer);
/* Room for the next record. NULL if it does not fit, which decides the request's result. */
uint8_t *batch_reserve(struct request *request, struct batch *batch, uint32_t size);
/* Whatever fails, the count is then 0. */
DWORD request_end_batch(struct request *request, const struct batch *batch, DWORD *count);

#endif
