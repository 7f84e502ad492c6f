/* What enumerations deliver: each time, the least item beyond the last one that is wanted. */
#include <string.h>

#include "api/model/steps.h"

static int position_order(const struct position *a, const struct position *b)
{
    const int order = address_order(&a->address, &b->address);

    return order != 0 ? order : (a->interface > b->interface) - (a->interface < b->interface);
}

static bool lies_ahead(const struct cursor *cursor, const struct position *position)
{
    if (cursor->begun && position_order(position, &cursor->position) <= 0)
        return false;
    if (cursor->flags & RTM_ENUM_RANGE)
        return contains(&cursor->start, &position->address);
    return !(cursor->flags & RTM_ENUM_NEXT) ||
           address_order(&position->address, &cursor->start) >= 0;
}

static bool wants_route(const struct cursor *cursor, const struct route *route)
{
    return is_in_views(route, cursor->views) && meets(route, &cursor->criteria) &&
           (!(cursor->flags & RTM_ENUM_OWN_ROUTES) || route->is.owner == cursor->is.owner);
}

/* Gives their number, and writes them if there is a place. */
static uint32_t wanted_routes(const struct cursor *cursor, const struct dest *dest,
                              struct fixed_route *routes)
{
    uint32_t count = 0;

    for (uint32_t i = 0; i < dest->route_count + VIEWS; i++) {
        const bool live = i < dest->route_count;
        const struct route *route = live ? dest->routes[i] : dest->held[i - dest->route_count];

        if (!route || !wants_route(cursor, route) ||
            (!live && cursor->views != RTM_VIEW_MASK_ANY) ||
            (i > dest->route_count && route == dest->held[0]))
            continue;
        if (routes)
            routes[count] = (struct fixed_route){route->is.handle, live};
        count++;
    }
    return count;
}

static bool wants_dest(const struct cursor *cursor, const struct dest *dest)
{
    if (cursor->only_dest && dest != cursor->only_dest)
        return false;
    if (!(cursor->flags & RTM_ENUM_OWN_DESTS))
        return wanted_routes(cursor, dest, NULL) > 0;
    for (uint32_t view = 0; view < VIEWS; view++) {
        const struct route *best = best_route(dest, view);

        if (best && best->is.owner == cursor->is.owner &&
            (cursor->views == RTM_VIEW_MASK_ANY || (cursor->views & 1U << view)))
            return true;
    }
    return false;
}

static struct object *next_in_address_order(struct cursor *cursor, enum kind kind)
{
    struct object *next = NULL;
    struct position least = {0};

    for (uint32_t i = 0; i < model.counts[kind]; i++) {
        struct object *object = model.objects[kind][i];
        const struct position position =
            kind == HOP ? (struct position){hop_at(i)->address, hop_at(i)->interface}
                        : (struct position){dest_at(i)->prefix, 0};

        if ((next && position_order(&position, &least) > 0) || !lies_ahead(cursor, &position))
            continue;
        if (kind == HOP ? object->live && object->owner == cursor->is.owner
                        : wants_dest(cursor, dest_at(i))) {
            next = object;
            least = position;
        }
    }
    if (next) {
        cursor->begun = true;
        cursor->position = least;
    }
    return next;
}

static struct object *next_route(struct cursor *cursor)
{
    while (cursor->fixed_next < cursor->fixed_count) {
        const struct fixed_route *fixed = &cursor->fixed[cursor->fixed_next++];
        struct object *route = object_with(ROUTE, fixed->handle);

        if (route && (fixed->was_live ? route->live : is_held((struct route *)route)))
            return route;
    }

    const struct dest *dest = (struct dest *)next_in_address_order(cursor, DEST);

    if (!dest)
        return NULL;
    cursor->fixed_count = wanted_routes(cursor, dest, cursor->fixed);
    cursor->fixed_next = 0;
    return next_route(cursor);
}

static struct object *next_on_list(struct cursor *cursor)
{
    struct route *next = NULL;

    for (uint32_t i = 0; i < model.counts[ROUTE]; i++) {
        struct route *route = route_at(i);

        if (handle_of(route->list) == cursor->list && route->listed_since > cursor->list_position &&
            (!next || route->listed_since < next->listed_since))
            next = route;
    }
    if (next)
        cursor->list_position = next->listed_since;
    return (struct object *)next;
}

static struct object *next_item(struct cursor *cursor)
{
    if (cursor->type == OVER_LIST)
        return next_on_list(cursor);
    if (cursor->type == OVER_ROUTES)
        return next_route(cursor);
    return next_in_address_order(cursor, cursor->type == OVER_HOPS ? HOP : DEST);
}

/* What one fetch must give. */
struct delivery {
    DWORD result;
    UINT count;
    struct object *items[MAX_BATCH];
};

static struct delivery predict(struct cursor *cursor, const struct entity *caller, UINT capacity)
{
    struct delivery due = {0};

    if (caller != cursor->is.owner)
        return (struct delivery){.result = ERROR_INVALID_HANDLE};
    if (!is_capacity(capacity))
        return (struct delivery){.result = ERROR_INVALID_PARAMETER};
    while (!cursor->ended && due.count < capacity && (due.items[due.count] = next_item(cursor)))
        due.count++;
    if (due.count == 0 && cursor->type != OVER_LIST) {
        cursor->ended = true;
        due.result = ERROR_NO_MORE_ITEMS;
    }
    return due;
}

static void fetch_dests(const struct cursor *cursor, const struct entity *caller, UINT count,
                        const struct delivery *due)
{
    const struct question question = {caller, cursor->protocol, cursor->views};
    union dest_batch batch;

    memset(&batch, UNWRITTEN, sizeof batch);
    GIVES(due->result, RtmGetEnumDests(caller->is.handle, cursor->is.handle, &count, &batch.first));
    SAME(count, due->count);
    for (uint32_t i = 0; i < count; i++)
        check_dest_info(record_at(&batch, cursor->views, i), (struct dest *)due->items[i],
                        &question, i + 1 == count);
    SUCCEEDS(RtmReleaseDests(caller->is.handle, count, &batch.first));
}

static void fetch_handles(const struct cursor *cursor, const struct entity *caller, UINT count,
                          const struct delivery *due)
{
    HANDLE handles[MAX_BATCH + 1] = {0};
    HANDLE entity = caller->is.handle;

    if (cursor->type == OVER_ROUTES)
        GIVES(due->result, RtmGetEnumRoutes(entity, cursor->is.handle, &count, handles));
    else if (cursor->type == OVER_HOPS)
        GIVES(due->result, RtmGetEnumNextHops(entity, cursor->is.handle, &count, handles));
    else
        GIVES(due->result, RtmGetListEnumRoutes(entity, cursor->is.handle, &count, handles));
    for (uint32_t i = 0; i < due->count; i++) {
        IS(handles[i], due->items[i]);
        receive(caller, due->items[i]);
    }
    IS(handles[due->count], NULL);
    SAME(count, due->count);
}

static UINT fetch(struct cursor *cursor, const struct entity *caller, UINT capacity)
{
    static const char *const calls[] = {"EnumDests", "EnumRoutes", "EnumNextHops",
                                        "ListEnumRoutes"};
    const struct delivery due = predict(cursor, caller, capacity);

    SAY("RtmGet%s(%s, %s, capacity %u): %u due", calls[cursor->type], caller->is.name,
        cursor->is.name, capacity, due.count);
    if (cursor->type == OVER_DESTS)
        fetch_dests(cursor, caller, capacity, &due);
    else
        fetch_handles(cursor, caller, capacity, &due);
    return due.count;
}

void step_fetch(void)
{
    struct cursor *cursor = (struct cursor *)any_live(CURSOR, NULL);
    const UINT capacity = any_capacity();

    if (cursor)
        fetch(cursor, caller_for(&cursor->is), capacity);
}

void step_fetch_all(void)
{
    struct cursor *cursor = (struct cursor *)any_live(CURSOR, NULL);
    const UINT capacity = 1 + below(MAX_BATCH);

    if (!cursor)
        return;
    for (UINT delivered = 1; delivered > 0;)
        delivered = fetch(cursor, cursor->is.owner, capacity);
    SAY("RtmDeleteEnumHandle(%s)", cursor->is.name);
    SUCCEEDS(RtmDeleteEnumHandle(cursor->is.owner->is.handle, cursor->is.handle));
    cursor_ended(cursor);
}
