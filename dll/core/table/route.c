#include "core/table/route.h"

#include "core/table/dest.h"
#include "core/table/hop.h"

struct more_hops {
    struct slot slot;
    uint16_t count;
    object_id hops[ROUTE_MAX_HOPS - 1];
};

static const struct further_route *as_further(const struct route *route)
{
    return CONST_CONTAINER_OF(route, struct further_route, route);
}

static const struct slot *slot_of(const struct route *route)
{
    if (route->inside_dest)
        return &CONST_CONTAINER_OF(route, struct dest, inner_route)->slot;
    return &as_further(route)->slot;
}

struct route *route_at(object_id id)
{
    if (id & ID_TWIN)
        return &dest_at(id)->inner_route;
    return &((struct further_route *)object_at(id))->route;
}

struct route *route_resolve(const struct table *table, object_handle handle)
{
    if (handle & ID_TWIN) {
        struct dest *dest = table_resolve(table, KIND_DEST, handle - ID_TWIN);

        return dest && dest->inner_route.inside_dest ? &dest->inner_route : NULL;
    }

    struct further_route *further = table_resolve(table, KIND_ROUTE, handle);

    return further ? &further->route : NULL;
}

object_id route_id(const struct route *route)
{
    return slot_of(route)->id | (route->inside_dest ? ID_TWIN : 0);
}

object_handle route_handle(const struct route *route)
{
    return slot_handle(slot_of(route)) | (route->inside_dest ? ID_TWIN : 0);
}

struct dest *route_dest(const struct route *route)
{
    if (route->inside_dest)
        return (struct dest *)((uintptr_t)route - offsetof(struct dest, inner_route));
    return dest_at(as_further(route)->dest);
}

struct route *route_create(struct table *table, struct dest *dest, bool dest_is_new,
                           struct entity *owner)
{
    struct route *route = &dest->inner_route;

    ASSERT_LOCKED(table);
    if (dest_is_new) {
        route->inside_dest = true;
    } else {
        struct further_route *further = slab_alloc(&table->slabs[KIND_ROUTE], sizeof *further);

        if (!further)
            return NULL;
        further->dest = dest->slot.id;
        route = &further->route;
    }
    route->owner = owner->slot.id;
    owner->pins++;
    dest->pins++;
    return route;
}

struct route_extra *route_extra(const struct route *route)
{
    return route->extra ? object_at(route->extra) : NULL;
}

struct exposed_route *route_exposed(const struct route *route)
{
    const struct route_extra *extra = route_extra(route);

    return extra && extra->exposed ? object_at(extra->exposed) : NULL;
}

struct route_extra *route_make_extra(struct table *table, struct route *route)
{
    return slab_part(&table->slabs[KIND_ROUTE_EXTRA], &route->extra, sizeof(struct route_extra));
}

struct exposed_route *route_make_exposed(struct table *table, struct route *route)
{
    struct exposed_route *exposed = route_exposed(route);

    ASSERT_LOCKED(table);
    if (exposed)
        return exposed;

    struct route_extra *extra = route_make_extra(table, route);

    if (!extra)
        return NULL;
    exposed = slab_part(&table->slabs[KIND_EXPOSED_ROUTE], &extra->exposed, sizeof *exposed);
    route_refresh_exposed(route);
    return exposed;
}

object_id route_neighbour(const struct route *route)
{
    if (route->neighbour_is_first_hop)
        return route->first_hop;
    return route->extra ? route_extra(route)->neighbour : 0;
}

void route_load(const struct route *route, struct route_value *value)
{
    const struct route_extra *extra = route_extra(route);

    value->preference = route->preference;
    value->metric = route->metric;
    value->views = route->views;
    value->flags = route->flags;
    value->flags1 = route->flags1;
    value->client_data = extra ? extra->client_data : 0;
    value->neighbour = route_neighbour(route);
    value->hops[0] = route->first_hop;
    value->hop_count = route->first_hop != 0;
    if (extra && extra->more_hops) {
        const struct more_hops *more = object_at(extra->more_hops);

        for (uint32_t i = 0; i < more->count; i++)
            value->hops[value->hop_count++] = more->hops[i];
    }
}

static bool neighbour_is_first_hop(const struct route_value *value)
{
    return value->hop_count > 0 && value->neighbour == value->hops[0];
}

bool route_reserve(struct table *table, struct route *route, const struct route_value *value)
{
    const bool needs_more_hops = !value || value->hop_count > 1;

    ASSERT_LOCKED(table);
    if (!needs_more_hops && !value->client_data &&
        (!value->neighbour || neighbour_is_first_hop(value)))
        return true;

    struct route_extra *extra = route_make_extra(table, route);

    return extra && (!needs_more_hops || slab_part(&table->slabs[KIND_MORE_HOPS], &extra->more_hops,
                                                   sizeof(struct more_hops)));
}

/* A neighbour that is the first hop shares that one's pin. */
static void pin_hops(const struct route_value *value)
{
    if (value->neighbour && !neighbour_is_first_hop(value))
        hop_at(value->neighbour)->pins++;
    for (uint32_t i = 0; i < value->hop_count; i++)
        hop_at(value->hops[i])->pins++;
}

static void unpin_hops(struct table *table, const struct route *route)
{
    const struct route_extra *extra = route_extra(route);

    if (route->first_hop)
        hop_unpin(table, hop_at(route->first_hop));
    if (!extra)
        return;
    if (extra->neighbour && !route->neighbour_is_first_hop)
        hop_unpin(table, hop_at(extra->neighbour));
    if (extra->more_hops) {
        const struct more_hops *more = object_at(extra->more_hops);

        for (uint32_t i = 0; i < more->count; i++)
            hop_unpin(table, hop_at(more->hops[i]));
    }
}

void route_store(struct table *table, struct route *route, const struct route_value *value)
{
    struct route_extra *extra = route_extra(route);

    ASSERT_LOCKED(table);
    pin_hops(value);
    unpin_hops(table, route);
    route->preference = value->preference;
    route->metric = value->metric;
    route->views = value->views & VIEWS_REAL;
    route->flags = value->flags;
    route->flags1 = value->flags1;
    route->first_hop = value->hop_count > 0 ? value->hops[0] : 0;
    route->neighbour_is_first_hop = neighbour_is_first_hop(value);
    if (!extra)
        return;
    extra->client_data = value->client_data;
    extra->neighbour = value->neighbour;
    if (extra->more_hops) {
        struct more_hops *more = object_at(extra->more_hops);

        more->count = 0;
        for (uint32_t i = 1; i < value->hop_count; i++)
            more->hops[more->count++] = value->hops[i];
    }
    route_refresh_exposed(route);
}

NOINLINE void route_write_record(const struct route *route, struct route_record *record)
{
    struct route_value value;

    route_load(route, &value);
    record->dest = slot_handle(&route_dest(route)->slot);
    record->owner = id_handle(route->owner);
    record->neighbour = id_handle(value.neighbour);
    record->state = route->state == ROUTE_LIVE ? ROUTE_RECORD_CREATED : ROUTE_RECORD_DELETED;
    record->flags1 = value.flags1;
    record->flags = value.flags;
    record->metric = value.metric;
    record->preference = value.preference;
    record->views = value.views;
    record->client_data = value.client_data;
    record->hop_count = (uint16_t)value.hop_count;
    for (uint32_t i = 0; i < value.hop_count; i++)
        record->hops[i] = id_handle(value.hops[i]);
}

void route_refresh_exposed(const struct route *route)
{
    struct exposed_route *exposed = route_exposed(route);

    if (exposed)
        route_write_record(route, &exposed->record);
}

NOINLINE FLATTEN static void destroy(struct table *table, struct route *route)
{
    struct route_extra *extra = route_extra(route);
    struct dest *dest = route_dest(route);

    unpin_hops(table, route);
    if (extra) {
        assert(!link_is_listed(&extra->expiry.link));
        slab_free_part(&table->slabs[KIND_MORE_HOPS], &extra->more_hops);
        slab_free_part(&table->slabs[KIND_EXPOSED_ROUTE], &extra->exposed);
        slab_free_part(&table->slabs[KIND_LIST_MEMBER], &extra->list_member);
        slab_free(&table->slabs[KIND_ROUTE_EXTRA], &extra->slot);
    }
    entity_unpin(table, entity_at(route->owner));
    if (route->inside_dest)
        *route = (struct route){0};
    else
        slab_free(&table->slabs[KIND_ROUTE], object_at(route_id(route)));
    dest_unpin(table, dest);
}

void route_collect(struct table *table, struct route *route)
{
    ASSERT_LOCKED(table);
    if (route->state != ROUTE_DELETED || route->refs > 0)
        return;

    const struct exposed_route *exposed = route_exposed(route);

    if (!exposed || exposed->pins == 0)
        destroy(table, route);
}
