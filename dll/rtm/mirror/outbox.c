#include "rtm/mirror/outbox.h"

#include <string.h>

enum {
    /* Changes leave room for a turn of the backlog, so that no flood of them can hold it up. */
    CHANGES_BYTES = OUTBOX_BYTES - (3 * STEPS_PER_TURN + 3) * sizeof(struct mirror_route),
    /* Enough to make the cost of a write small. */
    BACKLOG_BYTES = 64 << 10,
    SPARE_LOOKUPS = 4096,
};

static uint32_t gathered(const struct outbox *outbox)
{
    return outbox->batches[outbox->filling].size;
}

static void append(struct outbox *outbox, const struct frame *frame)
{
    struct outbox_batch *batch = &outbox->batches[outbox->filling];
    const size_t size = frame_bytes(frame);

    memcpy(batch->bytes + batch->size, frame, size);
    batch->size += (uint32_t)size;
}

static void append_bare(struct outbox *outbox, enum mirror_kind kind)
{
    append(outbox, &(struct frame){.kind = (uint8_t)kind});
}

void outbox_init(struct outbox *outbox)
{
    dependents_init(&outbox->dependents);
}

void outbox_end(struct outbox *outbox)
{
    dependents_clear(&outbox->dependents);
}

static void drop_until_resync(struct outbox *outbox)
{
    outbox->dropping = true;
    outbox->resync_due = true;
}

void outbox_discard(struct outbox *outbox)
{
    dependents_clear(&outbox->dependents);
    outbox->batches[outbox->filling].size = 0;
    outbox->resyncing = false;
    drop_until_resync(outbox);
}

static bool has_backlog(const struct outbox *outbox)
{
    return outbox->resync_due || outbox->resyncing || !list_is_empty(&outbox->dependents.queue) ||
           (outbox->links_changed | outbox->links_in_review) != 0;
}

bool outbox_is_empty(const struct outbox *outbox)
{
    return gathered(outbox) == 0 && !has_backlog(outbox);
}

static bool may_have_resolved_hops(const struct outbox *outbox)
{
    return outbox->dependents.lookup_count > 0 || outbox->dependents.incomplete;
}

void outbox_before_change(struct outbox *outbox, const struct dest *dest)
{
    if (outbox->dropping)
        return;
    forwarding_load_own(dest, &outbox->own_before);
    if (may_have_resolved_hops(outbox))
        forwarding_load_best(dest, &outbox->links, &outbox->best_before);
}

static void note_new_way_through(struct outbox *outbox, const struct table *table,
                                 const struct dest *dest)
{
    struct trie_prefix prefix;

    dest_prefix(table, dest, &prefix);
    dependents_prefix_changed(&outbox->dependents, &prefix);
    outbox->resync_due |= outbox->dependents.incomplete;
}

static bool has_several_routes(const struct dest *dest)
{
    const struct route *first = dest_next_route(dest, NULL);

    return first && dest_next_route(dest, first);
}

static void follow_best_route(struct outbox *outbox, const struct table *table,
                              const struct dest *dest)
{
    struct forwarding best;

    forwarding_load_best(dest, &outbox->links, &best);
    /* A route that was passed over may be new, and nothing would rely on its hops. */
    if (!forwarding_leads_alike(&outbox->best_before, &best) || best.is_makeshift)
        note_new_way_through(outbox, table, dest);
}

/* Only a resync forgets the lookups that nothing needs any more. They must be worth its cost. */
static bool has_too_many_lookups(const struct outbox *outbox, const struct table *table)
{
    return !outbox->resyncing &&
           outbox->dependents.lookup_count >
               2 * outbox->lookups_needed + table->slabs[KIND_DEST].live + SPARE_LOOKUPS;
}

void outbox_after_change(struct outbox *outbox, const struct table *table, const struct dest *dest,
                         const struct route *changed)
{
    struct forwarding own;
    struct description description;

    ASSERT_LOCKED(table);
    if (outbox->dropping)
        return;
    outbox->has_rivals = outbox->has_rivals || has_several_routes(dest);
    if (may_have_resolved_hops(outbox))
        follow_best_route(outbox, table, dest);
    forwarding_load_own(dest, &own);

    const bool is_same = forwarding_equal(&outbox->own_before, &own);

    if (is_same && (!own.route || own.route == route_id(changed)))
        return;
    for (uint32_t i = 0; !is_same && i < outbox->own_before.hop_count; i++)
        dependents_remove_hop(&outbox->dependents, outbox->own_before.hops[i], dest);
    forwarding_describe(table, dest, &own, &outbox->links, &outbox->dependents, &description);
    if (is_same && !description.is_ailing)
        return;
    if (gathered(outbox) + sizeof description.message > CHANGES_BYTES) {
        drop_until_resync(outbox);
        return;
    }
    append(outbox, &description.message.frame);
    outbox->resync_due |= has_too_many_lookups(outbox, table);
}

/* Each range of indexes in which the two differ begins at an edge of one of them. */
static link_set differences_from_edges(const struct mirror_links *a, const struct mirror_links *b)
{
    link_set found = 0;

    for (uint32_t i = 0; i < mirror_edge_count(a); i++) {
        for (uint32_t index = a->edges[i];
             found != UINT64_MAX && mirror_link_works(a, index) != mirror_link_works(b, index);
             index++)
            found |= link_set_of(index);
    }
    return found;
}

void outbox_links_changed(struct outbox *outbox, const struct frame *frame)
{
    struct mirror_links links = {0};

    memcpy(&links, frame, frame_bytes(frame));
    if (outbox->has_rivals)
        outbox->links_changed |= differences_from_edges(&links, &outbox->links) |
                                 differences_from_edges(&outbox->links, &links);
    outbox->links = links;
}

void outbox_hop_changed(struct outbox *outbox, const struct hop *hop)
{
    /* A deleted hop goes on serving its routes: clients are told to release a hop by deleting it.
     */
    if (!hop->live)
        dependents_forget_hop(&outbox->dependents, hop->slot.id);
    else if (hop->lapses || outbox->dependents.incomplete)
        outbox->resync_due = true;
    else if (!outbox->dropping)
        dependents_hop_changed(&outbox->dependents, hop->slot.id);
}

static void begin_resync(struct outbox *outbox)
{
    outbox->dropping = false;
    outbox->resync_due = false;
    outbox->resyncing = true;
    outbox->unsent = (struct span){0};
    dependents_clear(&outbox->dependents);
    append_bare(outbox, MIRROR_RESYNC_BEGIN);
}

/* A destination with no route to send was withdrawn when it lost its last. */
static bool describe(struct outbox *outbox, const struct table *table, const struct dest *dest,
                     struct description *description)
{
    struct forwarding own;

    forwarding_load_own(dest, &own);
    if (own.route)
        forwarding_describe(table, dest, &own, &outbox->links, &outbox->dependents, description);
    return own.route != 0;
}

static void describe_again(struct outbox *outbox, const struct table *table,
                           const struct dest *dest)
{
    struct description description;

    if (describe(outbox, table, dest, &description))
        append(outbox, &description.message.frame);
}

static void review(struct outbox *outbox, const struct table *table, const struct dest *dest)
{
    struct description description;

    if (may_have_resolved_hops(outbox) && (forwarding_links_of(dest) & outbox->links_in_review))
        note_new_way_through(outbox, table, dest);
    if (describe(outbox, table, dest, &description) &&
        (description.links & outbox->links_in_review))
        append(outbox, &description.message.frame);
}

static void review_some(struct outbox *outbox, const struct table *table)
{
    const struct dest *dest = NULL;
    struct dest_walk walk;

    if (outbox->links_in_review == 0) {
        outbox->links_in_review = outbox->links_changed;
        outbox->links_changed = 0;
        outbox->unreviewed = (struct span){0};
    }
    if (outbox->links_in_review == 0)
        return;
    dest_walk_start(&walk, table, &outbox->unreviewed);
    for (uint32_t steps = 0; steps < STEPS_PER_TURN; steps++) {
        dest = dest_walk_next(&walk);
        if (!dest) {
            outbox->links_in_review = 0;
            return;
        }
        if (has_several_routes(dest))
            review(outbox, table, dest);
    }
    span_move_past(&outbox->unreviewed, table, dest);
}

static void resync_some(struct outbox *outbox, const struct table *table)
{
    const struct dest *dest = NULL;
    struct dest_walk walk;

    dest_walk_start(&walk, table, &outbox->unsent);
    for (uint32_t steps = 0; steps < STEPS_PER_TURN; steps++) {
        dest = dest_walk_next(&walk);
        if (!dest) {
            outbox->resyncing = false;
            outbox->lookups_needed = outbox->dependents.lookup_count;
            append_bare(outbox, MIRROR_RESYNC_END);
            return;
        }
        outbox->has_rivals = outbox->has_rivals || has_several_routes(dest);
        describe_again(outbox, table, dest);
    }
    span_move_past(&outbox->unsent, table, dest);
}

static void describe_some_dependents(struct outbox *outbox, const struct table *table)
{
    for (uint32_t steps = 0; steps < STEPS_PER_TURN && !list_is_empty(&outbox->dependents.queue);
         steps++) {
        const struct dest *dest = dependents_take(&outbox->dependents);

        if (dest)
            describe_again(outbox, table, dest);
    }
}

bool outbox_catch_up(struct outbox *outbox, const struct table *table)
{
    ASSERT_LOCKED(table);
    if (outbox->resync_due && !outbox->resyncing)
        begin_resync(outbox);
    describe_some_dependents(outbox, table);
    if (outbox->resyncing)
        resync_some(outbox, table);
    review_some(outbox, table);
    return has_backlog(outbox) && gathered(outbox) < BACKLOG_BYTES;
}

void outbox_add_goodbye(struct outbox *outbox)
{
    append_bare(outbox, MIRROR_GOODBYE);
}

const struct outbox_batch *outbox_take(struct outbox *outbox)
{
    const struct outbox_batch *taken = &outbox->batches[outbox->filling];

    outbox->filling ^= 1;
    outbox->batches[outbox->filling].size = 0;
    return taken;
}
