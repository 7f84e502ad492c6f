/* Reading routes back from the table: one, a range, or the matches for an address. */
#include <string.h>

#include "table.h"

static bool read_paths(RTM_ENTITY_HANDLE observer, union route_info *buffer, struct route *route,
                       struct problem *problem)
{
    if (buffer->info.Flags & (RTM_ROUTE_FLAGS_BLACKHOLE | RTM_ROUTE_FLAGS_DISCARD)) {
        route->discard = buffer->info.Flags & RTM_ROUTE_FLAGS_BLACKHOLE ? DISCARD_BLACKHOLE
                                                                        : DISCARD_UNREACHABLE;
        return true;
    }
    for (size_t i = 0; i < buffer->info.NextHopsList.NumNextHops; i++) {
        RTM_NEXTHOP_INFO hop;

        if (!succeeded(RtmGetNextHopInfo(observer, hops_of(buffer)[i], &hop), "RtmGetNextHopInfo",
                       problem))
            return false;
        route_add_path(route, (struct nexthop){.interface_index = hop.InterfaceIndex,
                                               .gateway = from_net_address(&hop.NextHopAddress)});
        RtmReleaseNextHopInfo(observer, &hop);
    }
    return true;
}

static uint32_t attributes_in_use(const struct route *route)
{
    return (route->metric != 0 ? ATTRIBUTE_METRIC : 0U) |
           (route->preference != 0 ? ATTRIBUTE_PREFERENCE : 0U) |
           (strcmp(route->protocol.text, DEFAULT_PROTOCOL) != 0 ? ATTRIBUTE_PROTOCOL : 0U);
}

bool table_read_route(const struct table *table, enum family family, RTM_ROUTE_HANDLE handle,
                      struct table_entry *entry, struct problem *problem)
{
    RTM_ENTITY_HANDLE observer = table->observer[family];
    union route_info buffer;
    RTM_ROUTE_INFO *info = &buffer.info;
    RTM_NET_ADDRESS address;

    if (!succeeded(RtmGetRouteInfo(observer, handle, info, &address), "RtmGetRouteInfo", problem))
        return false;
    *entry = (struct table_entry){.route = {.prefix = from_net_address(&address),
                                            .metric = info->PrefInfo.Metric,
                                            .preference = info->PrefInfo.Preference},
                                  .handle = handle,
                                  .is_held = info->State != RTM_ROUTE_STATE_CREATED};

    const bool complete = table_read_owner(table, info->RouteOwner, entry, problem) &&
                          read_paths(observer, &buffer, &entry->route, problem);
    entry->route.given |= attributes_in_use(&entry->route) | given_zeros(info);
    RtmReleaseRouteInfo(observer, info);
    return complete;
}

DWORD table_find_destination(const struct table *table, const struct prefix *prefix,
                             RTM_VIEW_SET views, RTM_DEST_INFO *destination)
{
    RTM_NET_ADDRESS address = to_net_address(prefix);

    return RtmGetExactMatchDestination(table->observer[prefix->family], &address, RTM_BEST_PROTOCOL,
                                       views, destination);
}

/* Visits what the enumeration yields, and then deletes it. */
static bool walk(const struct table *table, enum family family, RTM_ENUM_HANDLE cursor,
                 enum route_kind wanted, struct route_visitor *visitor, struct problem *problem)
{
    RTM_ENTITY_HANDLE observer = table->observer[family];
    DWORD status = NO_ERROR;
    bool going = true;

    while (going && status == NO_ERROR) {
        RTM_ROUTE_HANDLE batch[MAX_BATCH];
        UINT count = table->batch_size;

        status = RtmGetEnumRoutes(observer, cursor, &count, batch);
        if (status != ERROR_NO_MORE_ITEMS && !succeeded(status, "RtmGetEnumRoutes", problem)) {
            going = false;
            break;
        }
        for (UINT i = 0; going && i < count; i++) {
            struct table_entry entry;

            going = table_read_route(table, family, batch[i], &entry, problem) &&
                    (entry.is_held != (wanted == ROUTES_HELD) ||
                     visitor->visit(visitor, &entry, problem));
        }
        RtmReleaseRoutes(observer, count, batch);
    }
    RtmDeleteEnumHandle(observer, cursor);
    return going;
}

bool table_walk_range(const struct table *table, const struct prefix *range, enum route_kind kind,
                      struct route_visitor *visitor, struct problem *problem)
{
    RTM_ENTITY_HANDLE observer = table->observer[range->family];
    RTM_NET_ADDRESS address = to_net_address(range);
    /* Held routes are in no view. */
    const RTM_VIEW_SET views = kind == ROUTES_HELD ? RTM_VIEW_MASK_ANY : RTM_VIEW_MASK_UCAST;
    RTM_ENUM_HANDLE cursor = NULL;

    return succeeded(RtmCreateRouteEnum(observer, NULL, views, RTM_ENUM_RANGE, &address,
                                        RTM_MATCH_NONE, NULL, 0, &cursor),
                     "RtmCreateRouteEnum", problem) &&
           walk(table, range->family, cursor, kind, visitor, problem);
}

bool table_walk_prefix(const struct table *table, const struct prefix *prefix,
                       struct route_visitor *visitor, struct problem *problem)
{
    RTM_ENTITY_HANDLE observer = table->observer[prefix->family];
    RTM_ENUM_HANDLE cursor = NULL;
    RTM_DEST_INFO destination;

    DWORD status = table_find_destination(table, prefix, RTM_VIEW_MASK_UCAST, &destination);
    if (status != NO_ERROR)
        return status == ERROR_NOT_FOUND ||
               succeeded(status, "RtmGetExactMatchDestination", problem);

    status = RtmCreateRouteEnum(observer, destination.DestHandle, RTM_VIEW_MASK_UCAST,
                                RTM_ENUM_ALL_ROUTES, NULL, RTM_MATCH_NONE, NULL, 0, &cursor);
    const bool walked = succeeded(status, "RtmCreateRouteEnum", problem) &&
                        walk(table, prefix->family, cursor, ROUTES_LIVE, visitor, problem);
    RtmReleaseDestInfo(observer, &destination);
    return walked;
}

bool table_walk_matches(const struct table *table, const struct prefix *target, size_t most,
                        struct route_visitor *visitor, struct problem *problem)
{
    RTM_ENTITY_HANDLE observer = table->observer[target->family];
    RTM_NET_ADDRESS address = to_net_address(target);
    RTM_DEST_INFO next;
    bool going = true;

    const char *call = "RtmGetMostSpecificDestination";
    DWORD status = RtmGetMostSpecificDestination(observer, &address, RTM_BEST_PROTOCOL,
                                                 RTM_VIEW_MASK_UCAST, &next);
    for (size_t visited = 1; status == NO_ERROR; visited++) {
        RTM_DEST_INFO match = next;
        struct table_entry best;

        going = table_read_route(table, target->family, match.ViewInfo[0].Route, &best, problem) &&
                visitor->visit(visitor, &best, problem);
        call = "RtmGetLessSpecificDestination";
        status = going && visited < most
                     ? RtmGetLessSpecificDestination(observer, match.DestHandle, RTM_BEST_PROTOCOL,
                                                     RTM_VIEW_MASK_UCAST, &next)
                     : ERROR_NOT_FOUND;
        RtmReleaseDestInfo(observer, &match);
    }
    return going && (status == ERROR_NOT_FOUND || succeeded(status, call, problem));
}
