/* Arguments that are RTM_..._INFO structures. */
#include "rtm/debug/types.h"

enum {
    DESTS_SHOWN = 4,
};

static void show_entity_info(struct debug_text *line, const struct debug_argument *argument)
{
    RTM_ENTITY_INFO info;

    if (os_peek(&info, argument->value, sizeof info))
        debug_add(line, "{instance %u %s entity %s}", info.RtmInstanceId,
                  debug_family(info.AddressFamily).chars,
                  debug_entity_id(info.EntityId.EntityId).chars);
    else
        debug_show_pointer(line, argument);
}

bool debug_peek_dest(union dest_record *record, uintptr_t *pointer)
{
    if (!os_peek(record, *pointer, RTM_BASIC_DEST_INFO_SIZE))
        return false;

    const UINT views = record->info.NumberOfViews;
    const size_t size = RTM_SIZE_OF_DEST_INFO(views <= VIEW_COUNT ? views : 0);

    *pointer += size;
    return os_peek(record, *pointer - size, size) && record->info.NumberOfViews == views;
}

void debug_show_dest_info(struct debug_text *line, const struct debug_argument *argument)
{
    uintptr_t at = argument->value;
    union dest_record record;
    const RTM_DEST_INFO *info = &record.info;
    const __typeof__(info->ViewInfo[0]) *views = info->ViewInfo;

    if (!debug_peek_dest(&record, &at) || info->NumberOfViews > VIEW_COUNT) {
        debug_show_pointer(line, argument);
        return;
    }
    debug_add(line, "{%s", debug_handle(argument->call->table, (uintptr_t)info->DestHandle).chars);
    for (uint32_t i = 0; i < info->NumberOfViews; i++) {
        const struct route *best =
            debug_resolve(argument->call->table, KIND_ROUTE, (uintptr_t)views[i].Route);

        debug_add(line, "; %s routes %u",
                  debug_views(view_bit((uint32_t)views[i].ViewId % RTM_MAX_VIEWS)).chars,
                  views[i].NumRoutes);
        if (best) {
            debug_add(line, ", best ");
            debug_add_route(line, best);
        }
        if (views[i].HoldRoute)
            debug_add(line, ", one held");
    }
    debug_add(line, "}");
}

void debug_show_dest_infos(struct debug_text *line, const struct debug_argument *array)
{
    const uint32_t count = debug_item_count(array);
    uintptr_t at = array->value;
    union dest_record record;
    uint32_t shown = 0;

    debug_add(line, "[");
    for (; shown < count && shown < DESTS_SHOWN && debug_peek_dest(&record, &at); shown++)
        debug_add(line, "%s%s", shown > 0 ? " " : "",
                  debug_net_address(&record.info.DestAddress).chars);
    debug_add(line, shown < count ? " ...]" : "]");
}

bool debug_peek_route(struct route_record *record, uintptr_t pointer)
{
    const size_t hops_offset = offsetof(struct route_record, hops);

    *record = (struct route_record){0};
    if (!os_peek(record, pointer, offsetof(struct route_record, hop_count) + sizeof(uint16_t)))
        return false;
    return record->hop_count == 0 || record->hop_count > ROUTE_MAX_HOPS ||
           os_peek(record->hops, pointer + hops_offset, record->hop_count * sizeof(object_handle));
}

static struct debug_word route_flags(uint32_t flags)
{
#define FLAG(name)                    \
    {                                 \
        RTM_ROUTE_FLAGS_##name, #name \
    }
    static const struct debug_name names[] = {
        FLAG(MARTIAN),        FLAG(BLACKHOLE),   FLAG(DISCARD),       FLAG(INACTIVE),
        FLAG(LOCAL),          FLAG(REMOTE),      FLAG(MYSELF),        FLAG(LOOPBACK),
        FLAG(MCAST),          FLAG(LOCAL_MCAST), FLAG(LIMITED_BC),    FLAG(ZEROS_NETBC),
        FLAG(ZEROS_SUBNETBC), FLAG(ONES_NETBC),  FLAG(ONES_SUBNETBC), {0, NULL},
    };
#undef FLAG

    return debug_flags(flags, names);
}

void debug_show_route_info(struct debug_text *line, const struct debug_argument *argument)
{
    const struct table *table = argument->call->table;
    struct route_record record;

    if (!debug_peek_route(&record, argument->value)) {
        debug_show_pointer(line, argument);
        return;
    }
    debug_add(line, "{metric %u preference %u views %s flags %s neighbour %s hops %u",
              record.metric, record.preference, debug_views(record.views).chars,
              route_flags(record.flags).chars, debug_handle(table, record.neighbour).chars,
              record.hop_count);
    for (uint32_t i = 0; i < record.hop_count && record.hop_count <= ROUTE_MAX_HOPS; i++)
        debug_add(line, " %s", debug_handle(table, record.hops[i]).chars);
    debug_add(line, "}");
}

bool debug_check_hop_count(struct debug_call *call, const char *name,
                           const struct route_record *record)
{
    if (record->hop_count > ROUTE_MAX_HOPS)
        debug_finding(call, STATUS_BAD_COUNT,
                      "%sNextHopsList.NumNextHops is %u, over the limit of %d next hops in a route",
                      name, record->hop_count, ROUTE_MAX_HOPS);
    return record->hop_count <= ROUTE_MAX_HOPS;
}

static struct debug_word hop_member(const char *name, uint32_t index)
{
    return debug_word("%sNextHopsList.NextHops[%u]", name, index);
}

static bool is_usable_hop(const struct debug_call *call, object_handle handle)
{
    const struct hop *hop = debug_resolve(call->table, KIND_HOP, handle);

    return hop && hop->live && hop->owner == call->caller->slot.id;
}

static void check_used_hop(struct debug_call *call, const char *name, object_handle handle)
{
    const struct hop *hop = debug_check_handle(call, name, KIND_HOP, handle);

    if (hop && debug_check_owner(call, name, handle, hop->owner, STATUS_FOREIGN_HOP))
        debug_finding(call, STATUS_OK, "%s %s is a next hop that was deleted", name,
                      debug_handle(call->table, handle).chars);
}

void debug_check_route(struct debug_call *call, const char *name, const struct route_record *record)
{
    bool neighbour_is_a_hop = false;

    for (uint32_t i = 0; debug_check_hop_count(call, name, record) && i < record->hop_count; i++) {
        neighbour_is_a_hop |= record->hops[i] == record->neighbour;
        if (!is_usable_hop(call, record->hops[i]))
            check_used_hop(call, hop_member(name, i).chars, record->hops[i]);
    }
    if (record->neighbour && !neighbour_is_a_hop && !is_usable_hop(call, record->neighbour))
        check_used_hop(call, debug_word("%sNeighbour", name).chars, record->neighbour);
    if (!views_are_known(record->views))
        debug_finding(call, STATUS_BAD_VALUE, "%sBelongsToViews %s has a view that does not exist",
                      name, debug_views(record->views).chars);
    else if (record->views == 0)
        debug_finding(call, STATUS_OK,
                      "%sBelongsToViews is 0: the route is in no view, so no search of the unicast "
                      "or multicast view will find it",
                      name);
}

static void check_route_info(const struct debug_argument *argument)
{
    struct route_record record;

    if (debug_peek_route(&record, argument->value))
        debug_check_route(argument->call, "RouteInfo->", &record);
}

/* Only what MatchingFlags, the argument before, has compared. */
static void check_criteria(const struct debug_argument *argument)
{
    const RTM_MATCH_FLAGS tests = (RTM_MATCH_FLAGS)argument[-1].value;
    const struct debug_word name = debug_word("%s->", argument->name);
    struct debug_call *call = argument->call;
    struct route_record record;

    if (!argument->value &&
        (tests & (RTM_MATCH_OWNER | RTM_MATCH_NEIGHBOUR | RTM_MATCH_PREF | RTM_MATCH_NEXTHOP)))
        debug_finding(call, STATUS_NULL_POINTER, "%s is NULL, though MatchingFlags compare with it",
                      argument->name);
    if (!debug_peek_route(&record, argument->value))
        return;
    if ((tests & RTM_MATCH_OWNER) && record.owner)
        debug_check_handle(call, debug_word("%sRouteOwner", name.chars).chars, KIND_ENTITY,
                           record.owner);
    if ((tests & RTM_MATCH_NEIGHBOUR) && record.neighbour)
        debug_check_handle(call, debug_word("%sNeighbour", name.chars).chars, KIND_HOP,
                           record.neighbour);
    if ((tests & RTM_MATCH_NEXTHOP) && debug_check_hop_count(call, name.chars, &record)) {
        for (uint32_t i = 0; i < record.hop_count; i++)
            debug_check_handle(call, hop_member(name.chars, i).chars, KIND_HOP, record.hops[i]);
    }
}

static void show_criteria(struct debug_text *line, const struct debug_argument *argument)
{
    if (argument[-1].value & ~(uintptr_t)RTM_MATCH_INTERFACE)
        debug_show_route_info(line, argument);
    else
        debug_show_pointer(line, argument);
}

void debug_show_hop_info(struct debug_text *line, const struct debug_argument *argument)
{
    static const struct debug_name flags[] = {
        {RTM_NEXTHOP_FLAGS_REMOTE, "REMOTE"}, {RTM_NEXTHOP_FLAGS_DOWN, "DOWN"}, {0, NULL}};
    RTM_NEXTHOP_INFO info;

    if (os_peek(&info, argument->value, sizeof info))
        debug_add(line, "{%s if %u flags %s}", debug_net_address(&info.NextHopAddress).chars,
                  (uint32_t)info.InterfaceIndex, debug_flags(info.Flags, flags).chars);
    else
        debug_show_pointer(line, argument);
}

#define OUTPUT(shown)                                                        \
    {                                                                        \
        .show = debug_show_pointer, .show_output = (shown), .required = true \
    }

const struct debug_type arg_entity_info = {.show = show_entity_info, .required = true};
const struct debug_type arg_entity_info_out = OUTPUT(show_entity_info);
const struct debug_type arg_dest_info_out = OUTPUT(debug_show_dest_info);
const struct debug_type arg_dest_infos_out = OUTPUT(debug_show_dest_infos);
const struct debug_type arg_hop_info = {.show = debug_show_hop_info};
const struct debug_type arg_hop_info_out = OUTPUT(debug_show_hop_info);
const struct debug_type arg_route_info = {
    .show = debug_show_route_info, .examine = check_route_info, .required = true};
const struct debug_type arg_route_info_out = {.show = debug_show_pointer,
                                              .show_output = debug_show_route_info};
const struct debug_type arg_criteria = {.show = show_criteria, .examine = check_criteria};
const struct debug_type arg_criteria_in_out = {.show = show_criteria,
                                               .show_output = debug_show_route_info,
                                               .examine = check_criteria,
                                               .required = true};
