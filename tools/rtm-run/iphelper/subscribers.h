/* The clients of IP Helper that listen for changes, and how an item is sent to any client. */
#ifndef RTM_RUN_IPHELPER_SUBSCRIBERS_H
#define RTM_RUN_IPHELPER_SUBSCRIBERS_H

#include "lib/wire/helper.h"
#include "rtm-run/ipc/stream.h"

enum {
    /* Some 200,000 changes. A subscriber that is further behind hears only how many it has lost. */
    MAX_BACKLOG_BYTES = 16 << 20
};

struct subscriber {
    LIST_ENTRY(subscriber) link; /* while it has topics */
    struct stream *stream;
    uint32_t topics;
};

LIST_HEAD(subscribers, subscriber);

/* Replaces the topics. With none, the subscriber leaves the list. */
void subscribe(struct subscribers *subscribers, struct subscriber *subscriber, uint32_t topics);
/* In these two, `item` is the structure that goes with the kind. */
void subscribers_tell(const struct subscribers *subscribers, enum helper_kind kind,
                      enum helper_change change, const void *item);
void put_item(struct stream *stream, enum helper_kind kind, const void *item);
void put_end(struct stream *stream, enum helper_status status);

#endif
