#include "core/access/cursor.h"

#include "core/events/hold_down.h"

struct backlog_entry {
    object_handle route;
    enum route_state state;
};

static struct cursor *create(struct table *table, struct entity *owner, enum cursor_kind kind)
{
    struct cursor *cursor = slab_alloc(&table->slabs[KIND_CURSOR], sizeof *cursor);

    if (cursor) {
        cursor->kind = kind;
        cursor->owner = owner->slot.id;
        list_append(&owner->cursors, &cursor->in_owner);
    }
    return cursor;
}

struct cursor *cursor_on_dests(struct table *table, struct entity *owner,
                               const struct dest_cursor *dests)
{
    struct cursor *cursor = create(table, owner, CURSOR_DESTS);

    ASSERT_LOCKED(table);
    if (cursor)
        cursor->dests = *dests;
    return cursor;
}

struct cursor *cursor_on_routes(struct table *table, struct entity *owner,
                                const struct route_cursor *routes)
{
    struct cursor *cursor = create(table, owner, CURSOR_ROUTES);

    ASSERT_LOCKED(table);
    if (cursor) {
        cursor->routes = *routes;
        if (routes->only_dest)
            dest_at(routes->only_dest)->pins++;
    }
    return cursor;
}

struct cursor *cursor_on_hops(struct table *table, struct entity *owner,
                              const struct hop_cursor *hops)
{
    struct cursor *cursor = create(table, owner, CURSOR_HOPS);

    ASSERT_LOCKED(table);
    if (cursor)
        cursor->hops = *hops;
    return cursor;
}

struct cursor *cursor_on_list(struct table *table, struct entity *owner, struct route_list *list)
{
    struct cursor *cursor = create(table, owner, CURSOR_LIST);

    ASSERT_LOCKED(table);
    if (cursor)
        route_list_place_bookmark(list, &cursor->bookmark);
    return cursor;
}

void cursor_delete(struct table *table, struct cursor *cursor)
{
    ASSERT_LOCKED(table);
    if (cursor->kind == CURSOR_ROUTES) {
        os_free(cursor->routes.backlog.entries);
        if (cursor->routes.only_dest)
            dest_unpin(table, dest_at(cursor->routes.only_dest));
    } else if (cursor->kind == CURSOR_LIST) {
        list_remove(&cursor->bookmark.link);
    }
    list_remove(&cursor->in_owner);
    slab_free(&table->slabs[KIND_CURSOR], &cursor->slot);
}

void cursors_delete_all(struct table *table, struct entity *owner)
{
    ASSERT_LOCKED(table);
    while (!list_is_empty(&owner->cursors))
        cursor_delete(table, CONTAINER_OF(owner->cursors.next, struct cursor, in_owner));
}

static bool has_room(const struct batch *batch)
{
    return batch->count < batch->capacity;
}

static bool wins_a_view(const struct dest *dest, view_set filter, object_id entity)
{
    const view_set views = views_spelt_out(filter);

    for (uint32_t view = 0; view < VIEW_COUNT; view++) {
        const struct route *best = dest_best_route(dest, views & view_bit(view));

        if (best && best->owner == entity)
            return true;
    }
    return false;
}

static bool is_listed(const struct dest_cursor *cursor, const struct dest *dest)
{
    if (cursor->only_winner)
        return wins_a_view(dest, cursor->views, cursor->only_winner);
    return dest_best_route(dest, cursor->views) ||
           (cursor->views == VIEWS_ANY && hold_down_holds(dest, VIEWS_ANY));
}

static void fetch_dests(const struct table *table, struct dest_cursor *cursor, struct batch *batch)
{
    struct dest_walk walk;

    dest_walk_start_for(&walk, table, &cursor->span,
                        cursor->only_winner ? entity_at(cursor->only_winner) : NULL,
                        batch->capacity);
    for (struct dest *dest; has_room(batch) && (dest = dest_walk_next(&walk)) != NULL;) {
        if (is_listed(cursor, dest))
            batch->dests[batch->count++] = dest;
    }
    batch->paused = walk.paused;
    if (batch->count > 0 && !walk.paused)
        span_move_past(&cursor->span, table, batch->dests[batch->count - 1]);
}

/* Live routes from best to worst, then held ones if the views are "any"; NULL for the first. */
static struct route *next_listed_route(const struct route_filter *filter, const struct dest *dest,
                                       const struct route *after)
{
    const bool after_held = after && after->state == ROUTE_HELD;
    struct route *live = after_held ? NULL : filter_next_route(filter, dest, after);

    if (live || filter->views != VIEWS_ANY)
        return live;

    bool passed = !after_held;

    for (uint32_t view = 0; view < VIEW_COUNT; view++) {
        struct route *held = hold_down_route(dest, view);

        if (held && held == after)
            passed = true;
        else if (held && passed && filter_accepts(filter, held))
            return held;
    }
    return NULL;
}

static bool save_backlog(struct route_cursor *cursor, const struct dest *dest,
                         const struct route *first)
{
    struct route_backlog backlog = {0};

    for (const struct route *at = first; at; at = next_listed_route(&cursor->filter, dest, at))
        backlog.count++;
    backlog.entries = os_alloc(backlog.count * sizeof *backlog.entries);
    if (!backlog.entries)
        return false;

    struct backlog_entry *entry = backlog.entries;

    for (const struct route *at = first; at; at = next_listed_route(&cursor->filter, dest, at))
        *entry++ = (struct backlog_entry){route_handle(at), (enum route_state)at->state};
    os_free(cursor->backlog.entries);
    cursor->backlog = backlog;
    return true;
}

static void fetch_backlog(const struct table *table, struct route_backlog *backlog,
                          struct batch *batch)
{
    while (backlog->next < backlog->count && has_room(batch)) {
        const struct backlog_entry *entry = &backlog->entries[backlog->next++];
        struct route *route = route_resolve(table, entry->route);

        if (route && route->state == entry->state)
            batch->routes[batch->count++] = route;
    }
}

/* False, with the batch as it was, if memory ran out. */
static bool reach_dest(struct route_cursor *cursor, const struct dest *dest, struct batch *batch)
{
    const uint32_t count_before = batch->count;
    struct route *route = next_listed_route(&cursor->filter, dest, NULL);

    for (; route && has_room(batch); route = next_listed_route(&cursor->filter, dest, route))
        batch->routes[batch->count++] = route;
    if (!route || save_backlog(cursor, dest, route))
        return true;
    batch->count = count_before;
    return false;
}

/* The entity whose routes alone can pass, or NULL. One that is leaving no longer lists its held
 * ones. */
static const struct entity *owner_in(const struct table *table, const struct route_filter *filter)
{
    const struct entity *owner = filter->only_owner
                                     ? entity_at(filter->only_owner)
                                     : table_resolve(table, KIND_ENTITY, filter->owner);

    return owner && owner->state != ENTITY_GONE ? owner : NULL;
}

/* False if memory ran out before the batch was full. */
static bool fetch_routes(const struct table *table, struct route_cursor *cursor,
                         struct batch *batch)
{
    fetch_backlog(table, &cursor->backlog, batch);
    if (cursor->only_dest) {
        if (!cursor->reached_only_dest)
            cursor->reached_only_dest = reach_dest(cursor, dest_at(cursor->only_dest), batch);
        return cursor->reached_only_dest;
    }

    struct dest_walk walk;

    dest_walk_start_for(&walk, table, &cursor->span, owner_in(table, &cursor->filter),
                        batch->capacity);
    for (const struct dest *dest; has_room(batch) && (dest = dest_walk_next(&walk)) != NULL;) {
        const uint32_t count_before = batch->count;

        if (!reach_dest(cursor, dest, batch))
            return false;
        if (batch->count > count_before)
            span_move_past(&cursor->span, table, dest);
    }
    batch->paused = walk.paused;
    return true;
}

static void fetch_hops(const struct entity *owner, struct hop_cursor *cursor, struct batch *batch)
{
    struct hop *hop = hop_next(owner, &cursor->from, !cursor->past_from);

    for (; hop && has_room(batch); hop = hop_next(owner, &hop->key, false)) {
        if (!trie_prefix_covers(&cursor->within, hop->key.address.bytes))
            break;
        if (cursor->only_family && hop->key.address.family != cursor->only_family)
            continue;
        batch->hops[batch->count++] = hop;
        cursor->from = hop->key;
        cursor->past_from = true;
    }
}

static void fetch_list(struct list_entry *bookmark, struct batch *batch)
{
    for (struct route *route; has_room(batch) && (route = route_list_advance(bookmark)) != NULL;)
        batch->routes[batch->count++] = route;
}

enum status cursor_fetch(const struct table *table, struct cursor *cursor, struct batch *batch)
{
    ASSERT_LOCKED(table);
    batch->count = 0;
    batch->paused = false;
    if (cursor->ended)
        return STATUS_END;
    switch (cursor->kind) {
    case CURSOR_DESTS:
        fetch_dests(table, &cursor->dests, batch);
        break;
    case CURSOR_ROUTES:
        if (!fetch_routes(table, &cursor->routes, batch) && batch->count == 0)
            return STATUS_OUT_OF_MEMORY;
        break;
    case CURSOR_HOPS:
        fetch_hops(entity_at(cursor->owner), &cursor->hops, batch);
        break;
    case CURSOR_LIST:
        fetch_list(&cursor->bookmark, batch);
        return STATUS_OK;
    }
    cursor->ended = batch->count == 0 && !batch->paused && !batch->continues;
    return cursor->ended ? STATUS_END : STATUS_OK;
}
