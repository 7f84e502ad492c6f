#include "rtm-run/iphelper/subscribers.h"

void subscribe(struct subscribers *subscribers, struct subscriber *subscriber, uint32_t topics)
{
    if (subscriber->topics != 0)
        LIST_REMOVE(subscriber, link);
    subscriber->topics = topics;
    if (topics != 0)
        LIST_INSERT_HEAD(subscribers, subscriber, link);
}

void subscribers_tell(const struct subscribers *subscribers, enum helper_kind kind,
                      enum helper_change change, const void *item)
{
    const struct frame frame = {(uint8_t)kind, (uint8_t)change, helper_item_size(kind)};
    const struct subscriber *each;

    LIST_FOREACH (each, subscribers, link) {
        if (each->topics & helper_topic(kind))
            stream_put_change(each->stream, frame, item, MAX_BACKLOG_BYTES);
    }
}

void put_item(struct stream *stream, enum helper_kind kind, const void *item)
{
    stream_put(stream, (struct frame){(uint8_t)kind, HELPER_NO_CHANGE, helper_item_size(kind)},
               item);
}

void put_end(struct stream *stream, enum helper_status status)
{
    stream_put(stream, (struct frame){WIRE_END, (uint8_t)status, 0}, NULL);
}
