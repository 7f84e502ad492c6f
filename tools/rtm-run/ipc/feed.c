#include "rtm-run/ipc/feed.h"

#include <string.h>

enum {
    STEPS_PER_FILL = 8192
};

void feed_open(struct feed *feed, struct rib *rib, const struct source *table,
               const struct greeting *greeting, struct task *writer)
{
    *feed = (struct feed){
        .rib = rib,
        .table = table,
        .without_connected = greeting->without_connected != 0,
        .must_begin = true,
    };
    cursor_open(&rib->journals[greeting->family], &feed->cursor, writer);
    task_wake(writer);
}

void feed_close(struct feed *feed)
{
    cursor_close(&feed->cursor);
    task_wake(&feed->rib->reaper);
}

bool feed_has_more(const struct feed *feed)
{
    return feed->must_begin || feed->resyncing || feed->cursor.overtaken || feed->cursor.next;
}

static size_t put_bare(uint8_t *bytes, enum mirror_kind kind)
{
    memcpy(bytes, &(struct frame){.kind = (uint8_t)kind}, sizeof(struct frame));
    return sizeof(struct frame);
}

/* Without a route, the prefix is withdrawn. */
static size_t put_route(uint8_t *bytes, const struct dest *dest, const struct route *route,
                        uint32_t following)
{
    struct mirror_route *message = memset(bytes, 0, offsetof(struct mirror_route, nexthops));

    message->prefix = dest->prefix;
    if (route) {
        message->nexthop_count = route->nexthops->count;
        message->following = (uint8_t)following;
        message->source = route->source->number;
        message->rank = rank_of(route);
        memcpy(message->nexthops, route->nexthops->at,
               message->nexthop_count * sizeof *message->nexthops);
    }
    mirror_route_finish(message, route ? route->nexthops->type : ROUTE_NONE);
    return frame_bytes(&message->frame);
}

/* If a dest has more routes than fit, the processes and the kernel each get their best sent. */
static uint32_t select_routes(const struct feed *feed, const struct dest *dest,
                              const struct route *selected[MIRROR_MAX_ROUTES])
{
    const uint32_t share = dest->foreign ? MIRROR_MAX_ROUTES / 2 : MIRROR_MAX_ROUTES;
    uint32_t count = 0;

    for (const struct route *each = dest->routes; each && count < share; each = each->next) {
        if (each->source != feed->table &&
            each->source->about.source.origin != CONTROL_FROM_EARLIER_RUN)
            selected[count++] = each;
    }
    for (const struct route *each = dest->foreign; each && count < MIRROR_MAX_ROUTES;
         each = each->next) {
        if (!each->source->for_helper_only && (!each->connected || !feed->without_connected))
            selected[count++] = each;
    }
    return count;
}

static size_t put_dest(const struct feed *feed, const struct dest *dest, uint8_t *bytes)
{
    const struct route *selected[MIRROR_MAX_ROUTES];
    const uint32_t count = select_routes(feed, dest, selected);
    size_t size = 0;

    for (uint32_t i = 0; i < count; i++)
        size += put_route(bytes + size, dest, selected[i], count - 1 - i);
    return count > 0 ? size : put_route(bytes, dest, NULL, 0);
}

static size_t begin_resync(struct feed *feed, uint8_t *bytes)
{
    struct journal *journal = feed->cursor.journal;

    cursor_close(&feed->cursor);
    cursor_open(journal, &feed->cursor, feed->cursor.follower);
    feed->must_begin = false;
    feed->resyncing = true;
    return put_bare(bytes, MIRROR_RESYNC_BEGIN);
}

size_t feed_fill(struct feed *feed, uint8_t *bytes, size_t room)
{
    size_t size = feed->must_begin || feed->cursor.overtaken ? begin_resync(feed, bytes) : 0;

    for (uint32_t steps = 0; steps < STEPS_PER_FILL && size + FEED_LEAST_BYTES <= room; steps++) {
        const struct dest *dest = cursor_next(&feed->cursor);

        /* The table need not hear of a prefix to which only it has ever had a route. */
        if (dest && dest->sole_source != feed->table->number)
            size += put_dest(feed, dest, bytes + size);
        if (feed->resyncing && (!dest || feed->cursor.steps_left == 0)) {
            feed->resyncing = false;
            size += put_bare(bytes + size, MIRROR_RESYNC_END);
        }
        if (!dest)
            break;
    }
    task_wake(&feed->rib->reaper);
    return size;
}
