/*
 * Arguments whose references a call gives back. One handle may be in them several times, so the
 * release is rehearsed: counts are lowered up to the first fault, and then raised again.
 */
#include "core/table/references.h"
#include "rtm/debug/types.h"

#define NO_INDEX UINT32_MAX

struct rehearsal {
    const struct debug_argument *argument;
    bool undoing;
    bool stopped;
    uint64_t dropped;
    uint32_t item; /* the place in the argument, if that is an array */
};

/* Where a handle lies in a structure: array[index].member, of which any part may be missing. */
struct place {
    const char *array;
    uint32_t index;
    const char *member;
};

static struct debug_word name_of(const struct rehearsal *rehearsal, struct place place)
{
    struct debug_text name = {0};
    const char *joint = rehearsal->item == NO_INDEX ? "->" : ".";

    debug_add(&name, "%s", rehearsal->argument->name);
    if (rehearsal->item != NO_INDEX)
        debug_add(&name, "[%u]", rehearsal->item);
    if (place.array)
        debug_add(&name, "%s%s[%u]", joint, place.array, place.index);
    if (place.member)
        debug_add(&name, "%s%s", place.array ? "." : joint, place.member);
    return debug_word("%s", name.chars);
}

static void release(struct rehearsal *rehearsal, enum object_kind kind, object_handle handle,
                    struct place place)
{
    struct debug_call *call = rehearsal->argument->call;

    if (rehearsal->stopped || (!handle && kind != KIND_COUNTED))
        return;

    uint32_t *refs =
        debug_resolve(call->table, kind, handle) ? references_to(call->table, handle) : NULL;

    if (rehearsal->undoing) {
        if (refs)
            refs_add(refs);
        rehearsal->stopped = --rehearsal->dropped == 0;
    } else if (refs && refs_drop(refs)) {
        rehearsal->dropped++;
    } else {
        const struct debug_word name = name_of(rehearsal, place);

        rehearsal->stopped = true;
        if (debug_check_handle(call, name.chars, kind, handle))
            debug_finding(call, STATUS_SURPLUS_RELEASE,
                          "%s %s was already released: no reference to it is outstanding",
                          name.chars, debug_handle(call->table, handle).chars);
    }
}

static void release_member(struct rehearsal *rehearsal, enum object_kind kind, HANDLE handle,
                           const char *member)
{
    release(rehearsal, kind, (object_handle)handle, (struct place){.member = member});
}

static void release_handles(struct rehearsal *rehearsal)
{
    const struct debug_argument *array = rehearsal->argument;
    const uint32_t count = debug_item_count(array);
    object_handle handle;

    for (uint32_t i = 0; i < count && !rehearsal->stopped; i++) {
        if (!os_peek(&handle, array->value + (uintptr_t)i * sizeof handle, sizeof handle))
            return;
        rehearsal->item = i;
        release(rehearsal, array->type->detail, handle, (struct place){0});
    }
    if (count > 0 && !rehearsal->stopped && rehearsal->dropped == 0)
        debug_finding(array->call, STATUS_BAD_HANDLE, "%s holds nothing but NULL", array->name);
}

static void release_dest_record(struct rehearsal *rehearsal, const RTM_DEST_INFO *info)
{
    const __typeof__(info->ViewInfo[0]) *views = info->ViewInfo;

    for (uint32_t i = 0; i < info->NumberOfViews; i++) {
        release(rehearsal, KIND_ROUTE, (object_handle)views[i].Route,
                (struct place){"ViewInfo", i, "Route"});
        release(rehearsal, KIND_ENTITY, (object_handle)views[i].Owner,
                (struct place){"ViewInfo", i, "Owner"});
        release(rehearsal, KIND_ROUTE, (object_handle)views[i].HoldRoute,
                (struct place){"ViewInfo", i, "HoldRoute"});
    }
    release_member(rehearsal, KIND_DEST, info->DestHandle, "DestHandle");
}

/* It reads on past a bad handle, since a bad count anywhere is reported first. */
static void release_dest_infos(struct rehearsal *rehearsal)
{
    const struct debug_argument *argument = rehearsal->argument;
    const bool is_array = argument->type == &arg_released_dest_infos;
    const uint32_t count = is_array ? debug_item_count(argument) : 1;
    uintptr_t at = argument->value;
    union dest_record record;

    for (uint32_t i = 0; i < count && debug_peek_dest(&record, &at); i++) {
        rehearsal->item = is_array ? i : NO_INDEX;
        if (record.info.NumberOfViews > VIEW_COUNT) {
            debug_finding(argument->call, STATUS_BAD_COUNT,
                          "%s is %u, but there are %d views: no call wrote this record",
                          name_of(rehearsal, (struct place){.member = "NumberOfViews"}).chars,
                          record.info.NumberOfViews, VIEW_COUNT);
            return;
        }
        release_dest_record(rehearsal, &record.info);
    }
}

static void release_route_info(struct rehearsal *rehearsal)
{
    const struct debug_argument *argument = rehearsal->argument;
    struct route_record record;

    if (!debug_peek_route(&record, argument->value) ||
        !debug_check_hop_count(argument->call, debug_word("%s->", argument->name).chars, &record))
        return;
    release_member(rehearsal, KIND_DEST, (HANDLE)record.dest, "DestHandle");
    release_member(rehearsal, KIND_ENTITY, (HANDLE)record.owner, "RouteOwner");
    release_member(rehearsal, KIND_HOP, (HANDLE)record.neighbour, "Neighbour");
    for (uint32_t i = 0; i < record.hop_count; i++)
        release(rehearsal, KIND_HOP, record.hops[i],
                (struct place){"NextHopsList.NextHops", i, NULL});
}

static void release_hop_info(struct rehearsal *rehearsal)
{
    RTM_NEXTHOP_INFO info;

    if (!os_peek(&info, rehearsal->argument->value, sizeof info))
        return;
    release_member(rehearsal, KIND_ENTITY, info.NextHopOwner, "NextHopOwner");
    release_member(rehearsal, KIND_DEST, info.RemoteNextHop, "RemoteNextHop");
}

static void rehearse(const struct debug_argument *argument, void (*walk)(struct rehearsal *))
{
    struct rehearsal rehearsal = {.argument = argument, .item = NO_INDEX};

    walk(&rehearsal);
    rehearsal.undoing = true;
    rehearsal.stopped = false;
    if (rehearsal.dropped > 0)
        walk(&rehearsal);
}

static void check_handles(const struct debug_argument *argument)
{
    if (debug_check_array(argument))
        rehearse(argument, release_handles);
}

static void check_dest_infos(const struct debug_argument *argument)
{
    if (argument->type->required || debug_check_array(argument))
        rehearse(argument, release_dest_infos);
}

static void check_route_info(const struct debug_argument *argument)
{
    rehearse(argument, release_route_info);
}

static void check_hop_info(const struct debug_argument *argument)
{
    rehearse(argument, release_hop_info);
}

#define RELEASED(kind)                                                         \
    {                                                                          \
        .show = debug_show_handles, .examine = check_handles, .detail = (kind) \
    }

const struct debug_type arg_released_entities = RELEASED(KIND_ENTITY);
const struct debug_type arg_released_routes = RELEASED(KIND_ROUTE);
const struct debug_type arg_released_hops = RELEASED(KIND_HOP);
const struct debug_type arg_released_handles = RELEASED(KIND_COUNTED);

const struct debug_type arg_released_dest_info = {
    .show = debug_show_dest_info, .examine = check_dest_infos, .required = true};
const struct debug_type arg_released_dest_infos = {.show = debug_show_dest_infos,
                                                   .examine = check_dest_infos};
const struct debug_type arg_released_route_info = {
    .show = debug_show_route_info, .examine = check_route_info, .required = true};
const struct debug_type arg_released_hop_info = {
    .show = debug_show_hop_info, .examine = check_hop_info, .required = true};
