#include "rtm/v2/infos.h"

#include "core/access/registration.h"
#include "core/events/hold_down.h"
#include "core/table/references.h"
#include "rtm/v2/addresses.h"

/* One of a record's ViewInfo entries, whose type has no name and whose array claims only one. */
typedef __typeof__(((RTM_DEST_INFO *)0)->ViewInfo[0]) view_info;

HANDLE hand_out_entity(struct entity *entity)
{
    refs_add(&entity->refs);
    return to_handle(slot_handle(&entity->slot));
}

HANDLE hand_out_dest(struct dest *dest)
{
    refs_add(&dest->refs);
    return to_handle(slot_handle(&dest->slot));
}

HANDLE hand_out_route(struct route *route)
{
    refs_add(&route->refs);
    return to_handle(route_handle(route));
}

HANDLE hand_out_hop(struct hop *hop)
{
    refs_add(&hop->refs);
    return to_handle(slot_handle(&hop->slot));
}

struct route_selector selector_for(const struct entity *caller, ULONG protocol)
{
    if (protocol == RTM_THIS_PROTOCOL)
        return (struct route_selector){.entity = caller->slot.id};
    return (struct route_selector){.protocol = protocol};
}

void write_entity_info(const struct table *table, const struct entity *entity,
                       RTM_ENTITY_INFO *info)
{
    const struct entity_record identity = entity_identity(table, entity);

    info->RtmInstanceId = identity.instance;
    info->AddressFamily = identity.family;
    info->EntityId.EntityId = identity.id;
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

void write_route_info(const struct route *route, RTM_ROUTE_INFO *info)
{
    struct route_value value;

    route_write_record(route, as_route_record(info));
    route_load(route, &value);
    refs_add(&route_dest(route)->refs);
    refs_add(&entity_at(route->owner)->refs);
    if (value.neighbour)
        refs_add(&hop_at(value.neighbour)->refs);
    for (uint32_t i = 0; i < value.hop_count; i++)
        refs_add(&hop_at(value.hops[i])->refs);
}

void write_hop_info(const struct hop *hop, RTM_NEXTHOP_INFO *info)
{
    hop_write_record(hop, as_hop_record(info));
    refs_add(&entity_at(hop->owner)->refs);
    if (hop->value.remote_dest)
        refs_add(&dest_at(hop->value.remote_dest)->refs);
}

static enum status release(struct table *table, enum object_kind kind, HANDLE handle)
{
    return handle ? reference_release(table, kind, from_handle(handle)) : STATUS_OK;
}

static void release_member(struct call *call, enum object_kind kind, HANDLE handle)
{
    call_fail(call, release(call->table, kind, handle));
}

static const RTM_DEST_INFO *next_dest_info(const RTM_DEST_INFO *info)
{
    const view_info *views = info->ViewInfo;

    return (const RTM_DEST_INFO *)(const void *)&views[info->NumberOfViews];
}

static enum status first_failure(enum status earlier, enum status later)
{
    return earlier == STATUS_OK ? later : earlier;
}

NOINLINE FLATTEN static enum status release_dest_members(struct table *table,
                                                         const RTM_DEST_INFO *info)
{
    const view_info *views = info->ViewInfo;
    enum status status = STATUS_OK;

    for (UINT i = 0; i < info->NumberOfViews; i++) {
        status = first_failure(status, release(table, KIND_ROUTE, views[i].Route));
        status = first_failure(status, release(table, KIND_ENTITY, views[i].Owner));
        status = first_failure(status, release(table, KIND_ROUTE, views[i].HoldRoute));
    }
    return first_failure(status, release(table, KIND_DEST, info->DestHandle));
}

static bool release_usual_dest_info(const struct table *table, const RTM_DEST_INFO *info)
{
    const view_info *view = info->ViewInfo;

    return info->NumberOfViews == 1 && !view->HoldRoute &&
           references_release_usual(table, from_handle(info->DestHandle), from_handle(view->Route),
                                    from_handle(view->Owner));
}

void release_dest_infos(struct call *call, UINT count, const RTM_DEST_INFO *infos)
{
    const RTM_DEST_INFO *info = infos;

    call_require_array(call, infos, count);
    /* A record that we cannot have written would lead outside the caller's buffer. */
    for (UINT i = 0; i < count && call_ok(call); i++) {
        if (info->NumberOfViews > VIEW_COUNT)
            call_fail(call, STATUS_BAD_COUNT);
        else
            info = next_dest_info(info);
    }
    if (!call_ok(call))
        return;
    for (info = infos; count > 0; count--, info = next_dest_info(info)) {
        if (unlikely(!release_usual_dest_info(call->table, info)))
            call_fail(call, release_dest_members(call->table, info));
    }
}

void release_route_info(struct call *call, RTM_ROUTE_INFO *info)
{
    const struct route_record *record = as_route_record(info);

    call_require(call, info);
    if (call_ok(call))
        call_check(call, record->hop_count <= ROUTE_MAX_HOPS, STATUS_BAD_COUNT);
    if (!call_ok(call))
        return;
    release_member(call, KIND_DEST, info->DestHandle);
    release_member(call, KIND_ENTITY, info->RouteOwner);
    release_member(call, KIND_HOP, info->Neighbour);
    for (uint32_t i = 0; i < record->hop_count; i++)
        release_member(call, KIND_HOP, to_handle(record->hops[i]));
}

void release_hop_info(struct call *call, const RTM_NEXTHOP_INFO *info)
{
    call_require(call, info);
    if (!call_ok(call))
        return;
    release_member(call, KIND_ENTITY, info->NextHopOwner);
    release_member(call, KIND_DEST, info->RemoteNextHop);
}
