#include "rtm/v2/infos.h"

struct route_selector selector_for(RTM_ENTITY_HANDLE caller, ULONG protocol)
{
    if (protocol == RTM_THIS_PROTOCOL)
        return (struct route_selector){.entity = (object_id)from_handle(caller)};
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

void call_check_hop_count(struct call *call, const char *name, uint32_t count)
{
    CALL_CHECK(call, count <= ROUTE_MAX_HOPS, STATUS_BAD_VALUE,
               "%sNextHopsList.NumNextHops is %u, over the limit of %d next hops in a route", name,
               count, ROUTE_MAX_HOPS);
}

const char *hop_member(const char *name, uint32_t place)
{
    return place == PLACE_NEIGHBOUR ? debug_phrase("%sNeighbour", name)
                                    : debug_phrase("%sNextHopsList.NextHops[%u]", name, place);
}

/* Notes the place in *foreign if this is the first hop that is not the caller's. */
static object_id read_hop(struct call *call, const char *name, uint32_t place, object_handle handle,
                          uint32_t *foreign)
{
    const struct hop *hop = table_resolve(call->table, KIND_HOP, handle);

    CALL_CHECK(call, hop, STATUS_BAD_HANDLE, "%s %s", hop_member(name, place),
               FAULT(call, KIND_HOP, handle));
    if (hop && unlikely(hop->owner != call->caller->slot.id) && *foreign == PLACE_NONE)
        *foreign = place;
    return hop ? hop->slot.id : 0;
}

uint32_t read_route_handles(struct call *call, const char *name, const struct route_record *record,
                            struct route_value *value)
{
    uint32_t foreign = PLACE_NONE;

    value->hop_count = record->hop_count;
    value->hops[0] = value->neighbour = 0;
    for (uint32_t i = 0;
         i < value->hop_count && value->hop_count <= ROUTE_MAX_HOPS && call_ok(call); i++)
        value->hops[i] = read_hop(call, name, i, record->hops[i], &foreign);
    if (value->hops[0] && record->neighbour == record->hops[0])
        value->neighbour = value->hops[0];
    else if (record->neighbour)
        value->neighbour = read_hop(call, name, PLACE_NEIGHBOUR, record->neighbour, &foreign);
    return foreign;
}

DEBUG_COLD static const char *foreign_hop(const struct table *table, const struct entity *caller,
                                          object_id hop)
{
    return debug_foreign_handle(table, id_handle(hop), hop_at(hop)->owner, caller);
}

void read_route_values(struct call *call, const char *name, const struct route_record *record,
                       uint32_t foreign, struct route_value *value)
{
    call_check_hop_count(call, name, value->hop_count);
    CALL_CHECK(call, foreign == PLACE_NONE, STATUS_BAD_VALUE, "%s %s", hop_member(name, foreign),
               foreign_hop(call->table, call->caller,
                           foreign == PLACE_NEIGHBOUR ? value->neighbour : value->hops[foreign]));
    CALL_CHECK(call, views_are_known(record->views), STATUS_BAD_VALUE,
               "%sBelongsToViews %s has a view that does not exist", name,
               debug_views_phrase(record->views));
    value->preference = record->preference;
    value->metric = record->metric;
    value->views = record->views & VIEWS_REAL;
    value->flags = record->flags;
    value->flags1 = record->flags1;
    value->client_data = record->client_data;
}

void read_hop_value(struct call *call, const char *name, const struct hop_record *record,
                    struct hop_value *value)
{
    *value = (struct hop_value){.client_data = record->client_data, .flags = record->flags};
    if (!(value->flags & HOP_FLAG_REMOTE) || !record->remote_dest)
        return;

    const struct dest *dest = table_resolve(call->table, KIND_DEST, record->remote_dest);

    CALL_CHECK(call, dest, STATUS_BAD_HANDLE, "%sRemoteNextHop %s", name,
               FAULT(call, KIND_DEST, record->remote_dest));
    value->remote_dest = dest ? dest->slot.id : 0;
}

void read_criteria(struct call *call, const char *name, const struct route_record *criteria,
                   struct route_filter *filter)
{
    uint32_t foreign = PLACE_NONE; /* anyone's hops may be sought */

    if (!call_ok(call))
        return;
    if (filter->tests & MATCH_OWNER) {
        filter->owner = criteria->owner ? criteria->owner : slot_handle(&call->caller->slot);
        CALL_CHECK(call, table_resolve(call->table, KIND_ENTITY, filter->owner), STATUS_BAD_HANDLE,
                   "%sRouteOwner %s", name, FAULT(call, KIND_ENTITY, filter->owner));
    }
    filter->neighbour = filter->tests & MATCH_NEIGHBOUR ? criteria->neighbour : 0;
    if (filter->neighbour)
        read_hop(call, name, PLACE_NEIGHBOUR, filter->neighbour, &foreign);
    if (filter->tests & MATCH_COST) {
        filter->preference = criteria->preference;
        filter->metric = criteria->metric;
    }
    filter->hop_count = filter->tests & MATCH_HOPS ? criteria->hop_count : 0;
    call_check_hop_count(call, name, filter->hop_count);
    for (uint32_t i = 0; i < filter->hop_count && call_ok(call); i++) {
        filter->hops[i] = criteria->hops[i];
        read_hop(call, name, i, filter->hops[i], &foreign);
    }
}
