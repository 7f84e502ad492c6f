#include "rtm/mirror/import.h"

#include <rtmimport.h>
#include <rtmv2.h>
#include <string.h>

#include "core/access/lock.h"
#include "core/access/registration.h"
#include "core/events/route_change.h"
#include "core/table/dest_walk.h"

static_assert(MIRROR_SOURCE_KERNEL == RTM_IMPORT_SOURCE_KERNEL, "as in rtmimport.h");
static_assert((uint32_t)MAX_NEXTHOPS <= ROUTE_MAX_HOPS, "every next hop fits");

enum {
    /* A group that ran out of memory leaves some of its routes beside the old ones. */
    MAX_HELD = 2 * MIRROR_MAX_ROUTES,
    SWEEP_BATCH = 64,
};

/* A route that the table should have. */
struct wanted {
    const struct mirror_route *message;
    struct entity *owner;
    struct route_value value; /* its hops are pinned */
    bool in_place;
};

/* A prefix's imported routes, as they should be and as they were. */
struct replacement {
    struct trie_prefix prefix;
    uint32_t wanted_count;
    uint32_t held_count;
    uint32_t former_count;
    struct wanted wanted[MIRROR_MAX_ROUTES];
    struct route *held[MAX_HELD];    /* NULL once it is spoken for */
    struct entity *former[MAX_HELD]; /* owners that lost their last route */
};

static bool is_open(const struct table *table)
{
    return table->state == TABLE_OPEN;
}

/* May step out. NULL if memory ran out. */
static struct entity *find_owner(struct table *table, const struct mirror_route *route)
{
    const uint32_t protocol = route->rank.protocol;
    const uint64_t id = (uint64_t)(RTM_IMPORTED_INSTANCE | route->source) << 32 | protocol;
    struct entity *owner = entity_find_imported(table, id);

    if (owner)
        return owner;
    owner = entity_register_imported(table, id, protocol);
    if (owner)
        entity_announce(table, owner);
    return owner;
}

/* 0 if memory ran out. */
static object_id pin_hop(struct table *table, struct entity *owner, const struct nexthop *nexthop)
{
    const uint32_t size = nexthop_has_gateway(nexthop) ? address_size(nexthop->gateway.family)
                                                       : table->name.address_size;
    struct hop_key key = {
        .address = {size == IPV4_BYTES ? AF_INET : AF_INET6, (uint16_t)(size * 8), {0}},
        .interface_index = nexthop->interface_index};

    memcpy(key.address.bytes, nexthop->gateway.bytes, sizeof key.address.bytes);

    struct hop *hop = hop_find(owner, &key);

    if (!hop)
        hop = hop_create(table, owner, &key, &(struct hop_value){0});
    if (!hop)
        return 0;
    hop->lapses = true;
    hop->pins++;
    return hop->slot.id;
}

static uint16_t flags_of(const struct mirror_route *message)
{
    if (message->frame.code == ROUTE_BLACKHOLE)
        return RTM_ROUTE_FLAGS_BLACKHOLE;
    if (message->frame.code == ROUTE_UNREACHABLE)
        return RTM_ROUTE_FLAGS_DISCARD;
    return nexthop_has_gateway(message->nexthops) ? RTM_ROUTE_FLAGS_REMOTE : RTM_ROUTE_FLAGS_LOCAL;
}

/* False if memory ran out. The hops that it counts are pinned even so. */
static bool read_value(struct table *table, struct wanted *wanted)
{
    const struct mirror_route *message = wanted->message;
    struct route_value *value = &wanted->value;

    value->preference = message->rank.preference;
    value->metric = message->rank.metric;
    value->views = RTM_VIEW_MASK_UCAST;
    value->flags = flags_of(message);
    for (; value->hop_count < message->nexthop_count; value->hop_count++) {
        value->hops[value->hop_count] =
            pin_hop(table, wanted->owner, &message->nexthops[value->hop_count]);
        if (!value->hops[value->hop_count])
            return false;
    }
    value->neighbour = value->hops[0];
    return true;
}

static bool has_value(const struct route *route, const struct route_value *value)
{
    struct route_value held;

    route_load(route, &held);
    return held.preference == value->preference && held.metric == value->metric &&
           held.flags == value->flags && held.hop_count == value->hop_count &&
           memcmp(held.hops, value->hops, held.hop_count * sizeof *held.hops) == 0;
}

/* Speaks for a route of the same owner, if there is one left. */
static struct route *claim(struct replacement *replacement, const struct wanted *wanted,
                           bool only_equal)
{
    for (uint32_t i = 0; i < replacement->held_count; i++) {
        struct route *route = replacement->held[i];

        if (route && route->owner == wanted->owner->slot.id &&
            (!only_equal || has_value(route, &wanted->value))) {
            replacement->held[i] = NULL;
            return route;
        }
    }
    return NULL;
}

/* The destination, if there is one, once no client has it locked. May step out. */
static struct dest *await_dest(struct table *table, const struct trie_prefix *prefix)
{
    struct dest *dest;

    /* Nobody could be told of a refusal, so the change goes ahead where waiting would deadlock. */
    do
        dest = dest_find(table, prefix);
    while (lock_await_dest(table, dest) == STATUS_AGAIN);
    return dest;
}

static void list_held(struct replacement *replacement, const struct dest *dest)
{
    for (struct route *route = NULL; dest && (route = dest_next_route(dest, route)) != NULL;) {
        if (entity_at(route->owner)->imported) {
            assert(replacement->held_count < MAX_HELD);
            replacement->held[replacement->held_count++] = route;
        }
    }
}

/* False if memory ran out. Sets *dest if it makes the destination. */
static bool put_wanted(struct table *table, struct replacement *replacement, struct dest **dest)
{
    static const struct route_terms terms = {.lifetime_ms = LIFETIME_FOREVER};
    struct wanted *const end = replacement->wanted + replacement->wanted_count;

    for (struct wanted *wanted = replacement->wanted; wanted < end; wanted++)
        wanted->in_place = claim(replacement, wanted, true) != NULL;
    for (struct wanted *wanted = replacement->wanted; wanted < end; wanted++) {
        if (wanted->in_place)
            continue;

        struct route *old = claim(replacement, wanted, false);
        struct route_outcome outcome;

        if ((old ? route_update(table, old, &wanted->value, &terms, &outcome)
                 : route_add(table, wanted->owner, *dest, &replacement->prefix, &wanted->value,
                             &terms, &outcome)) != STATUS_OK)
            return false;
        wanted->owner->imported_routes += outcome.created;
        *dest = route_dest(outcome.route);
    }
    return true;
}

/* The worst go first, so that the best route changes only once. */
static void delete_unclaimed(struct table *table, struct replacement *replacement)
{
    for (uint32_t i = replacement->held_count; i-- > 0;) {
        struct route *route = replacement->held[i];

        if (!route)
            continue;

        struct entity *owner = entity_at(route->owner);

        if (--owner->imported_routes == 0)
            replacement->former[replacement->former_count++] = owner;
        route_delete(table, route);
    }
}

/* Clients see all of this at once. False if memory ran out. */
static bool change_routes(struct import *import, struct table *table,
                          struct replacement *replacement)
{
    struct dest *dest = await_dest(table, &replacement->prefix);
    bool done = true;

    if (!is_open(table))
        return true;
    list_held(replacement, dest);
    for (uint32_t i = 0; i < replacement->wanted_count && done; i++)
        done = read_value(table, &replacement->wanted[i]);
    done = done && put_wanted(table, replacement, &dest);
    if (done && import->marking && replacement->wanted_count > 0)
        done = id_set_add(&import->marked, dest->slot.id);
    if (done)
        delete_unclaimed(table, replacement);
    for (uint32_t i = 0; i < replacement->wanted_count; i++) {
        const struct route_value *value = &replacement->wanted[i].value;

        for (uint32_t hop = 0; hop < value->hop_count; hop++)
            hop_unpin(table, hop_at(value->hops[hop]));
    }
    return done;
}

/*
 * With no group, the prefix is to have no imported route. An owner that is new stays if memory runs
 * out, ready for the next try.
 */
static bool replace(struct import *import, struct table *table, const struct trie_prefix *prefix,
                    const struct import_group *group)
{
    struct replacement replacement; /* too large to zero for every route */

    replacement.prefix = *prefix;
    replacement.wanted_count = group ? group->count : 0;
    replacement.held_count = 0;
    replacement.former_count = 0;
    for (uint32_t i = 0; i < replacement.wanted_count; i++) {
        const struct mirror_route *route = mirror_route_in(group->frames[i]);

        replacement.wanted[i] =
            (struct wanted){.message = route, .owner = find_owner(table, route)};
        if (!is_open(table))
            return true;
        if (!replacement.wanted[i].owner)
            return false;
    }
    if (!change_routes(import, table, &replacement))
        return false;
    for (uint32_t i = 0; i < replacement.former_count && is_open(table); i++)
        entity_deregister(table, replacement.former[i]);
    table_pace(table, &import->steps);
    return true;
}

static bool has_imported_route(const struct dest *dest)
{
    for (const struct route *route = NULL; (route = dest_next_route(dest, route)) != NULL;) {
        if (entity_at(route->owner)->imported)
            return true;
    }
    return false;
}

/* Deletes the imported routes of every destination that is not marked. */
static void sweep(struct import *import, struct table *table)
{
    struct span span = {0};

    for (bool more = true; more && is_open(table) && table->imported_by_id.root;) {
        struct trie_prefix stale[SWEEP_BATCH];
        uint32_t count = 0;
        const struct dest *dest = NULL;
        struct dest_walk walk;

        dest_walk_start(&walk, table, &span);
        while (count < SWEEP_BATCH && (dest = dest_walk_next(&walk)) != NULL) {
            if (has_imported_route(dest) && !id_set_contains(&import->marked, dest->slot.id))
                dest_prefix(table, dest, &stale[count++]);
        }
        if (dest)
            span_move_past(&span, table, dest);
        more = dest || walk.paused;
        for (uint32_t i = 0; i < count && is_open(table); i++)
            replace(import, table, &stale[i], NULL);
        table_yield(table);
    }
}

static void stop_marking(struct import *import)
{
    import->marking = false;
    id_set_clear(&import->marked);
}

bool import_apply(struct import *import, struct table *table, const struct import_group *group)
{
    const struct mirror_route *route = mirror_route_in(group->frames[0]);
    struct trie_prefix prefix;

    ASSERT_LOCKED(table);
    switch (group->frames[0]->kind) {
    case MIRROR_RESYNC_BEGIN:
        stop_marking(import);
        import->marking = table->imported_by_id.root != NULL;
        return true;
    case MIRROR_RESYNC_END:
        if (import->marking)
            sweep(import, table);
        stop_marking(import);
        import->complete = true;
        return true;
    default:
        prefix.length = route->prefix.length;
        memcpy(prefix.bytes, route->prefix.bytes, sizeof prefix.bytes);
        return replace(import, table, &prefix, route->frame.code == ROUTE_NONE ? NULL : group);
    }
}

void import_withdraw_all(struct import *import, struct table *table)
{
    ASSERT_LOCKED(table);
    stop_marking(import);
    import->complete = false;
    sweep(import, table);
    /* These are left only if they never got a route, for want of memory. */
    while (is_open(table) && table->imported_by_id.root)
        entity_deregister(table, CONTAINER_OF(table->imported_by_id.root, struct entity, key.node));
}

void import_end(struct import *import)
{
    stop_marking(import);
}
