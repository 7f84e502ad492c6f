#include "core/access/hop_ledger.h"

/* This thread's open ledgers, newest first: pass NULL for the first. */
static struct hop_ledger *next_ledger(struct table *table, const struct hop_ledger *after)
{
    struct link *at = after ? after->link.next : table->route_edits.next;

    for (; at != &table->route_edits; at = at->next) {
        struct hop_ledger *ledger = CONTAINER_OF(at, struct hop_ledger, link);

        if (ledger->thread == os_thread_self())
            return ledger;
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
static void list_uses(const struct route_record *record, object_handle uses[LEDGER_USES])
{
    for (uint32_t i = 0; i < ROUTE_MAX_HOPS; i++)
        uses[i] = i < record->hop_count ? record->hops[i] : 0;
    uses[ROUTE_MAX_HOPS] = record->neighbour;
}

static void list_stored_uses(const struct route *route, object_handle uses[LEDGER_USES])
{
    struct route_record stored;

    route_write_record(route, &stored);
    list_uses(&stored, uses);
}

static bool drop_reference(struct table *table, struct hop *hop)
{
    if (!refs_drop(&hop->refs))
        return false;
    hop_collect(table, hop);
    return true;
}

void ledger_note_reference(struct table *table, const struct hop *hop)
{
    for (struct hop_ledger *ledger = NULL; (ledger = next_ledger(table, ledger)) != NULL;) {
        if (replace(ledger->referenced, LEDGER_REFERENCES, 0, slot_handle(&hop->slot)))
            return;
    }
}

bool ledger_release(struct table *table, struct hop *hop)
{
    const object_handle handle = slot_handle(&hop->slot);

    for (struct hop_ledger *ledger = NULL; (ledger = next_ledger(table, ledger)) != NULL;) {
        object_handle uses[LEDGER_USES];

        list_stored_uses(ledger->route, uses);
        if (count_of(ledger->put_off, LEDGER_USES, handle) < count_of(uses, LEDGER_USES, handle) &&
            replace(ledger->put_off, LEDGER_USES, 0, handle))
            return true;
    }
    return drop_reference(table, hop);
}

void ledger_open(struct table *table, struct hop_ledger *ledger, const struct route *route)
{
    ledger->thread = os_thread_self();
    ledger->route = route;
    list_insert_after(&table->route_edits, &ledger->link);
}

void ledger_discard(struct hop_ledger *ledger)
{
    list_remove(&ledger->link);
}

/* What is left may have been meant for another route that the thread has locked. */
void ledger_close(struct table *table, struct hop_ledger *ledger)
{
    if (!link_is_listed(&ledger->link))
        return;
    ledger_discard(ledger);
    for (uint32_t i = 0; i < LEDGER_REFERENCES; i++) {
        const struct hop *hop = table_resolve(table, KIND_HOP, ledger->referenced[i]);

        if (hop)
            ledger_note_reference(table, hop);
    }
    for (uint32_t i = 0; i < LEDGER_USES; i++) {
        struct hop *hop = table_resolve(table, KIND_HOP, ledger->put_off[i]);

        if (hop)
            ledger_release(table, hop);
    }
}

void ledger_compare(const struct route *route, const struct route_record *edited,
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
    for (struct hop_ledger *ledger = NULL; (ledger = next_ledger(table, ledger)) != NULL;) {
        if (replace(ledger->put_off, LEDGER_USES, handle, 0))
            return;
    }
}

static void take_back_reference(struct table *table, struct hop *hop)
{
    for (struct hop_ledger *ledger = NULL; (ledger = next_ledger(table, ledger)) != NULL;) {
        if (replace(ledger->referenced, LEDGER_REFERENCES, slot_handle(&hop->slot), 0)) {
            drop_reference(table, hop);
            return;
        }
    }
}

void ledger_settle(struct table *table, const struct hop_moves *moves)
{
    for (uint32_t i = 0; i < LEDGER_USES; i++) {
        struct hop *stored = table_resolve(table, KIND_HOP, moves->in[i]);

        if (stored)
            take_back_reference(table, stored);
        if (moves->out[i])
            forget_release(table, moves->out[i]);
    }
}
