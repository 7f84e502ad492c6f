#include "lib/wire/helper.h"

#include <assert.h>
#include <string.h>

enum {
    MAX_LABEL = 63,
    MAX_DOMAIN = 254, /* with its last dot */
};

static_assert(sizeof(union helper_item) == sizeof(struct helper_servers) &&
                  sizeof(union helper_item) <= WIRE_MAX_BODY,
              "the first item is the largest, and fits");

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
    return address_is_valid(&item->address.address) &&
           item->address.subnet_length <= item->address.address.length;
}

static bool is_selection(const union helper_item *item)
{
    return item->selection.family <= FAMILY_ANY;
}

static bool is_link(const union helper_item *item)
{
    const struct helper_link *link = &item->link;

    return link->mac_length <= sizeof link->mac && IS_ENDED(link->linux_name) &&
           IS_ENDED(link->alias) && IS_ENDED(link->description);
}

static bool is_neighbour(const union helper_item *item)
{
    return address_is_valid(&item->neighbour.address) &&
           item->neighbour.mac_length <= sizeof item->neighbour.mac;
}

/* These names are given to resolvconf, which is a shell script, and so they have no other bytes. */
bool helper_are_domains(const char *text)
{
    static const char plain[] = "-_0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

    for (const char *name = text; *text;) {
        const size_t label = strspn(text, plain);

        if (label == 0 || label > MAX_LABEL || *text == '-')
            return false;
        text += label + (text[label] == '.');
        if (text - name > MAX_DOMAIN)
            return false;
        if (*text == ' ' && text[1] != '\0')
            name = ++text;
    }
    return true;
}

static bool are_servers(const union helper_item *item)
{
    const struct helper_servers *servers = &item->servers;

    if (servers->family >= FAMILY_COUNT || servers->count > HELPER_MAX_SERVERS ||
        servers->service > (servers->family == FAMILY_IPV4 ? HELPER_WINS : HELPER_DNS))
        return false;
    for (uint32_t i = 0; i < servers->count; i++) {
        if (!address_is_valid(&servers->at[i]) || servers->at[i].family != servers->family ||
            !is_unicast(&servers->at[i]))
            return false;
    }
    return IS_ENDED(servers->domain) && IS_ENDED(servers->search) &&
           !strchr(servers->domain, ' ') && helper_are_domains(servers->domain) &&
           helper_are_domains(servers->search);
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
    [HELPER_SELECTION] = {sizeof(struct helper_selection), is_selection, "a bad address family"},
    [HELPER_LINK] = {sizeof(struct helper_link), is_link, "a bad link"},
    [HELPER_SERVERS] = {sizeof(struct helper_servers), are_servers, "bad name servers"},
    [HELPER_NEIGHBOUR] = {sizeof(struct helper_neighbour), is_neighbour, "a bad address"},
};

uint16_t helper_item_size(enum helper_kind kind)
{
    return kinds[kind].size;
}

enum family helper_item_family(enum helper_kind kind, const union helper_item *item)
{
    return kinds[kind].is_valid && kind != HELPER_LINK ? item->family : FAMILY_ANY;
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
