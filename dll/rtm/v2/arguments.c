#include "rtm/v2/arguments.h"

#include "rtm/call/dest_info.h"

enum {
    ITEMS_SHOWN = 4,
};

union dest_record {
    RTM_DEST_INFO info;
    RTM_DEST_INFO room[VIEW_COUNT]; /* for every view */
};

/* An IPv4 address may end after its four bytes. */
bool peek_address(RTM_NET_ADDRESS *address, uintptr_t pointer)
{
    *address = (RTM_NET_ADDRESS){0};
    return os_peek(address, pointer, sizeof *address) ||
           os_peek(address, pointer, offsetof(RTM_NET_ADDRESS, AddrBits) + IPV4_BYTES);
}

static bool show_address(struct debug_text *line, const struct debug_argument *argument)
{
    RTM_NET_ADDRESS address;

    return peek_address(&address, argument->value) &&
           debug_add(line, "%s", debug_net_address(&address).chars);
}

static bool show_ipv6(struct debug_text *line, const struct debug_argument *argument)
{
    uint8_t bytes[IPV6_BYTES];

    return os_peek(bytes, argument->value, sizeof bytes) &&
           debug_add(line, "%s", debug_address(bytes, sizeof bytes).chars);
}

static uint32_t item_count(const struct debug_argument *array)
{
    const struct debug_argument *before = array - 1;
    uint32_t count = (uint32_t)before->value;

    return !before->reads || os_peek(&count, before->value, sizeof count) ? count : 0;
}

static bool show_handles(struct debug_text *line, const struct debug_argument *argument)
{
    const uint32_t count = item_count(argument);
    const uint32_t shown = count < ITEMS_SHOWN ? count : ITEMS_SHOWN;
    object_handle handles[ITEMS_SHOWN];

    if (count == 0)
        return debug_add(line, "[]");
    if (!os_peek(handles, argument->value, shown * sizeof *handles))
        return false;
    debug_add(line, "[");
    for (uint32_t i = 0; i < shown; i++)
        debug_add(line, "%s%s", i > 0 ? " " : "", debug_handle(argument->table, handles[i]).chars);
    return debug_add(line, shown < count ? " ...]" : "]");
}

static bool show_entity_info(struct debug_text *line, const struct debug_argument *argument)
{
    RTM_ENTITY_INFO info;

    return os_peek(&info, argument->value, sizeof info) &&
           debug_add(line, "{instance %u %s entity %s}", info.RtmInstanceId,
                     debug_family(info.AddressFamily).chars,
                     debug_entity_id(info.EntityId.EntityId).chars);
}

/* Reads the record at *pointer, with its views if there can be so many, and steps past it. */
static bool peek_dest(union dest_record *record, uintptr_t *pointer)
{
    if (!os_peek(record, *pointer, RTM_BASIC_DEST_INFO_SIZE))
        return false;

    const UINT views = record->info.NumberOfViews;
    const size_t size = RTM_SIZE_OF_DEST_INFO(views <= VIEW_COUNT ? views : 0);

    *pointer += size;
    return os_peek(record, *pointer - size, size) && record->info.NumberOfViews == views;
}

static bool show_dest_info(struct debug_text *line, const struct debug_argument *argument)
{
    const struct table *table = argument->table;
    uintptr_t at = argument->value;
    union dest_record record;
    const view_info *views = record.info.ViewInfo;

    if (!peek_dest(&record, &at) || record.info.NumberOfViews > VIEW_COUNT)
        return false;
    debug_add(line, "{%s", debug_handle(table, from_handle(record.info.DestHandle)).chars);
    for (uint32_t i = 0; i < record.info.NumberOfViews; i++) {
        const struct route *best = table ? route_resolve(table, from_handle(views[i].Route)) : NULL;

        debug_add(line, "; %s routes %u%s",
                  debug_views(view_bit((uint32_t)views[i].ViewId % RTM_MAX_VIEWS)).chars,
                  views[i].NumRoutes, best ? ", best " : "");
        if (best)
            debug_add_route(line, best);
        if (views[i].HoldRoute)
            debug_add(line, ", one held");
    }
    return debug_add(line, "}");
}

static bool show_dest_infos(struct debug_text *line, const struct debug_argument *argument)
{
    const uint32_t count = item_count(argument);
    uintptr_t at = argument->value;
    union dest_record record;
    uint32_t shown = 0;

    debug_add(line, "[");
    for (; shown < count && shown < ITEMS_SHOWN && peek_dest(&record, &at); shown++)
        debug_add(line, "%s%s", shown > 0 ? " " : "",
                  debug_net_address(&record.info.DestAddress).chars);
    return debug_add(line, shown < count ? " ...]" : "]");
}

#define FLAG(name)                    \
    {                                 \
        RTM_ROUTE_FLAGS_##name, #name \
    }

/* Reads no further than the last hop in use. */
static bool show_route_info(struct debug_text *line, const struct debug_argument *argument)
{
    static const struct debug_name flags[] = {
        FLAG(MARTIAN),        FLAG(BLACKHOLE),   FLAG(DISCARD),       FLAG(INACTIVE),
        FLAG(LOCAL),          FLAG(REMOTE),      FLAG(MYSELF),        FLAG(LOOPBACK),
        FLAG(MCAST),          FLAG(LOCAL_MCAST), FLAG(LIMITED_BC),    FLAG(ZEROS_NETBC),
        FLAG(ZEROS_SUBNETBC), FLAG(ONES_NETBC),  FLAG(ONES_SUBNETBC), {0, NULL},
    };
    struct route_record record;

    if (!os_peek(&record, argument->value,
                 offsetof(struct route_record, hop_count) + sizeof record.hop_count))
        return false;

    const uint32_t hops = record.hop_count <= ROUTE_MAX_HOPS ? record.hop_count : 0;

    if (hops > 0 && !os_peek(record.hops, argument->value + offsetof(struct route_record, hops),
                             hops * sizeof *record.hops))
        return false;
    debug_add(line, "{metric %u preference %u views %s flags %s neighbour %s hops %u",
              record.metric, record.preference, debug_views(record.views).chars,
              debug_flags(record.flags, flags).chars,
              debug_handle(argument->table, record.neighbour).chars, record.hop_count);
    for (uint32_t i = 0; i < hops; i++)
        debug_add(line, " %s", debug_handle(argument->table, record.hops[i]).chars);
    return debug_add(line, "}");
}

static bool show_hop_info(struct debug_text *line, const struct debug_argument *argument)
{
    static const struct debug_name flags[] = {
        {RTM_NEXTHOP_FLAGS_REMOTE, "REMOTE"}, {RTM_NEXTHOP_FLAGS_DOWN, "DOWN"}, {0, NULL}};
    RTM_NEXTHOP_INFO info;

    return os_peek(&info, argument->value, sizeof info) &&
           debug_add(line, "{%s if %u flags %s}", debug_net_address(&info.NextHopAddress).chars,
                     (uint32_t)info.InterfaceIndex, debug_flags(info.Flags, flags).chars);
}

const struct debug_type arg_address = {.show = show_address};
const struct debug_type arg_ipv6 = {.show = show_ipv6};
const struct debug_type arg_handles = {.show = show_handles};
const struct debug_type arg_entity_info = {.show = show_entity_info};
const struct debug_type arg_dest_info = {.show = show_dest_info};
const struct debug_type arg_dest_infos = {.show = show_dest_infos};
const struct debug_type arg_route_info = {.show = show_route_info};
const struct debug_type arg_hop_info = {.show = show_hop_info};
const struct debug_type arg_views = {debug_show_flags, sizeof(DWORD), debug_view_names};
const struct debug_type arg_view_set = {debug_show_flags, sizeof(DWORD), debug_view_names + 1};
CHOICE_TYPE(protocol, {RTM_BEST_PROTOCOL, "BEST_PROTOCOL"}, {RTM_THIS_PROTOCOL, "THIS_PROTOCOL"});
FLAGS_TYPE(match_flags, {RTM_MATCH_NONE, "NONE"}, {RTM_MATCH_OWNER, "OWNER"},
           {RTM_MATCH_NEIGHBOUR, "NEIGHBOUR"}, {RTM_MATCH_PREF, "PREF"},
           {RTM_MATCH_NEXTHOP, "NEXTHOP"}, {RTM_MATCH_INTERFACE, "INTERFACE"},
           {RTM_MATCH_FULL, "FULL"});
FLAGS_TYPE(route_change, {RTM_ROUTE_CHANGE_FIRST, "FIRST"}, {RTM_ROUTE_CHANGE_NEW, "NEW"},
           {RTM_ROUTE_CHANGE_BEST, "BEST"});
