#include "api/model/dice.h"

#include <string.h>

#include "api/model/clock.h"
#include "api/model/records.h"
#include "harness/random.h"

struct setting setting;
static struct random dice;

void dice_seed(uint64_t seed)
{
    dice.state = seed;
}

uint64_t roll(void)
{
    return random_next(&dice);
}

uint32_t below(uint32_t bound)
{
    return random_below(&dice, bound);
}

bool one_in(uint32_t chances)
{
    return below(chances) == 0;
}

static uint64_t mix(uint64_t number)
{
    return random_next(&(struct random){number});
}

/*
 * The highest score wins. Often that is a favourite, or a route to the favourite destination: the
 * hard cases take several steps on one object.
 */
static struct object *draw(enum kind kind, const struct entity *owner, bool only_live)
{
    const uint64_t salt = roll();
    const bool favourite = below(8) < setting.focus;
    struct object *winner = NULL;
    uint64_t highest = 0;

    for (uint32_t i = 0; i < model.counts[kind]; i++) {
        struct object *object = model.objects[kind][i];
        const struct object *favoured = kind == ROUTE ? &route_at(i)->dest->is : object;
        const uint64_t score =
            (favourite ? mix(favoured->tag) << 32 : 0) | mix(object->tag ^ salt) >> 32;

        if (score >= highest && (object->live || !only_live) &&
            (!owner || object->owner == owner)) {
            winner = object;
            highest = score;
        }
    }
    return winner;
}

struct object *any_object(enum kind kind, const struct entity *owner)
{
    return draw(kind, owner, false);
}

struct object *any_live(enum kind kind, const struct entity *owner)
{
    return draw(kind, owner, true);
}

struct entity *any_caller(void)
{
    return (struct entity *)any_live(ENTITY, NULL);
}

struct dest *any_dest(void)
{
    return (struct dest *)any_object(DEST, NULL);
}

struct route *any_route(const struct entity *owner)
{
    return (struct route *)draw(ROUTE, owner, !one_in(4));
}

struct hop *any_hop(const struct entity *owner)
{
    return (struct hop *)draw(HOP, owner, !one_in(4));
}

struct entity *caller_for(const struct object *object)
{
    struct entity *anyone = any_caller();

    return !one_in(12) && object->owner->is.live ? object->owner : anyone;
}

static void flip(RTM_NET_ADDRESS *address, uint32_t bit)
{
    address->AddrBits[bit / 8] ^= 0x80 >> bit % 8;
}

RTM_NET_ADDRESS fresh_prefix(void)
{
    const uint32_t bits = address_bits(model.family);
    const uint32_t byte = setting.crowded_byte;
    RTM_NET_ADDRESS prefix = setting.base;
    uint32_t length = below(bits + 1);

    switch (setting.terrain) {
    case TERRAIN_HANDFUL:
        length = byte * 8 + below(3) * 4;
        break;
    case TERRAIN_NESTED:
        if (one_in(2))
            flip(&prefix, below(bits));
        break;
    case TERRAIN_CROWDED:
        prefix.AddrBits[byte] = (UCHAR)roll();
        if (!one_in(6))
            length = byte * 8 + (one_in(2) ? 8 : below(9));
        break;
    default:
        for (uint32_t i = 0; i < bits / 8; i++)
            prefix.AddrBits[i] ^= one_in(bits / 16) ? roll() & 0x83 : 0;
        break;
    }
    prefix.NumBits = (USHORT)length;
    return prefix;
}

RTM_NET_ADDRESS any_prefix(void)
{
    const uint32_t bits = address_bits(model.family);
    const struct dest *dest = any_dest();
    RTM_NET_ADDRESS prefix = fresh_prefix();

    if (!one_in(3) && dest)
        prefix = dest->prefix;
    if (one_in(3)) {
        for (uint32_t bit = prefix.NumBits; bit < 128; bit++) {
            if (one_in(4))
                flip(&prefix, bit);
        }
    }
    if (one_in(60))
        prefix.NumBits = (USHORT)(bits + 1);
    else if (one_in(60))
        prefix.AddressFamily = AF_INET + AF_INET6 - model.family;
    return prefix;
}

/* The families never have the same bytes: nothing says which would come first. */
RTM_NET_ADDRESS any_hop_address(void)
{
    const USHORT family = one_in(5) ? AF_INET + AF_INET6 - model.family : model.family;
    const uint32_t bits = address_bits(family);
    RTM_NET_ADDRESS address = {family, (USHORT)(one_in(8) ? bits - 8 : bits), {0}};

    address.AddrBits[0] = family == AF_INET ? 10 : 0x20;
    address.AddrBits[1] = (UCHAR)(below(3) * 0x60);
    address.AddrBits[bits / 8 - 1] = (UCHAR)below(4);
    return address;
}

ULONG any_interface(void)
{
    return one_in(8) ? UINT32_MAX : below(3);
}

RTM_VIEW_SET any_views(void)
{
    static const RTM_VIEW_SET odd[] = {RTM_VIEW_MASK_ALL, RTM_VIEW_MASK_ALL, 4, 0x80000001};

    return one_in(10) ? odd[below(4)] : below(BOTH_VIEWS + 1);
}

ULONG any_protocol(void)
{
    if (one_in(2))
        return RTM_BEST_PROTOCOL;
    return one_in(2) ? RTM_THIS_PROTOCOL : 1 + below(4);
}

/* Mostly short, but of every magnitude up to seven weeks. */
ULONG any_duration(void)
{
    if (one_in(4))
        return 1000 * (1 + below(3));
    if (one_in(3))
        return 1 + below(128);
    if (one_in(50))
        return INFINITE - 1;
    return 1 + below(1U << (one_in(4) ? below(32) : 13));
}

ULONG any_time_to_live(const struct route *route)
{
    const ULONG duration = one_in(20) ? 0 : any_duration();
    const ULONG usual = below(8) < setting.timers ? duration : INFINITE;
    const uint64_t nearby = route ? route->deadline - clock_now() + 16 - below(128) : INFINITE;

    return one_in(2) && nearby < INFINITE ? (ULONG)nearby : usual;
}

UINT any_capacity(void)
{
    if (one_in(40))
        return one_in(2) ? 0 : MAX_BATCH + 1;
    return one_in(6) ? MAX_BATCH : 1 + below(1 + below(6));
}

bool is_capacity(UINT capacity)
{
    return capacity > 0 && capacity <= MAX_BATCH;
}

static ULONG any_rank(void)
{
    return one_in(10) ? 0x7fffffff + below(3) * 0x40000000 : below(3);
}

static void draw_hops(const struct entity *owner, struct values *values)
{
    const uint32_t wanted = one_in(4) ? below(MAX_HOPS + 1) : 1;

    values->hop_count = 0;
    for (uint32_t i = 0; i < MAX_HOPS; i++) {
        struct hop *hop = any_hop(owner);

        if (hop && i < wanted)
            values->hops[values->hop_count++] = hop;
    }
}

enum member {
    NEIGHBOUR,
    FLAGS1,
    FLAGS,
    PREFERENCE,
    METRIC,
    BELONGS_TO_VIEWS,
    SPECIFIC,
    HOPS,
    MEMBERS,
};

/* Plain values are the likeliest, since the library may store a plain route differently. */
static void draw_member(const struct entity *owner, struct values *values, enum member member)
{
    switch (member) {
    case NEIGHBOUR:
        values->neighbour = one_in(4) ? NULL : any_hop(owner);
        break;
    case FLAGS1:
        values->flags1 = one_in(3) ? (UCHAR)roll() : 0;
        break;
    case FLAGS:
        values->flags ^= one_in(2) ? 1U << below(16) : 0;
        break;
    case PREFERENCE:
        values->preference = any_rank();
        break;
    case METRIC:
        values->metric = any_rank();
        break;
    case BELONGS_TO_VIEWS:
        values->views = one_in(3) ? RTM_VIEW_MASK_UCAST : any_views();
        break;
    case SPECIFIC:
        values->specific = one_in(3) ? (PVOID)(uintptr_t)roll() : NULL;
        break;
    default:
        draw_hops(owner, values);
        break;
    }
}

/* One fault at a time, because the order of the checks on values is not documented. */
static void spoil(struct values *values)
{
    struct hop *anyones = any_hop(NULL);

    if (one_in(3)) {
        values->neighbour = anyones;
    } else if (one_in(2) && values->hop_count > 0) {
        values->hops[values->hop_count - 1] = one_in(2) ? anyones : NULL;
    } else if (values->hop_count > 0) {
        while (values->hop_count <= MAX_HOPS)
            values->hops[values->hop_count++] = values->hops[0];
    }
}

struct values any_values(const struct entity *owner, const struct route *route)
{
    struct values values = {0};

    if (!one_in(4) && route && route->is.owner == owner) {
        values = route->values;
        for (uint32_t changes = below(3); changes > 0; changes--)
            draw_member(owner, &values, below(MEMBERS));
    } else {
        for (enum member member = 0; member < MEMBERS; member++)
            draw_member(owner, &values, member);
        if (one_in(3) && values.hop_count > 0)
            values.neighbour = values.hops[0];
    }
    if (one_in(25) && are_known_views(values.views))
        spoil(&values);
    return values;
}

struct criteria any_criteria(const struct entity *caller, const struct route *route,
                             union route_record *record)
{
    const struct values values = route ? route->values : (struct values){0};
    struct criteria criteria = {
        .owner = one_in(3) || !route ? caller->is.handle : handle_of(route->is.owner),
        .neighbour = handle_of(values.neighbour),
        .preference = values.preference,
        .metric = values.metric,
    };

    criteria.flags = one_in(8) ? RTM_MATCH_FULL : (1U << below(10)) & 0x1f;
    criteria.flags |= one_in(5) ? below(0x20) : 0;
    criteria.interface = any_interface();
    write_values(&record->info, &values);
    record->info.RouteOwner =
        one_in(2) && criteria.owner == caller->is.handle ? NULL : criteria.owner;
    for (uint32_t i = values.hop_count; i > 0; i--) {
        if (!one_in(4))
            criteria.hops[criteria.hop_count++] = values.hops[i - 1]->is.handle;
    }
    record->info.NextHopsList.NumNextHops = (USHORT)criteria.hop_count;
    memcpy(hops_in(&record->info), criteria.hops, criteria.hop_count * sizeof(HANDLE));
    return criteria;
}
