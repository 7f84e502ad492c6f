#include "rtm/mirror/outbox.h"

#include <string.h>

enum {
    /* Changes leave room for a turn of resyncing, so that no flood of them can hold it up. */
    CHANGES_BYTES = OUTBOX_BYTES - (STEPS_PER_TURN + 2) * sizeof(struct mirror_message),
    /* Enough to make the cost of a write small. */
    RESYNC_BYTES = 64 << 10,
};

static uint32_t gathered(const struct outbox *outbox)
{
    return outbox->batches[outbox->filling].size;
}

static void append(struct outbox *outbox, const struct mirror_message *message)
{
    struct outbox_batch *batch = &outbox->batches[outbox->filling];
    const size_t size = mirror_message_size(&message->head);

    memcpy(batch->bytes + batch->size, message, size);
    batch->size += (uint32_t)size;
}

static void append_verb(struct outbox *outbox, enum mirror_verb verb)
{
    append(outbox, &(struct mirror_message){.head.verb = (uint8_t)verb});
}

bool outbox_is_empty(const struct outbox *outbox)
{
    return gathered(outbox) == 0 && !outbox->resync_due && !outbox->resyncing;
}

void outbox_ask_resync(struct outbox *outbox)
{
    outbox->resync_due = true;
}

void outbox_add_change(struct outbox *outbox, const struct table *table, const struct dest *dest,
                       const struct forwarding *forwarding)
{
    struct mirror_message message;
    struct prefix prefix;

    ASSERT_LOCKED(table);
    if (outbox->overflowed || gathered(outbox) + sizeof message > CHANGES_BYTES) {
        outbox->overflowed = true;
        outbox_ask_resync(outbox);
        return;
    }
    dest_prefix(table, dest, &prefix);
    if (watchlist_has_any_in(&outbox->watched, &prefix))
        outbox_ask_resync(outbox);
    forwarding_describe(table, dest, forwarding, &outbox->watched, &message);
    append(outbox, &message);
}

static void begin_resync(struct outbox *outbox)
{
    outbox->overflowed = false;
    outbox->resync_due = false;
    outbox->resyncing = true;
    outbox->unsent = (struct span){0};
    outbox->watched.count = 0;
    append_verb(outbox, MIRROR_RESYNC_BEGIN);
}

bool outbox_resync(struct outbox *outbox, const struct table *table)
{
    struct dest_walk walk;

    ASSERT_LOCKED(table);
    if (!outbox->resyncing && !outbox->resync_due)
        return false;
    if (!outbox->resyncing)
        begin_resync(outbox);
    dest_walk_start(&walk, table, &outbox->unsent);
    for (uint32_t steps = 0; steps < STEPS_PER_TURN; steps++) {
        const struct dest *dest = dest_walk_next(&walk);
        struct forwarding forwarding;
        struct mirror_message message;

        if (!dest) {
            outbox->resyncing = false;
            append_verb(outbox, MIRROR_RESYNC_END);
            return false;
        }
        forwarding_load(dest, &forwarding);
        forwarding_describe(table, dest, &forwarding, &outbox->watched, &message);
        if (message.head.verb != MIRROR_WITHDRAW)
            append(outbox, &message);
        span_move_past(&outbox->unsent, table, dest);
    }
    return gathered(outbox) < RESYNC_BYTES;
}

const struct outbox_batch *outbox_take(struct outbox *outbox)
{
    const struct outbox_batch *taken = &outbox->batches[outbox->filling];

    outbox->filling ^= 1;
    outbox->batches[outbox->filling].size = 0;
    return taken;
}
