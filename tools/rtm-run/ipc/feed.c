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
        .journal = &rib->journals[greeting->family],
        .table = table,
        .without_connected = greeting->without_connected != 0,
        .must_begin = true,
    };
    cursor_open(feed->journal, &feed->cursor, writer);
    task_wake(writer);
}

void feed_close(struct feed *feed)
{
    cursor_close(feed->journal, &feed->cursor);
    task_wake(&feed->rib->reaper);
}

bool feed_has_more(const struct feed *feed)
{
    return feed->must_begin || feed->resync_steps > 0 || feed->cursor.overtaken ||
           feed->cursor.next;
}

static size_t put_bare(uint8_t *bytes, enum mirror_kind kind)
{
    memcpy(bytes, &(struct frame){.kind = (uint8_t)kind}, sizeof(struct frame));
    return sizeof(struct frame);
}

/* Without a candidate, the prefix is withdrawn. */
static size_t put_route(uint8_t *bytes, const struct entry *entry,
                        const struct candidate *candidate, uint32_t following)
{
    struct mirror_route *route = memset(bytes, 0, offsetof(struct mirror_route, nexthops));

    route->prefix = entry->prefix;
    if (candidate) {
        route->nexthop_count = candidate->action->path_count;
        route->following = (uint8_t)following;
        route->source = candidate->source->number;
        route->rank = rank_of(candidate);
        memcpy(route->nexthops, candidate->action->paths,
               route->nexthop_count * sizeof *route->nexthops);
    }
    mirror_route_finish(route, candidate ? candidate->action->type : ROUTE_NONE);
    return frame_bytes(&route->frame);
}

/* Of too many, the processes get half the places, and the best of each kind are sent. */
static uint32_t select_routes(const struct feed *feed, const struct entry *entry,
                              const struct candidate *selected[MIRROR_MAX_ROUTES])
{
    const uint32_t share = entry->foreign ? MIRROR_MAX_ROUTES / 2 : MIRROR_MAX_ROUTES;
    uint32_t count = 0;

    for (const struct candidate *each = entry->candidates; each && count < share;
         each = each->next) {
        if (each->source != feed->table &&
            each->source->about.source.origin != CONTROL_FROM_EARLIER_RUN)
            selected[count++] = each;
    }
    for (const struct candidate *each = entry->foreign; each && count < MIRROR_MAX_ROUTES;
         each = each->next) {
        if (!each->source->for_helper_only && (!each->connected || !feed->without_connected))
            selected[count++] = each;
    }
    return count;
}

static size_t put_entry(const struct feed *feed, const struct entry *entry, uint8_t *bytes)
{
    const struct candidate *selected[MIRROR_MAX_ROUTES];
    const uint32_t count = select_routes(feed, entry, selected);
    size_t size = 0;

    for (uint32_t i = 0; i < count; i++)
        size += put_route(bytes + size, entry, selected[i], count - 1 - i);
    return count > 0 ? size : put_route(bytes, entry, NULL, 0);
}

static size_t begin_resync(struct feed *feed, uint8_t *bytes)
{
    cursor_close(feed->journal, &feed->cursor);
    cursor_open(feed->journal, &feed->cursor, feed->cursor.follower);
    feed->must_begin = false;
    feed->resync_steps = journal_steps_for_a_pass(feed->journal);
    return put_bare(bytes, MIRROR_RESYNC_BEGIN);
}

size_t feed_fill(struct feed *feed, uint8_t *bytes, size_t room)
{
    size_t size = feed->must_begin || feed->cursor.overtaken ? begin_resync(feed, bytes) : 0;

    for (uint32_t steps = 0; steps < STEPS_PER_FILL && size + FEED_LEAST_BYTES <= room; steps++) {
        const struct entry *entry = cursor_next(&feed->cursor);

        /* A prefix that only this table ever had is no news to it. */
        if (entry && entry->sole_source != feed->table->number)
            size += put_entry(feed, entry, bytes + size);
        if (feed->resync_steps > 0 && (!entry || --feed->resync_steps == 0)) {
            feed->resync_steps = 0;
            size += put_bare(bytes + size, MIRROR_RESYNC_END);
        }
        if (!entry)
            break;
    }
    task_wake(&feed->rib->reaper);
    return size;
}
