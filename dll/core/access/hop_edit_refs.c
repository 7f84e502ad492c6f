#include "core/access/hop_edit_refs.h"

/* This thread's open records, newest first: pass NULL for the first. */
static struct hop_edit_refs *next_open(struct table *table, const struct hop_edit_refs *after)
{
    struct link *at = after ? after->link.next : table->route_edits.next;

    for (; at != &table->route_edits; at = at->next) {
        struct hop_edit_refs *edit_refs = CONTAINER_OF(at, struct hop_edit_refs, link);

        if (edit_refs->thread == os_thread_self())
            return edit_refs;
    }
    return NULL;
}

static uint32_t count_of(const object_handle *handles, uint32_t size, object_handle handle)
{
    uint32_t count = 0;

    for (uint32_t i = 0; i < size; i++)
        count += handles[i] == handle;
    return count;
}

/* Replaces the first `from`; false if there is none. */
static bool replace(object_handle *handles, uint32_t size, object_handle from, object_handle to)
{
    for (uint32_t i = 0; i < size; i++) {
        if (handles[i] == from) {
            handles[i] = to;
            return true;
        }
    }
    return false;
}

/* The neighbour comes last. */
static void list_uses(const struct route_record *record, object_handle uses[EDIT_USES])
{
    for (uint32_t i = 0; i < ROUTE_MAX_HOPS; i++)
        uses[i] = i < record->hop_count ? record->hops[i] : 0;
    uses[ROUTE_MAX_HOPS] = record->neighbour;
}

static void list_stored_uses(const struct route *route, object_handle uses[EDIT_USES])
{
    struct route_record stored;

    route_write_record(route, &stored);
    list_uses(&stored, uses);
}

static void drop_reference(struct table *table, struct hop *hop)
{
    if (refs_drop(&hop->refs))
        hop_collect(table, hop);
}

void edit_refs_note_reference(struct table *table, const struct hop *hop)
{
    ASSERT_LOCKED(table);
    for (struct hop_edit_refs *edit_refs = NULL;
         (edit_refs = next_open(table, edit_refs)) != NULL;) {
        if (replace(edit_refs->referenced, EDIT_REFERENCES, 0, slot_handle(&hop->slot)))
            return;
    }
}

bool edit_refs_put_off(struct table *table, const struct hop *hop)
{
    const object_handle handle = slot_handle(&hop->slot);

    ASSERT_LOCKED(table);
    for (struct hop_edit_refs *edit_refs = NULL;
         (edit_refs = next_open(table, edit_refs)) != NULL;) {
        object_handle uses[EDIT_USES];

        list_stored_uses(edit_refs->route, uses);
        if (count_of(edit_refs->put_off, EDIT_USES, handle) < count_of(uses, EDIT_USES, handle) &&
            replace(edit_refs->put_off, EDIT_USES, 0, handle))
            return true;
    }
    return false;
}

void edit_refs_open(struct table *table, struct hop_edit_refs *edit_refs, const struct route *route)
{
    ASSERT_LOCKED(table);
    edit_refs->thread = os_thread_self();
    edit_refs->route = route;
    list_insert_after(&table->route_edits, &edit_refs->link);
}

void edit_refs_discard(struct hop_edit_refs *edit_refs)
{
    list_remove(&edit_refs->link);
}

/* What is left may have been meant for another route that the thread has locked. */
void edit_refs_close(struct table *table, struct hop_edit_refs *edit_refs)
{
    ASSERT_LOCKED(table);
    if (!link_is_listed(&edit_refs->link))
        return;
    edit_refs_discard(edit_refs);
    for (uint32_t i = 0; i < EDIT_REFERENCES; i++) {
        const struct hop *hop = table_resolve(table, KIND_HOP, edit_refs->referenced[i]);

        if (hop)
            edit_refs_note_reference(table, hop);
    }
    for (uint32_t i = 0; i < EDIT_USES; i++) {
        struct hop *hop = table_resolve(table, KIND_HOP, edit_refs->put_off[i]);

        if (hop && !edit_refs_put_off(table, hop))
            drop_reference(table, hop);
    }
}

void edit_refs_compare(const struct route *route, const struct route_record *edited,
                       struct hop_moves *moves)
{
    list_uses(edited, moves->in);
    list_stored_uses(route, moves->out);
    for (uint32_t i = 0; i < ROUTE_MAX_HOPS; i++) {
        if (moves->in[i] && replace(moves->out, ROUTE_MAX_HOPS, moves->in[i], 0))
            moves->in[i] = 0;
    }
    if (moves->in[ROUTE_MAX_HOPS] == moves->out[ROUTE_MAX_HOPS]) {
        moves->in[ROUTE_MAX_HOPS] = 0;
        moves->out[ROUTE_MAX_HOPS] = 0;
    }
}

static void forget_release(struct table *table, object_handle handle)
{
    for (struct hop_edit_refs *edit_refs = NULL;
         (edit_refs = next_open(table, edit_refs)) != NULL;) {
        if (replace(edit_refs->put_off, EDIT_USES, handle, 0))
            return;
    }
}

static void take_back_reference(struct table *table, struct hop *hop)
{
    for (struct hop_edit_refs *edit_refs = NULL;
         (edit_refs = next_open(table, edit_refs)) != NULL;) {
        if (replace(edit_refs->referenced, EDIT_REFERENCES, slot_handle(&hop->slot), 0)) {
            drop_reference(table, hop);
            return;
        }
    }
}

void edit_refs_settle(struct table *table, const struct hop_moves *moves)
{
    ASSERT_LOCKED(table);
    for (uint32_t i = 0; i < EDIT_USES; i++) {
        struct hop *stored = table_resolve(table, KIND_HOP, moves->in[i]);

        if (stored)
            take_back_reference(table, stored);
        if (moves->out[i])
            forget_release(table, moves->out[i]);
    }
}
