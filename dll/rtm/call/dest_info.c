#include "rtm/call/dest_info.h"

#include "core/events/hold_down.h"

void write_dest_address(const struct table *table, const struct dest *dest,
                        RTM_NET_ADDRESS *address)
{
    address->AddressFamily = table->name.family;
    address->NumBits = dest->length;
    dest_copy_address(table, dest, address->AddrBits);
}

/* In these, `counted` is false for handles that are lent. */
static HANDLE hand_out(uint32_t *refs, object_handle handle, bool counted)
{
    if (counted)
        refs_add(refs);
    return to_handle(handle);
}

/* All but the views. Gives the end of the record. */
static RTM_DEST_INFO *write_head(const struct table *table, struct dest *dest, view_set views,
                                 uint32_t view_count, bool counted, RTM_DEST_INFO *info)
{
    const uint64_t changed = OS_FILETIME_OF_1970 + dest_changed_time(dest);
    view_info *view_infos = info->ViewInfo;

    info->DestHandle = hand_out(&dest->refs, slot_handle(&dest->slot), counted);
    write_dest_address(table, dest, &info->DestAddress);
    info->LastChanged = (FILETIME){(DWORD)changed, (DWORD)(changed >> 32)};
    info->BelongsToViews = views;
    info->NumberOfViews = view_count;
    return (RTM_DEST_INFO *)(void *)&view_infos[view_count];
}

static void write_best_route(struct route *route, object_handle handle, bool counted,
                             view_info *info)
{
    struct entity *owner = entity_at(route->owner);

    info->DestFlags = route->flags;
    info->Route = hand_out(&route->refs, handle, counted);
    info->Owner = hand_out(&owner->refs, slot_handle(&owner->slot), counted);
}

NOINLINE FLATTEN static RTM_DEST_INFO *write_any(const struct table *table, struct dest *dest,
                                                 struct route_selector selector, view_set filter,
                                                 bool counted, RTM_DEST_INFO *info)
{
    const struct dest_summary summary = dest_summarize(dest, selector);
    view_info *views = info->ViewInfo;
    uint32_t count = 0;

    for (uint32_t view = 0; view < VIEW_COUNT; view++) {
        if (!(filter & view_bit(view)))
            continue;

        struct route *best = summary.view[view].best;
        struct route *held = hold_down_route(dest, view);
        view_info *next = &views[count++];

        *next =
            (view_info){.ViewId = (RTM_VIEW_ID)view, .NumRoutes = summary.view[view].route_count};
        if (likely(best))
            write_best_route(best, route_handle(best), counted, next);
        if (held)
            next->HoldRoute = hand_out(&held->refs, route_handle(held), counted);
    }
    return write_head(table, dest, summary.views, count, counted, info);
}

/* For everyone's routes, at a destination that dest_is_plain. */
static RTM_DEST_INFO *write_plain(const struct table *table, struct dest *dest, view_set filter,
                                  bool counted, RTM_DEST_INFO *info)
{
    struct route *route = &dest->inner_route;
    const view_set in_views = route->views;
    const uint32_t count = views_count(filter);
    const object_handle handle = slot_handle(&dest->slot) | ID_TWIN;
    RTM_DEST_INFO *end = write_head(table, dest, in_views, count, counted, info);
    view_info *next = info->ViewInfo;

#pragma GCC unroll 2
    for (uint32_t view = 0; view < VIEW_COUNT; view++) {
        if (likely(filter & in_views & view_bit(view))) {
            *next = (view_info){.ViewId = (RTM_VIEW_ID)view, .NumRoutes = 1};
            write_best_route(route, handle, counted, next++);
        } else if (filter & view_bit(view)) {
            *next++ = (view_info){.ViewId = (RTM_VIEW_ID)view};
        }
    }
    return end;
}

static RTM_DEST_INFO *write_info(const struct table *table, struct dest *dest,
                                 struct route_selector selector, view_set filter, bool counted,
                                 RTM_DEST_INFO *info)
{
    if (likely(dest_is_plain(dest) && selects_everyone(selector)))
        return write_plain(table, dest, filter, counted, info);
    return write_any(table, dest, selector, filter, counted, info);
}

RTM_DEST_INFO *write_dest_info(const struct table *table, struct dest *dest,
                               struct route_selector selector, view_set filter, RTM_DEST_INFO *info)
{
    return write_info(table, dest, selector, filter, true, info);
}

void lend_dest_info(const struct table *table, struct lender *lender, struct dest *dest,
                    struct route_selector selector, view_set filter, RTM_DEST_INFO *info)
{
    const view_info *views = info->ViewInfo;
    const uint32_t count = views_count(filter);
    const object_handle handle = slot_handle(&dest->slot);

    write_info(table, dest, selector, filter, false, info);
    for (uint32_t i = 0; i < count; i++) {
        lender->views[i][0] = from_handle(views[i].Route);
        lender->views[i][1] = from_handle(views[i].Owner);
        lender->views[i][2] = from_handle(views[i].HoldRoute);
    }
    lender->view_count = count;
    lender_set_loan(lender, handle);
}

static bool has_loans_view(const view_info *view, const object_handle lent[LOAN_HANDLES_IN_A_VIEW])
{
    return lent[0] == from_handle(view->Route) && lent[1] == from_handle(view->Owner) &&
           lent[2] == from_handle(view->HoldRoute);
}

/* A loop would take so many more instructions that the next lookup could start only later. */
static bool has_loans_views(const RTM_DEST_INFO *info, const struct lender *lender)
{
    static_assert(VIEW_COUNT == 2, "each view is compared");
    const view_info *views = info->ViewInfo;
    const uint32_t count = lender->view_count;

    return info->NumberOfViews == count &&
           (count < 1 || has_loans_view(&views[0], lender->views[0])) &&
           (likely(count < 2) || has_loans_view(&views[1], lender->views[1]));
}

bool return_lent_dest_info(struct lender *lender, RTM_ENTITY_HANDLE registration,
                           const RTM_DEST_INFO *info)
{
    if (!lender_enter(lender, from_handle(registration), from_handle(info->DestHandle)))
        return false;

    const bool is_loan = likely(info->DestHandle && has_loans_views(info, lender));

    if (is_loan)
        lender_set_loan(lender, 0);
    lender_leave(lender);
    return is_loan;
}
