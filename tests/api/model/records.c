#include "api/model/records.h"

#include <string.h>

#include "api/model/clock.h"

enum {
    LAST_CHANGED_LAG_MS = 1000,
};

RTM_NEXTHOP_HANDLE *hops_in(RTM_ROUTE_INFO *info)
{
    return (RTM_NEXTHOP_HANDLE *)((uint8_t *)info +
                                  offsetof(RTM_ROUTE_INFO, NextHopsList.NextHops));
}

void write_values(RTM_ROUTE_INFO *info, const struct values *values)
{
    info->Neighbour = handle_of(values->neighbour);
    info->Flags1 = values->flags1;
    info->Flags = values->flags;
    info->PrefInfo = (RTM_PREF_INFO){values->metric, values->preference};
    info->BelongsToViews = values->views;
    info->EntitySpecificInfo = values->specific;
    info->NextHopsList.NumNextHops = (USHORT)values->hop_count;
    for (uint32_t i = 0; i < values->hop_count; i++)
        hops_in(info)[i] = handle_of(values->hops[i]);
}

const char *values_text(const struct values *values)
{
    const char *hops = "";

    for (uint32_t i = 0; i < values->hop_count; i++)
        hops = text("%s %s", hops, name_of(values->hops[i]));
    return text("{neighbour %s, pref %u, metric %u, views %#x, flags %#x/%#x, info %p, hops%s}",
                name_of(values->neighbour), values->preference, values->metric, values->views,
                values->flags, values->flags1, values->specific, *hops ? hops : " none");
}

static const char *handle_text(HANDLE handle)
{
    for (enum kind kind = 0; kind < KINDS; kind++) {
        if (object_with(kind, handle))
            return name_of(object_with(kind, handle));
    }
    return handle ? text("unknown %p", handle) : "NULL";
}

const char *criteria_text(const struct criteria *criteria)
{
    const char *hops = "";

    if (criteria->flags == RTM_MATCH_NONE)
        return "no criteria";
    for (uint32_t i = 0; i < criteria->hop_count; i++)
        hops = text("%s %s", hops, handle_text(criteria->hops[i]));
    return text("match %#x {%s, neighbour %s, pref %u, metric %u, interface %u, hops%s}",
                criteria->flags, handle_text(criteria->owner), handle_text(criteria->neighbour),
                criteria->preference, criteria->metric, criteria->interface,
                *hops ? hops : " none");
}

static uint32_t view_count(RTM_VIEW_SET views)
{
    return (uint32_t)__builtin_popcount(views & BOTH_VIEWS);
}

RTM_DEST_INFO *record_at(union dest_batch *batch, RTM_VIEW_SET views, uint32_t index)
{
    return (RTM_DEST_INFO *)(batch->bytes + index * RTM_SIZE_OF_DEST_INFO(view_count(views)));
}

void check_handle(HANDLE actual, HANDLE expected, const char *what, const char *where)
{
    if (actual != expected)
        fail("%s: %s is %s, and in the model %s", where, what, handle_text(actual),
             handle_text(expected));
}

void check_address(const RTM_NET_ADDRESS *actual, const RTM_NET_ADDRESS *expected)
{
    if (address_order(actual, expected) != 0)
        fail("an address is %s, and in the model %s", address_text(actual), address_text(expected));
}

void check_entity_info(const RTM_ENTITY_INFO *info, const struct entity *entity)
{
    SAME(info->RtmInstanceId, entity->info.RtmInstanceId);
    SAME(info->AddressFamily, entity->info.AddressFamily);
    SAME(info->EntityId.EntityId, entity->info.EntityId.EntityId);
}

void check_hop_info(const RTM_NEXTHOP_INFO *info, const struct hop *hop)
{
    check_address(&info->NextHopAddress, &hop->address);
    IS(info->NextHopOwner, hop->is.owner);
    SAME(info->InterfaceIndex, hop->interface);
    SAME(info->State, hop->is.live ? RTM_NEXTHOP_STATE_CREATED : RTM_NEXTHOP_STATE_DELETED);
    SAME(info->Flags, hop->flags);
    SAME((uintptr_t)info->EntitySpecificInfo, (uintptr_t)hop->specific);
    IS(info->RemoteNextHop, hop->remote);
}

void check_route_info(const RTM_ROUTE_INFO *info, const struct route *route)
{
    const struct values *values = &route->values;
    const RTM_NEXTHOP_HANDLE *hops = info->NextHopsList.NextHops;

    IS(info->DestHandle, route->dest);
    IS(info->RouteOwner, route->is.owner);
    IS(info->Neighbour, values->neighbour);
    SAME(info->State, route->is.live ? RTM_ROUTE_STATE_CREATED : RTM_ROUTE_STATE_DELETED);
    SAME(info->Flags1, values->flags1);
    SAME(info->Flags, values->flags);
    SAME(info->PrefInfo.Preference, values->preference);
    SAME(info->PrefInfo.Metric, values->metric);
    SAME(info->BelongsToViews, values->views);
    SAME((uintptr_t)info->EntitySpecificInfo, (uintptr_t)values->specific);
    SAME(info->NextHopsList.NumNextHops, values->hop_count);
    for (uint32_t i = 0; i < values->hop_count; i++)
        IS(hops[i], values->hops[i]);
}

static bool is_selected(const struct route *route, const struct question *question)
{
    if (question->protocol == RTM_THIS_PROTOCOL)
        return route->is.owner == question->caller;
    return question->protocol == RTM_BEST_PROTOCOL ||
           question->protocol == route->is.owner->info.EntityId.EntityProtocolId;
}

/* Takes the view's bytes, since ViewInfo is declared with one element. */
static void check_view(const uint8_t *bytes, const struct dest *dest, uint32_t view,
                       const struct question *question)
{
    const struct route *best = NULL;
    uint32_t count = 0;
    RTM_DEST_INFO info;

    for (uint32_t i = 0; i < dest->route_count; i++) {
        const struct route *route = dest->routes[i];

        if (is_in_views(route, 1U << view) && is_selected(route, question) && count++ == 0)
            best = route;
    }
    memcpy(info.ViewInfo, bytes, sizeof info.ViewInfo);
    SAME(info.ViewInfo->ViewId, view);
    SAME(info.ViewInfo->NumRoutes, count);
    IS(info.ViewInfo->Route, best);
    IS(info.ViewInfo->Owner, best ? best->is.owner : NULL);
    SAME(info.ViewInfo->DestFlags, best ? best->values.flags : 0);
    IS(info.ViewInfo->HoldRoute, dest->held[view]);
}

void check_dest_info(const RTM_DEST_INFO *info, const struct dest *dest,
                     const struct question *question, bool last)
{
    const uint8_t *next = (const uint8_t *)info + RTM_BASIC_DEST_INFO_SIZE;
    const uint64_t last_changed =
        (uint64_t)info->LastChanged.dwHighDateTime << 32 | info->LastChanged.dwLowDateTime;
    RTM_VIEW_SET views = 0;

    IS(info->DestHandle, dest);
    check_address(&info->DestAddress, &dest->prefix);
    HOLDS(last_changed >= clock_filetime(dest->changed_at - LAST_CHANGED_LAG_MS));
    HOLDS(last_changed <= clock_filetime(dest->touched_at));
    for (uint32_t i = 0; i < dest->route_count; i++)
        views |= dest->routes[i]->values.views;
    SAME(info->BelongsToViews, views);
    SAME(info->NumberOfViews, view_count(question->views));
    for (uint32_t view = 0; view < VIEWS; view++) {
        if (question->views & 1U << view) {
            check_view(next, dest, view, question);
            next += RTM_DEST_VIEW_INFO_SIZE;
        }
    }
    if (last)
        SAME(*next, UNWRITTEN);
}
