/* The records that wait for one client of IP Helper, and the clients that listen for changes. */
#ifndef RTM_RUN_IPHELPER_OUTBOX_H
#define RTM_RUN_IPHELPER_OUTBOX_H

#include <sys/queue.h>

#include "lib/wire/helper.h"
#include "rtm-run/base/common.h"

enum {
    /* Some 200,000 changes. A listener that is further behind only hears how many it has lost. */
    MAX_UNSENT_BYTES = 16 << 20
};

/* Empty when zeroed. */
struct outbox {
    uint8_t *bytes;
    size_t capacity;
    size_t size;
    size_t sent;
    size_t last_record;
    LIST_ENTRY(outbox) link; /* while it has topics */
    uint32_t topics;         /* enum helper_topic */
    uint32_t lost;
};

LIST_HEAD(listeners, outbox);

/* An item of an answer. It is the structure that goes with its kind. */
void outbox_put(struct outbox *outbox, enum helper_kind kind, const uint8_t *item);
void outbox_put_end(struct outbox *outbox, enum helper_status status);
/* Writes as much as the descriptor takes. False if some is left. */
bool outbox_send(struct outbox *outbox, int descriptor);
void outbox_listen(struct outbox *outbox, struct listeners *listeners, uint32_t topics);
void outbox_close(struct outbox *outbox);

void listeners_tell(const struct listeners *listeners, enum helper_kind kind,
                    enum helper_change change, const uint8_t *item);

static inline size_t outbox_unsent(const struct outbox *outbox)
{
    return outbox->size - outbox->sent;
}

#define AS_ITEM(structure) ((const uint8_t *)(structure))

#endif
