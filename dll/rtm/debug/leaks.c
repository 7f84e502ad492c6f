#include "rtm/debug/leaks.h"

#include <inttypes.h>

#include "core/events/subscription.h"
#include "core/table/references.h"
#include "rtm/debug/objects.h"
#include "rtm/debug/trace.h"

const char *debug_departure(void)
{
    return debug_export_or("RtmDeregisterEntity");
}

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

static void add_count(struct debug_text *list, uint64_t count, const char *noun)
{
    if (count > 0)
        debug_add(list, "%s%" PRIu64 " %s%s", list->length > 0 ? ", " : "", count, noun,
                  plural(count));
}

static uint32_t count_links(const struct link *list)
{
    uint32_t count = 0;

    for (const struct link *at = list->next; at != list; at = at->next)
        count++;
    return count;
}

static uint32_t count_live_routes(const struct entity *owner)
{
    uint32_t position = 0;
    uint32_t count = 0;

    for (object_id id; (id = id_set_pick(&owner->routes, &position)) != 0; position++)
        count += route_at(id)->state == ROUTE_LIVE;
    return count;
}

static uint32_t count_hops(const struct entity *owner)
{
    static const struct hop_key lowest;
    uint32_t count = 0;

    for (const struct hop *hop = hop_next(owner, &lowest, true); hop;
         hop = hop_next(owner, &hop->key, false))
        count++;
    return count;
}

static uint32_t count_subscriptions(const struct table *table, const struct entity *owner)
{
    uint32_t count = 0;

    for (uint32_t i = 0; i < table->subscription_count; i++)
        count += table->subscriptions[i]->owner == owner->slot.id;
    return count;
}

void debug_report_possessions(const struct table *table, const struct entity *entity)
{
    struct debug_text list = {0};

    ASSERT_LOCKED(table);
    add_count(&list, count_live_routes(entity), debug_kind_name(KIND_ROUTE));
    add_count(&list, count_hops(entity), debug_kind_name(KIND_HOP));
    add_count(&list, count_links(&entity->cursors), debug_kind_name(KIND_CURSOR));
    add_count(&list, count_links(&entity->route_lists), debug_kind_name(KIND_ROUTE_LIST));
    add_count(&list, count_subscriptions(table, entity), debug_kind_name(KIND_SUBSCRIPTION));
    add_count(&list, count_links(&entity->locks), "lock");
    if (list.length > 0)
        debug_log(LOG_CLASS_WARN, debug_departure(), "entity %s left behind, and now loses: %s",
                  debug_entity(entity->slot.id).chars, list.chars);
}

struct tally {
    uint64_t references;
    object_handle example;
};

static void count_references(const struct table *table, object_handle handle, struct tally *tally)
{
    const uint32_t *refs = references_to(table, handle);

    if (!refs || *refs == 0)
        return;
    tally->references += *refs;
    if (!tally->example)
        tally->example = handle;
}

void debug_report_references(const struct table *table)
{
    struct tally tallies[KIND_HOP + 1] = {0};
    struct debug_text list = {0};

    ASSERT_LOCKED(table);
    for (enum object_kind kind = KIND_ENTITY; kind <= KIND_HOP; kind++) {
        const struct slab *slab = &table->slabs[kind];

        for (const struct slot *slot = NULL; (slot = slab_next(slab, slot)) != NULL;) {
            count_references(table, slot_handle(slot), &tallies[kind]);
            if (kind == KIND_DEST)
                count_references(table, slot_handle(slot) | ID_TWIN, &tallies[KIND_ROUTE]);
        }
    }
    for (enum object_kind kind = KIND_ENTITY; kind <= KIND_HOP; kind++) {
        const struct tally *tally = &tallies[kind];

        add_count(&list, tally->references,
                  debug_word("%s reference", debug_kind_name(kind)).chars);
        if (tally->example)
            debug_add(&list, " (%s%s)", tally->references > 1 ? "such as " : "",
                      debug_handle(table, tally->example).chars);
    }
    if (list.length > 0)
        debug_log(LOG_CLASS_WARN, debug_departure(), "%s ends, and these were never released: %s",
                  debug_table(&table->name).chars, list.chars);
}
