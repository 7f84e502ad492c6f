#include "rtm/call/dest_info.h"

#include "core/events/hold_down.h"

void write_dest_address(const struct table *table, const struct dest *dest,
                        RTM_NET_ADDRESS *address)
{
    address->AddressFamily = table->name.family;
    address->NumBits = dest->length;
    dest_copy_address(table, dest, address->AddrBits);
}

/* All but the views. Gives the end of the record. */
static RTM_DEST_INFO *write_head(const struct table *table, struct dest *dest, view_set views,
                                 uint32_t view_count, RTM_DEST_INFO *info)
{
    const uint64_t changed = OS_FILETIME_OF_1970 + dest_changed_time(dest);
    view_info *view_infos = info->ViewInfo;

    info->DestHandle = hand_out_dest(dest);
    write_dest_address(table, dest, &info->DestAddress);
    info->LastChanged = (FILETIME){(DWORD)changed, (DWORD)(changed >> 32)};
    info->BelongsToViews = views;
    info->NumberOfViews = view_count;
    return (RTM_DEST_INFO *)(void *)&view_infos[view_count];
}

static void write_view_info(uint32_t view, struct view_summary summary, struct route *held,
                            view_info *info)
{
    struct route *best = summary.best;

    *info = (view_info){.ViewId = (RTM_VIEW_ID)view, .NumRoutes = summary.route_count};
    if (likely(best)) {
        info->Route = hand_out_route(best);
        info->Owner = hand_out_entity(entity_at(best->owner));
        info->DestFlags = best->flags;
    }
    if (held)
        info->HoldRoute = hand_out_route(held);
}

NOINLINE FLATTEN static RTM_DEST_INFO *write_any_dest_info(const struct table *table,
                                                           struct dest *dest,
                                                           struct route_selector selector,
                                                           view_set filter, RTM_DEST_INFO *info)
{
    const struct dest_summary summary = dest_summarize(dest, selector);
    view_info *views = info->ViewInfo;
    uint32_t count = 0;

    for (uint32_t view = 0; view < VIEW_COUNT; view++) {
        if (filter & view_bit(view))
            write_view_info(view, summary.view[view], hold_down_route(dest, view), &views[count++]);
    }
    return write_head(table, dest, summary.views, count, info);
}

RTM_DEST_INFO *write_plain_dest_info(const struct table *table, struct dest *dest, view_set filter,
                                     RTM_DEST_INFO *info)
{
    struct route *route = &dest->inner_route;
    const view_set in_views = route->views;
    const uint32_t count = (filter & view_bit(0)) + (filter & view_bit(1)) / 2;
    HANDLE handle = to_handle(slot_handle(&dest->slot) | ID_TWIN);
    RTM_DEST_INFO *end = write_head(table, dest, in_views, count, info);
    view_info *next = info->ViewInfo;

#pragma GCC unroll 2
    for (uint32_t view = 0; view < VIEW_COUNT; view++) {
        if (likely(filter & in_views & view_bit(view))) {
            refs_add(&route->refs);
            *next++ = (view_info){
                (RTM_VIEW_ID)view, 1,   handle, hand_out_entity(entity_at(route->owner)),
                route->flags,      NULL};
        } else if (filter & view_bit(view)) {
            *next++ = (view_info){.ViewId = (RTM_VIEW_ID)view};
        }
    }
    return end;
}

RTM_DEST_INFO *write_dest_info(const struct table *table, struct dest *dest,
                               struct route_selector selector, view_set filter, RTM_DEST_INFO *info)
{
    if (likely(dest_is_plain(dest) && selects_everyone(selector)))
        return write_plain_dest_info(table, dest, filter, info);
    return write_any_dest_info(table, dest, selector, filter, info);
}
