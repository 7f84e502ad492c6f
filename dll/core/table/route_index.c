#include "core/table/route_index.h"

enum {
    VIEW_SETS = VIEWS_REAL + 1,
};

struct rank {
    uint64_t cost;
    uint64_t arrival; /* from 1 */
};

struct source {
    uint32_t protocol;
    object_id owner;
    object_id neighbour;
};

struct entry {
    struct slot slot;
    uint8_t views;
    object_id route;
    struct source source;
    struct rank rank;
    struct tree_node in_views;
    struct tree_node in_sources;
    struct tree_node in_owners;
};

struct route_index {
    struct slot slot;
    object_id inner_entry; /* of the destination's inner route, which has no room for it */
    uint32_t size;
    uint32_t sizes[VIEW_SETS]; /* of the routes with just these views */
    uint64_t arrivals;
    struct tree by_views;  /* and then by rank */
    struct tree by_source; /* likewise */
    struct tree by_owner;  /* likewise */
};

static int32_t order_ranks(const struct entry *a, const struct entry *b)
{
    const int32_t order = order_numbers(a->rank.cost, b->rank.cost);

    return order ? order : order_numbers(a->rank.arrival, b->rank.arrival);
}

static int32_t order_by_views(const struct tree_node *a, const struct tree_node *b)
{
    const struct entry *x = CONST_CONTAINER_OF(a, struct entry, in_views);
    const struct entry *y = CONST_CONTAINER_OF(b, struct entry, in_views);

    return x->views != y->views ? order_numbers(x->views, y->views) : order_ranks(x, y);
}

static int32_t order_by_source(const struct tree_node *a, const struct tree_node *b)
{
    const struct entry *x = CONST_CONTAINER_OF(a, struct entry, in_sources);
    const struct entry *y = CONST_CONTAINER_OF(b, struct entry, in_sources);
    int32_t order = order_numbers(x->source.protocol, y->source.protocol);

    if (order == 0)
        order = order_numbers(x->source.owner, y->source.owner);
    if (order == 0)
        order = order_numbers(x->source.neighbour, y->source.neighbour);
    return order ? order : order_ranks(x, y);
}

static int32_t order_by_owner(const struct tree_node *a, const struct tree_node *b)
{
    const struct entry *x = CONST_CONTAINER_OF(a, struct entry, in_owners);
    const struct entry *y = CONST_CONTAINER_OF(b, struct entry, in_owners);
    const int32_t order = order_numbers(x->source.owner, y->source.owner);

    return order ? order : order_ranks(x, y);
}

static object_id *entry_id(struct route_index *index, struct route *route)
{
    if (route->inside_dest)
        return &index->inner_entry;
    return &CONTAINER_OF(route, struct further_route, route)->index_entry;
}

static struct entry *entry_of(struct route_index *index, struct route *route)
{
    return object_at(*entry_id(index, route));
}

static struct route *route_of(const struct entry *entry)
{
    return entry ? route_at(entry->route) : NULL;
}

/* Either may be NULL. */
static const struct entry *better_of(const struct entry *a, const struct entry *b)
{
    return !a || (b && order_ranks(b, a) < 0) ? b : a;
}

struct route_index *route_index_of(const struct dest *dest)
{
    const struct dest_extra *extra = dest_extra(dest);

    return extra && extra->route_index ? object_at(extra->route_index) : NULL;
}

NOINLINE void route_index_insert(struct route_index *index, struct route *route, bool keeps_age)
{
    struct entry *entry = entry_of(index, route);

    entry->route = route_id(route);
    entry->views = route->views;
    entry->source =
        (struct source){entity_at(route->owner)->protocol, route->owner, route_neighbour(route)};
    if (!keeps_age)
        entry->rank = (struct rank){route_cost(route), ++index->arrivals};
    tree_insert(&index->by_views, &entry->in_views);
    tree_insert(&index->by_source, &entry->in_sources);
    tree_insert(&index->by_owner, &entry->in_owners);
    index->sizes[entry->views]++;
    index->size++;
}

NOINLINE void route_index_remove(struct route_index *index, struct route *route)
{
    struct entry *entry = entry_of(index, route);

    tree_remove(&index->by_views, &entry->in_views);
    tree_remove(&index->by_source, &entry->in_sources);
    tree_remove(&index->by_owner, &entry->in_owners);
    index->sizes[entry->views]--;
    index->size--;
}

static bool make_entry(struct table *table, struct route_index *index, struct route *route)
{
    return slab_part(&table->slabs[KIND_INDEX_ENTRY], entry_id(index, route),
                     sizeof(struct entry)) != NULL;
}

static void drop(struct table *table, struct dest *dest)
{
    struct route_index *index = route_index_of(dest);

    for (struct route *route = NULL; index && (route = dest_next_route(dest, route)) != NULL;)
        slab_free_part(&table->slabs[KIND_INDEX_ENTRY], entry_id(index, route));
    if (index)
        slab_free_part(&table->slabs[KIND_ROUTE_INDEX], &dest_extra(dest)->route_index);
    dest_trim_extra(table, dest);
}

/* What it has made stays if it fails. */
static struct route_index *build(struct table *table, struct dest *dest)
{
    struct dest_extra *extra = dest_make_extra(table, dest);
    struct route_index *index =
        extra ? slab_part(&table->slabs[KIND_ROUTE_INDEX], &extra->route_index, sizeof *index)
              : NULL;

    if (!index)
        return NULL;
    index->by_views.order = order_by_views;
    index->by_source.order = order_by_source;
    index->by_owner.order = order_by_owner;
    for (struct route *route = NULL; (route = dest_next_route(dest, route)) != NULL;) {
        if (!make_entry(table, index, route))
            return NULL;
        route_index_insert(index, route, false);
    }
    return index;
}

NOINLINE bool route_index_reserve(struct table *table, struct dest *dest, struct route *route)
{
    struct route_index *index = route_index_of(dest);

    ASSERT_LOCKED(table);
    if (index)
        return make_entry(table, index, route);
    index = build(table, dest);
    if (index && make_entry(table, index, route))
        return true;
    drop(table, dest);
    return false;
}

NOINLINE void route_index_release(struct table *table, struct dest *dest, struct route *route)
{
    struct route_index *index = route_index_of(dest);

    ASSERT_LOCKED(table);
    slab_free_part(&table->slabs[KIND_INDEX_ENTRY], entry_id(index, route));
    if (index->size <= ROUTE_INDEX_DROPPED_AT)
        drop(table, dest);
}

/* The nearest entry on that side of the rank, among those with just these views. */
static const struct entry *nearest_in(const struct route_index *index, view_set views,
                                      struct rank rank, bool after)
{
    const struct entry key = {.views = (uint8_t)views, .rank = rank};

    if (index->sizes[views] == 0)
        return NULL;

    const struct tree_node *node = after ? tree_next(&index->by_views, &key.in_views, false)
                                         : tree_previous(&index->by_views, &key.in_views);
    const struct entry *found = node ? CONST_CONTAINER_OF(node, struct entry, in_views) : NULL;

    return found && found->views == views ? found : NULL;
}

NOINLINE struct route *route_index_previous(struct route_index *index, struct route *route)
{
    const struct rank rank = entry_of(index, route)->rank;
    const struct entry *previous = NULL;

    for (view_set views = 0; views < VIEW_SETS; views++) {
        const struct entry *before = nearest_in(index, views, rank, false);

        if (!previous || (before && order_ranks(before, previous) > 0))
            previous = before;
    }
    return route_of(previous);
}

NOINLINE struct route *route_index_best(const struct route_index *index, view_set filter)
{
    const struct entry *best = NULL;

    for (view_set views = 0; views < VIEW_SETS; views++) {
        if ((views | VIEWS_ANY) & filter)
            best = better_of(best, nearest_in(index, views, (struct rank){0}, true));
    }
    return route_of(best);
}

/* The next entry after `key` with its protocol and, unless that is 0, this owner. */
static const struct entry *next_from(const struct route_index *index, const struct entry *key,
                                     object_id owner)
{
    const struct tree_node *node = tree_next(&index->by_source, &key->in_sources, false);
    const struct entry *next = node ? CONST_CONTAINER_OF(node, struct entry, in_sources) : NULL;

    if (!next || next->source.protocol != key->source.protocol)
        return NULL;
    return !owner || next->source.owner == owner ? next : NULL;
}

NOINLINE struct route *route_index_next(struct route_index *index, const struct entity *owner,
                                        const object_id *neighbour, uint64_t cost,
                                        struct route *after)
{
    const object_id id = owner->slot.id;
    const struct entry first = {.source = {owner->protocol, id, neighbour ? *neighbour : 0},
                                .rank = {.cost = cost}};
    const struct entry *key = after ? entry_of(index, after) : &first;

    if (neighbour) {
        const struct entry *next = next_from(index, key, id);

        return next && next->source.neighbour == *neighbour ? route_of(next) : NULL;
    }

    const struct tree_node *node = tree_next(&index->by_owner, &key->in_owners, false);
    const struct entry *next = node ? CONST_CONTAINER_OF(node, struct entry, in_owners) : NULL;

    return next && next->source.owner == id ? route_of(next) : NULL;
}

static struct view_summary summarize_view(const struct route_index *index, view_set view,
                                          struct route_selector selector)
{
    const uint32_t protocol =
        selector.entity ? entity_at(selector.entity)->protocol : selector.protocol;
    const struct entry key = {.source = {protocol, selector.entity, 0}};
    const struct entry *best = NULL;
    uint32_t count = 0;

    if (selects_everyone(selector))
        return (struct view_summary){route_index_best(index, view),
                                     index->sizes[view] + index->sizes[VIEWS_REAL]};
    for (const struct entry *each = &key; (each = next_from(index, each, selector.entity));) {
        if (each->views & view) {
            best = better_of(best, each);
            count++;
        }
    }
    return (struct view_summary){route_of(best), count};
}

NOINLINE struct dest_summary route_index_summarize(const struct route_index *index,
                                                   struct route_selector selector)
{
    struct dest_summary summary = {0};

    for (view_set views = 0; views < VIEW_SETS; views++)
        summary.views |= index->sizes[views] > 0 ? views : 0;
    for (uint32_t view = 0; view < VIEW_COUNT; view++) {
        if (summary.views & view_bit(view))
            summary.view[view] = summarize_view(index, view_bit(view), selector);
    }
    return summary;
}
