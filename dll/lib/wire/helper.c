#include "lib/wire/helper.h"

static bool is_route(const union helper_item *item)
{
    return prefix_is_valid(&item->route.prefix) && nexthop_is_valid(&item->route.nexthop);
}

static bool is_best(const union helper_item *item)
{
    return is_route(item) && prefix_is_valid(&item->best.source);
}

static bool is_interface(const union helper_item *item)
{
    return item->interface.family < FAMILY_COUNT;
}

static bool is_address(const union helper_item *item)
{
    return address_is_valid(&item->address.address);
}

static bool is_lookup(const union helper_item *item)
{
    const struct helper_lookup *lookup = &item->lookup;

    return address_is_valid(&lookup->destination) &&
           (lookup->source.length == 0 || (lookup->source.family == lookup->destination.family &&
                                           address_is_valid(&lookup->source)));
}

static bool is_prefix(const union helper_item *item)
{
    return item->prefix.family == FAMILY_ANY ? item->prefix.length == 0
                                             : prefix_is_valid(&item->prefix);
}

static const struct {
    uint16_t size;
    bool (*is_valid)(const union helper_item *item);
    const char *fault;
} kinds[HELPER_KIND_COUNT] = {
    [WIRE_LOST] = {.size = sizeof(uint32_t)},
    [HELPER_ROUTE] = {sizeof(struct helper_route), is_route, "a bad route"},
    [HELPER_BEST] = {sizeof(struct helper_best), is_best, "a bad route"},
    [HELPER_INTERFACE] = {sizeof(struct helper_interface), is_interface, "a bad address family"},
    [HELPER_ADDRESS] = {sizeof(struct helper_address), is_address, "a bad address"},
    [HELPER_LOOKUP] = {sizeof(struct helper_lookup), is_lookup, "a bad address"},
    [HELPER_PREFIX] = {sizeof(struct prefix) + 2, is_prefix, "a bad prefix"},
    [HELPER_TOPICS] = {.size = sizeof(uint32_t)},
};

uint16_t helper_item_size(enum helper_kind kind)
{
    return kinds[kind].size;
}

enum family helper_item_family(enum helper_kind kind, const union helper_item *item)
{
    return kinds[kind].is_valid ? item->family : FAMILY_ANY;
}

struct helper_message helper_question(enum helper_verb verb, enum helper_kind kind)
{
    return (struct helper_message){.frame = {(uint8_t)kind, (uint8_t)verb, kinds[kind].size}};
}

const char *helper_check(const struct frame *frame)
{
    if (frame->kind < WIRE_END || frame->kind >= HELPER_KIND_COUNT ||
        frame->size != kinds[frame->kind].size)
        return "an unknown kind of message";
    if (kinds[frame->kind].is_valid && !kinds[frame->kind].is_valid(frame_body(frame)))
        return kinds[frame->kind].fault;
    return NULL;
}
