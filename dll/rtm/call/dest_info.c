#include "rtm/call/dest_info.h"

#include "core/events/hold_down.h"

void write_dest_address(const struct table *table, const struct dest *dest,
                        RTM_NET_ADDRESS *address)
{
    address->AddressFamily = table->name.family;
    address->NumBits = dest->length;
    dest_copy_address(table, dest, address->AddrBits);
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

/* These two give the number of views that they wrote. */
NOINLINE static uint32_t write_views(const struct dest *dest, struct route_selector selector,
                                     view_set filter, RTM_DEST_INFO *info)
{
    const struct dest_summary summary = dest_summarize(dest, selector);
    view_info *views = info->ViewInfo;
    uint32_t count = 0;

    info->BelongsToViews = summary.views;
    for (uint32_t view = 0; view < VIEW_COUNT; view++) {
        if (filter & view_bit(view))
            write_view_info(view, summary.view[view], hold_down_route(dest, view), &views[count++]);
    }
    return count;
}

static uint32_t write_views_of_only_route(struct route *route, view_set filter, RTM_DEST_INFO *info)
{
    const view_set in_views = route->views;
    view_info *views = info->ViewInfo;
    uint32_t count = 0;

    info->BelongsToViews = in_views;
#pragma GCC unroll 2
    for (uint32_t view = 0; view < VIEW_COUNT; view++) {
        const bool is_in = in_views & view_bit(view);

        if (filter & view_bit(view))
            write_view_info(view, (struct view_summary){is_in ? route : NULL, is_in}, NULL,
                            &views[count++]);
    }
    return count;
}

RTM_DEST_INFO *write_dest_info(const struct table *table, struct dest *dest,
                               struct route_selector selector, view_set filter, RTM_DEST_INFO *info)
{
    const uint64_t changed = OS_FILETIME_OF_1970 + dest_changed_time(dest);
    const uint32_t count = likely(dest_is_plain(dest) && selects_everyone(selector))
                               ? write_views_of_only_route(&dest->inner_route, filter, info)
                               : write_views(dest, selector, filter, info);
    view_info *views = info->ViewInfo;

    info->DestHandle = hand_out_dest(dest);
    write_dest_address(table, dest, &info->DestAddress);
    info->LastChanged = (FILETIME){(DWORD)changed, (DWORD)(changed >> 32)};
    info->NumberOfViews = count;
    return (RTM_DEST_INFO *)(void *)&views[count];
}
