#include "rtm/mirror/forwarding.h"

#include <rtmv2.h>
#include <string.h>

#ifdef _WIN32
#include <nldef.h>
#endif

#include "core/table/hop.h"

/* Numbers of the API that mean nothing to the core. */
enum {
    API_FAMILY_IPV4 = 2,
    VIEWS_UNICAST = 0x1,
    HOP_FLAG_DOWN = 0x2,
    ROUTE_FLAG_MARTIAN = 0x1,
    ROUTE_FLAG_BLACKHOLE = 0x2,
    ROUTE_FLAG_DISCARD = 0x4,
    ROUTE_FLAG_INACTIVE = 0x8,
};

static_assert(API_FAMILY_IPV4 == AF_INET && VIEWS_UNICAST == RTM_VIEW_MASK_UCAST, "as in rtmv2.h");
static_assert(HOP_FLAG_DOWN == RTM_NEXTHOP_FLAGS_DOWN, "as in rtmv2.h");
static_assert(ROUTE_FLAG_MARTIAN == RTM_ROUTE_FLAGS_MARTIAN, "as in rtmv2.h");
static_assert(ROUTE_FLAG_BLACKHOLE == RTM_ROUTE_FLAGS_BLACKHOLE, "as in rtmv2.h");
static_assert(ROUTE_FLAG_DISCARD == RTM_ROUTE_FLAGS_DISCARD, "as in rtmv2.h");
static_assert(ROUTE_FLAG_INACTIVE == RTM_ROUTE_FLAGS_INACTIVE, "as in rtmv2.h");
#ifdef _WIN32
static_assert(PROTOCOL_LOCAL == (uint32_t)PROTO_IP_LOCAL, "as in nldef.h");
#endif

/* These bound the time for which one route holds the table's lock. */
enum {
    MAX_DEPTH = 8,
    MAX_LOOKUPS = 32,
    MAX_CHOICES = 64,
};

struct resolver {
    const struct table *table;
    const struct dest *described;
    const struct mirror_links *links;
    struct dependents *dependents;
    struct mirror_route *message;
    uint32_t lookups;
    uint32_t depth;
    object_id chain[MAX_DEPTH]; /* the routes being resolved: none of them may resolve itself */
    uint32_t dropping_flags;    /* of the routes that remote hops led to */
};

static void load(const struct route *route, struct forwarding *forwarding)
{
    struct route_value value;

    *forwarding = (struct forwarding){0};
    if (!route)
        return;
    route_load(route, &value);
    forwarding->route = route_id(route);
    forwarding->protocol = entity_at(route->owner)->protocol;
    forwarding->preference = value.preference;
    forwarding->metric = value.metric;
    forwarding->flags = value.flags & ROUTE_FLAGS_FORWARDING;
    forwarding->hop_count = value.hop_count;
    for (uint32_t i = 0; i < value.hop_count; i++)
        forwarding->hops[i] = value.hops[i];
}

/* The first unicast route from that one on. */
static const struct route *unicast_from(const struct dest *dest, const struct route *route)
{
    while (route && !route_is_in(route, VIEWS_UNICAST))
        route = dest_next_route(dest, route);
    return route;
}

static const struct route *own_from(const struct dest *dest, const struct route *route)
{
    while (route && (entity_at(route->owner)->imported || !route_is_in(route, VIEWS_UNICAST)))
        route = dest_next_route(dest, route);
    return route && entity_at(route->owner)->protocol != PROTOCOL_LOCAL ? route : NULL;
}

void forwarding_load_own(const struct dest *dest, struct forwarding *forwarding)
{
    load(own_from(dest, dest_best_route(dest, VIEWS_UNICAST)), forwarding);
}

/* A hop that lapses would go without notice, and its owner does not change it. */
static void rely_on_hop(const struct resolver *resolver, const struct hop *hop)
{
    if (hop->live && !hop->lapses)
        dependents_add_hop(resolver->dependents, hop->slot.id, resolver->described);
}

/* Remote hops are not followed here, so that the answer does not depend on who asks. */
static bool has_only_down_hops(const struct forwarding *forwarding,
                               const struct mirror_links *links)
{
    for (uint32_t i = 0; i < forwarding->hop_count; i++) {
        const struct hop *hop = hop_at(forwarding->hops[i]);

        if (!(hop->value.flags & HOP_FLAG_DOWN) &&
            ((hop->value.flags & HOP_FLAG_REMOTE) ||
             mirror_link_works(links, hop->key.interface_index)))
            return false;
    }
    return forwarding->hop_count > 0 && !forwarding->flags;
}

/* The best route that has a hop up, or else the best. `resolver` may be NULL. */
static void load_working(const struct dest *dest, const struct mirror_links *links,
                         const struct resolver *resolver, struct forwarding *forwarding)
{
    const struct route *best = dest_best_route(dest, VIEWS_UNICAST);
    const struct route *route = best;

    for (uint32_t count = 0; route && count < MAX_CHOICES; count++) {
        load(route, forwarding);
        forwarding->is_makeshift = route != best;
        if (!has_only_down_hops(forwarding, links) &&
            (route == best || !(forwarding->flags & ROUTE_FLAG_INACTIVE)))
            return;
        for (uint32_t i = 0; resolver && i < forwarding->hop_count; i++)
            rely_on_hop(resolver, hop_at(forwarding->hops[i]));
        route = unicast_from(dest, dest_next_route(dest, route));
    }
    load(best, forwarding);
    forwarding->is_makeshift = best != NULL;
}

void forwarding_load_best(const struct dest *dest, const struct mirror_links *links,
                          struct forwarding *forwarding)
{
    load_working(dest, links, NULL, forwarding);
}

link_set forwarding_links_of(const struct dest *dest)
{
    const struct route *route = dest_best_route(dest, VIEWS_UNICAST);
    struct forwarding forwarding;
    link_set links = 0;

    for (uint32_t count = 0; route && count < MAX_CHOICES; count++) {
        load(route, &forwarding);
        for (uint32_t i = 0; i < forwarding.hop_count; i++)
            links |= link_set_of(hop_at(forwarding.hops[i])->key.interface_index);
        route = unicast_from(dest, dest_next_route(dest, route));
    }
    return links;
}

/* A local route is a note of something that the kernel has already. */
static bool is_local(const struct forwarding *forwarding)
{
    return forwarding->protocol == PROTOCOL_LOCAL;
}

/* Which route it is counts too, because none resolves itself. */
bool forwarding_leads_alike(const struct forwarding *a, const struct forwarding *b)
{
    return a->route == b->route && a->flags == b->flags && a->hop_count == b->hop_count &&
           memcmp(a->hops, b->hops, sizeof a->hops) == 0;
}

bool forwarding_equal(const struct forwarding *a, const struct forwarding *b)
{
    return forwarding_leads_alike(a, b) && a->preference == b->preference && a->metric == b->metric;
}

static void add_nexthop(struct mirror_route *message, const struct nexthop *nexthop)
{
    for (uint32_t i = 0; i < message->nexthop_count; i++) {
        if (nexthop_equal(&message->nexthops[i], nexthop))
            return;
    }
    if (message->nexthop_count < MAX_NEXTHOPS)
        message->nexthops[message->nexthop_count++] = *nexthop;
}

static struct prefix prefix_of(const struct table *table, const struct dest *dest)
{
    struct prefix prefix = {.family = (uint8_t)family_of_table(table), .length = dest->length};

    dest_copy_address(table, dest, prefix.bytes);
    return prefix;
}

/* Windows programs say "on this link" with a gateway of zero, or a host as its own gateway. */
static struct nexthop nexthop_of(const struct table *table, const struct dest *dest,
                                 const struct hop *hop)
{
    const struct hop_key *key = &hop->key;
    const struct prefix gateway = address_from_bytes(
        key->address.family == API_FAMILY_IPV4 ? FAMILY_IPV4 : FAMILY_IPV6, key->address.bytes);

    if (dest->length == gateway.length && key->interface_index != 0 &&
        !(hop->value.flags & HOP_FLAG_REMOTE)) {
        const struct prefix host = prefix_of(table, dest);

        if (prefix_equal(&host, &gateway))
            return (struct nexthop){.interface_index = key->interface_index};
    }
    return nexthop_via(&gateway, key->interface_index);
}

static bool can_resolve(const struct resolver *resolver, const struct dest *dest,
                        struct forwarding *forwarding)
{
    load_working(dest, resolver->links, resolver, forwarding);
    for (uint32_t i = 0; i < resolver->depth; i++) {
        if (resolver->chain[i] == forwarding->route)
            return false;
    }
    return forwarding->route && !(forwarding->flags & ROUTE_FLAG_INACTIVE);
}

static const struct dest *longest_resolving(const struct resolver *resolver,
                                            const struct nexthop *nexthop,
                                            struct forwarding *forwarding)
{
    for (uint32_t length = nexthop->gateway.length;;) {
        const struct dest *dest =
            dest_longest(resolver->table, nexthop->gateway.bytes, length, VIEWS_UNICAST);

        if (!dest || can_resolve(resolver, dest, forwarding))
            return dest;
        if (dest->length == 0)
            return NULL;
        length = dest->length - 1U;
    }
}

/* The destination that the hop's owner named, or else the longest match for its gateway. */
static const struct dest *find_resolving(struct resolver *resolver, const struct hop *hop,
                                         const struct nexthop *nexthop,
                                         struct forwarding *forwarding)
{
    const struct table *table = resolver->table;

    if (hop->value.remote_dest) {
        const struct dest *named = dest_at(hop->value.remote_dest);
        uint8_t address[IPV6_BYTES];

        dest_copy_address(table, named, address);
        dependents_add_lookup(resolver->dependents, address, named->length, resolver->described);
        if (can_resolve(resolver, named, forwarding))
            return named;
    }
    if (nexthop->gateway.length != table->name.address_size * 8)
        return NULL;

    const struct dest *dest = longest_resolving(resolver, nexthop, forwarding);

    dependents_add_lookup(resolver->dependents, nexthop->gateway.bytes, dest ? dest->length : 0,
                          resolver->described);
    return dest;
}

static void follow_route(struct resolver *resolver, const struct dest *dest,
                         const struct forwarding *forwarding, const struct nexthop *remote);

/* A gateway that the table cannot resolve is left to the kernel, which may be on its link. */
static void follow_remote_hop(struct resolver *resolver, const struct hop *hop,
                              const struct nexthop *nexthop)
{
    if (resolver->depth == MAX_DEPTH || resolver->lookups == MAX_LOOKUPS)
        return;
    resolver->lookups++;

    struct forwarding forwarding;
    const struct dest *dest = find_resolving(resolver, hop, nexthop, &forwarding);

    if (!dest)
        add_nexthop(resolver->message, nexthop);
    else if (forwarding.flags)
        resolver->dropping_flags |= forwarding.flags;
    else
        follow_route(resolver, dest, &forwarding, nexthop);
}

/* `remote` is the gateway that led to this route, and takes the first step if it is on the link. */
static void follow_route(struct resolver *resolver, const struct dest *dest,
                         const struct forwarding *forwarding, const struct nexthop *remote)
{
    resolver->chain[resolver->depth++] = forwarding->route;
    if (forwarding->hop_count == 0)
        add_nexthop(resolver->message, remote);
    for (uint32_t i = 0; i < forwarding->hop_count; i++) {
        const struct hop *hop = hop_at(forwarding->hops[i]);
        struct nexthop nexthop = nexthop_of(resolver->table, dest, hop);

        rely_on_hop(resolver, hop);
        if (hop->value.flags & HOP_FLAG_DOWN)
            continue;
        if (!nexthop_has_gateway(&nexthop) || is_local(forwarding))
            nexthop.gateway = remote->gateway;
        if ((hop->value.flags & HOP_FLAG_REMOTE) && !is_local(forwarding))
            follow_remote_hop(resolver, hop, &nexthop);
        else
            add_nexthop(resolver->message, &nexthop);
    }
    resolver->depth--;
}

static enum route_type type_without_nexthops(uint32_t flags)
{
    if (flags & ROUTE_FLAG_INACTIVE)
        return ROUTE_NONE;
    if (flags & (ROUTE_FLAG_BLACKHOLE | ROUTE_FLAG_MARTIAN))
        return ROUTE_BLACKHOLE;
    return flags & ROUTE_FLAG_DISCARD ? ROUTE_UNREACHABLE : ROUTE_NONE;
}

/* Fills in the resolver's message, and adds to `relied_on`. True if the route works. */
static bool describe_route(struct resolver *resolver, const struct forwarding *forwarding,
                           link_set *relied_on)
{
    static const struct nexthop no_gateway;
    struct mirror_route *message = resolver->message;

    memset(message, 0, offsetof(struct mirror_route, nexthops));
    message->prefix = prefix_of(resolver->table, resolver->described);
    resolver->dropping_flags = forwarding->flags;
    if (forwarding->route && !forwarding->flags)
        follow_route(resolver, resolver->described, forwarding, &no_gateway);

    const enum route_type type = message->nexthop_count > 0
                                     ? ROUTE_UNICAST
                                     : type_without_nexthops(resolver->dropping_flags);
    bool works = type == ROUTE_BLACKHOLE || type == ROUTE_UNREACHABLE;

    if (type != ROUTE_NONE)
        message->rank =
            (struct mirror_rank){forwarding->protocol, forwarding->preference, forwarding->metric};
    mirror_route_finish(message, type);
    for (uint32_t i = 0; i < message->nexthop_count; i++) {
        works |= mirror_link_works(resolver->links, message->nexthops[i].interface_index);
        *relied_on |= link_set_of(message->nexthops[i].interface_index);
    }
    return works;
}

/* If no route works, the best with a next hop is sent, for rtm-run to install when it can. */
static void describe_next_best(struct resolver *resolver, struct description *description)
{
    const struct dest *dest = resolver->described;
    const struct route *route = own_from(dest, dest_best_route(dest, VIEWS_UNICAST));
    struct mirror_route *other = resolver->message;
    struct forwarding forwarding;
    bool works = false;

    for (uint32_t count = 1; !works && count < MAX_CHOICES; count++) {
        route = own_from(dest, dest_next_route(dest, route));
        if (!route)
            return;
        load(route, &forwarding);
        works = describe_route(resolver, &forwarding, &description->links);
        if (works || description->message.frame.code == ROUTE_NONE)
            memcpy(&description->message, other, frame_bytes(&other->frame));
    }
}

void forwarding_describe(const struct table *table, const struct dest *dest,
                         const struct forwarding *own, const struct mirror_links *links,
                         struct dependents *dependents, struct description *description)
{
    struct resolver resolver = {.table = table,
                                .described = dest,
                                .links = links,
                                .dependents = dependents,
                                .message = &description->message};
    struct mirror_route other;

    description->links = 0;
    description->is_ailing =
        !describe_route(&resolver, own, &description->links) && own->route && !own->flags;
    if (!description->is_ailing)
        return;
    resolver.message = &other;
    describe_next_best(&resolver, description);
}
