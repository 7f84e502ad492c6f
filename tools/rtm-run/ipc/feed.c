/* Makes the messages that go down the wire. */
#include "rtm-run/ipc/feed.h"

#include <string.h>

#include "lib/wire/helper.h"

enum {
    /* As in rtmpref.h. */
    PREFERENCE_LOCAL = 1,
    PREFERENCE_NETMGMT = 10,
    STEPS_PER_FILL = 8192,
};

struct mirror_rank rank_of(const struct candidate *candidate)
{
    struct mirror_rank rank = {.metric = candidate->metric, .source = candidate->source->number};

    if (is_foreign(candidate)) {
        rank.protocol = candidate->connected ? HELPER_PROTOCOL_LOCAL : HELPER_PROTOCOL_NETMGMT;
        rank.preference = candidate->connected ? PREFERENCE_LOCAL : PREFERENCE_NETMGMT;
    } else if (is_row(candidate)) {
        rank.protocol = HELPER_PROTOCOL_NETMGMT;
        rank.preference = PREFERENCE_NETMGMT;
    } else {
        rank.protocol = candidate->protocol;
        rank.preference = candidate->preference;
    }
    return rank;
}

void feed_open(struct feed *feed, struct rib *rib, const struct source *table,
               const struct mirror_message *greeting)
{
    *feed = (struct feed){
        .journal = &rib->journals[family_of_size(greeting->head.address_size)],
        .table = table,
        .without_connected = (greeting->rank.flags & MIRROR_WITHOUT_CONNECTED) != 0,
        .must_begin = true,
    };
    cursor_open(feed->journal, &feed->cursor, true);
}

void feed_close(struct feed *feed)
{
    cursor_close(feed->journal, &feed->cursor);
}

bool feed_has_more(const struct feed *feed)
{
    return feed->must_begin || feed->resync_steps > 0 || feed->cursor.overtaken ||
           feed->cursor.next;
}

static size_t put(uint8_t *bytes, const struct mirror_head *head, const struct mirror_rank *rank,
                  const struct action *action)
{
    memcpy(bytes, head, sizeof *head);
    memcpy(bytes + sizeof *head, rank, sizeof *rank);
    if (action)
        memcpy(bytes + offsetof(struct mirror_message, paths), action->paths,
               action->path_count * sizeof *action->paths);
    return mirror_message_size(head);
}

static size_t put_verb(uint8_t *bytes, enum mirror_verb verb)
{
    return put(bytes, &(struct mirror_head){.verb = (uint8_t)verb}, &(struct mirror_rank){0}, NULL);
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
    struct mirror_head head = {.verb = MIRROR_WITHDRAW,
                               .address_size = address_size(entry->prefix.family),
                               .length = entry->prefix.length};
    size_t size = 0;

    memcpy(head.address, entry->prefix.bytes, sizeof head.address);
    if (count == 0)
        return put(bytes, &head, &(struct mirror_rank){0}, NULL);
    for (uint32_t i = 0; i < count; i++) {
        struct mirror_rank rank = rank_of(selected[i]);

        rank.following = (uint8_t)(count - 1 - i);
        head.verb = selected[i]->action->verb;
        head.path_count = selected[i]->action->path_count;
        size += put(bytes + size, &head, &rank, selected[i]->action);
    }
    return size;
}

static size_t begin_resync(struct feed *feed, uint8_t *bytes)
{
    cursor_close(feed->journal, &feed->cursor);
    cursor_open(feed->journal, &feed->cursor, true);
    feed->must_begin = false;
    feed->resync_steps = journal_steps_for_a_pass(feed->journal);
    return put_verb(bytes, MIRROR_RESYNC_BEGIN);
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
            size += put_verb(bytes + size, MIRROR_RESYNC_END);
        }
        if (!entry)
            break;
    }
    return size;
}
