#include "lib/wire/table.h"

#include <string.h>

enum {
    LEAST_UNCHANGED_METRIC = 50,
    /* As in Linux's if_arp.h and if.h. */
    HARDWARE_ETHERNET = 1,
    HARDWARE_PPP = 512,
    LINUX_UP = 0x1,
    LINUX_POINT_TO_POINT = 0x10,
    LINUX_MULTICAST = 0x1000,
};

static const struct prefix groups[] = {
    {FAMILY_IPV4, 4, {224}}, {FAMILY_IPV4, 32, {255, 255, 255, 255}}, {FAMILY_IPV6, 8, {0xff}}};
static const struct prefix loopbacks[FAMILY_COUNT] = {{FAMILY_IPV4, 8, {127}},
                                                      {FAMILY_IPV6, 128, {[15] = 1}}};

#define GROUPS_END (groups + sizeof groups / sizeof *groups)

uint32_t metric_as_read(uint32_t linux_metric)
{
    return linux_metric < LEAST_UNCHANGED_METRIC ? (LEAST_UNCHANGED_METRIC + linux_metric) / 2
                                                 : helper_complete_metric(linux_metric, 0);
}

struct helper_route machine_row(const struct prefix *prefix, const struct nexthop *nexthop,
                                uint32_t linux_metric, bool is_local)
{
    return (struct helper_route){
        .prefix = *prefix,
        .nexthop = *nexthop,
        .metric = metric_as_read(linux_metric),
        .protocol = is_local ? HELPER_PROTOCOL_LOCAL : HELPER_PROTOCOL_NETMGMT,
        .valid_seconds = HELPER_FOREVER,
        .preferred_seconds = HELPER_FOREVER,
    };
}

static uint16_t type_of(uint32_t index, uint16_t hardware_type, uint32_t linux_flags)
{
    if (index == LOOPBACK_INDEX)
        return HELPER_TYPE_LOOPBACK;
    if (hardware_type == HARDWARE_ETHERNET)
        return HELPER_TYPE_ETHERNET;
    return hardware_type == HARDWARE_PPP || (linux_flags & LINUX_POINT_TO_POINT)
               ? HELPER_TYPE_PPP
               : HELPER_TYPE_OTHER;
}

struct helper_link link_of_machine(uint32_t index, const char *name, uint16_t hardware_type,
                                   uint32_t linux_flags)
{
    struct helper_link link = {
        .index = index,
        .type = type_of(index, hardware_type, linux_flags),
        .flags = (uint8_t)((linux_flags & LINUX_UP ? HELPER_LINK_ENABLED : 0) |
                           (linux_flags & LINUX_MULTICAST ? HELPER_LINK_MULTICAST : 0)),
        .guid = {[10] = 'N', 'e', 't', 'D', 'e', 'v'},
    };

    memcpy(link.guid, &index, sizeof index);
    for (size_t i = 0; i < sizeof link.linux_name - 1 && name[i]; i++)
        link.linux_name[i] = link.alias[i] = link.description[i] = name[i];
    return link;
}

void address_guess_origins(struct helper_address *address)
{
    const struct prefix *own = &address->address;
    uint8_t origin = HELPER_ORIGIN_MANUAL;

    if (is_loopback(own) || is_link_local(own))
        origin = HELPER_ORIGIN_WELL_KNOWN;
    else if (address->valid_seconds != HELPER_FOREVER)
        origin = own->family == FAMILY_IPV4 || address->subnet_length == own->length
                     ? HELPER_ORIGIN_DHCP
                     : HELPER_ORIGIN_AUTOMATIC;
    address->prefix_origin = origin;
    address->suffix_origin = is_link_local(own) ? HELPER_ORIGIN_AUTOMATIC : origin;
}

static struct helper_route implied_row(const struct prefix *prefix, uint32_t index)
{
    struct helper_route row = machine_row(prefix, &(struct nexthop){.interface_index = index},
                                          HELPER_DEFAULT_METRIC, true);

    row.flags = HELPER_IMPLIED;
    return row;
}

uint32_t rows_implied_by_link(uint32_t index, enum family family,
                              struct helper_route rows[MAX_IMPLIED_ROWS])
{
    uint32_t count = 0;

    if (index == LOOPBACK_INDEX)
        rows[count++] = implied_row(&loopbacks[family], index);
    for (const struct prefix *group = groups; group < GROUPS_END; group++) {
        if (group->family == family)
            rows[count++] = implied_row(group, index);
    }
    return count;
}

uint32_t rows_implied_by_address(const struct helper_address *address,
                                 struct helper_route rows[MAX_IMPLIED_ROWS])
{
    struct prefix broadcast = address->address;

    if (address->tentative)
        return 0;
    rows[0] = implied_row(&address->address, address->interface_index);
    /* A subnet of one or two addresses has none for broadcast. */
    if (broadcast.family != FAMILY_IPV4 || address->subnet_length + 1 >= broadcast.length)
        return 1;
    for (uint32_t bit = address->subnet_length; bit < broadcast.length; bit++)
        broadcast.bytes[bit / 8] |= (uint8_t)(0x80U >> bit % 8);
    rows[1] = implied_row(&broadcast, address->interface_index);
    return 2;
}

static const struct prefix *group_of(const struct prefix *address)
{
    for (const struct prefix *group = groups; group < GROUPS_END; group++) {
        if (prefix_covers(group, address))
            return group;
    }
    return NULL;
}

static uint32_t merit_of(const struct row_search *search, const struct helper_route *row)
{
    const uint32_t above_any_length = UINT8_MAX + 2;

    if ((search->interface_index != 0 && row->nexthop.interface_index != search->interface_index) ||
        !prefix_covers(&row->prefix, &search->destination))
        return 0;
    /* Every link has the rows for groups, so those say nothing of which link a packet takes. */
    if ((row->flags & HELPER_IMPLIED) && group_of(&row->prefix))
        return search->interface_index != 0;
    /* Linux looks for its own addresses first. A lookup of zeros asks for the default route. */
    if ((row->flags & HELPER_IMPLIED) ||
        (row->prefix.length == 0 && prefix_is_zero(&search->destination)))
        return above_any_length + row->prefix.length;
    return row->prefix.length + 2U;
}

bool row_search_offer(struct row_search *search, const struct helper_route *row)
{
    const uint32_t merit = merit_of(search, row);

    if (merit == 0 || merit < search->merit ||
        (merit == search->merit && row_complete_metric(row) >= row_complete_metric(&search->best)))
        return false;
    search->merit = merit;
    search->best = *row;
    return true;
}

void row_narrow_to_group(struct helper_route *row, const struct prefix *destination)
{
    const struct prefix *group = group_of(destination);

    if (!group || row->prefix.length >= group->length)
        return;

    struct helper_route implied = implied_row(group, row->nexthop.interface_index);

    implied.interface_metric = row->interface_metric;
    memcpy(implied.link_address, row->link_address, sizeof implied.link_address);
    *row = implied;
}

static bool is_unique_local(const struct prefix *address)
{
    return prefix_covers(&(struct prefix){FAMILY_IPV6, 7, {0xfc}}, address);
}

/* Scope counts before the subnet, because an IPv6 gateway is usually link-local. */
uint32_t source_merit(const struct helper_address *address, const struct helper_route *row,
                      const struct prefix *destination)
{
    const struct prefix *own = &address->address;
    const struct prefix subnet = prefix_cut(*own, address->subnet_length);

    if (address->interface_index != row->nexthop.interface_index || address->tentative ||
        own->family != destination->family)
        return 0;
    return 1U + (prefix_equal(own, destination) ? 8U : 0U) +
           (is_link_local(own) == is_link_local(destination) ? 4U : 0U) +
           (is_unique_local(own) == is_unique_local(destination) ? 2U : 0U) +
           prefix_covers(&subnet,
                         nexthop_has_gateway(&row->nexthop) ? &row->nexthop.gateway : destination);
}
