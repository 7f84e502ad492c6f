#include "core/table/crowd.h"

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

struct member {
    struct slot slot;
    uint8_t views;
    object_id route;
    struct source source;
    struct rank rank;
    struct tree_node in_views;
    struct tree_node in_sources;
};

struct crowd {
    struct slot slot;
    object_id inner_member; /* of the destination's inner route, which has no room for it */
    uint32_t size;
    uint32_t sizes[VIEW_SETS]; /* of the routes with just these views */
    uint64_t arrivals;
    struct tree by_views;  /* and then by rank */
    struct tree by_source; /* likewise */
};

static int32_t order_ranks(const struct member *a, const struct member *b)
{
    const int32_t order = order_numbers(a->rank.cost, b->rank.cost);

    return order ? order : order_numbers(a->rank.arrival, b->rank.arrival);
}

static int32_t order_by_views(const struct tree_node *a, const struct tree_node *b)
{
    const struct member *x = CONST_CONTAINER_OF(a, struct member, in_views);
    const struct member *y = CONST_CONTAINER_OF(b, struct member, in_views);

    return x->views != y->views ? order_numbers(x->views, y->views) : order_ranks(x, y);
}

static int32_t order_by_source(const struct tree_node *a, const struct tree_node *b)
{
    const struct member *x = CONST_CONTAINER_OF(a, struct member, in_sources);
    const struct member *y = CONST_CONTAINER_OF(b, struct member, in_sources);
    int32_t order = order_numbers(x->source.protocol, y->source.protocol);

    if (order == 0)
        order = order_numbers(x->source.owner, y->source.owner);
    if (order == 0)
        order = order_numbers(x->source.neighbour, y->source.neighbour);
    return order ? order : order_ranks(x, y);
}

static object_id *member_id(struct crowd *crowd, struct route *route)
{
    if (route->inside_dest)
        return &crowd->inner_member;
    return &CONTAINER_OF(route, struct further_route, route)->crowd_member;
}

static struct member *member_of(struct crowd *crowd, struct route *route)
{
    return object_at(*member_id(crowd, route));
}

static struct route *route_of(const struct member *member)
{
    return member ? route_at(member->route) : NULL;
}

/* Either may be NULL. */
static const struct member *better_of(const struct member *a, const struct member *b)
{
    return !a || (b && order_ranks(b, a) < 0) ? b : a;
}

struct crowd *crowd_of(const struct dest *dest)
{
    const struct dest_extra *extra = dest_extra(dest);

    return extra && extra->crowd ? object_at(extra->crowd) : NULL;
}

OUT_OF_LINE void crowd_file(struct crowd *crowd, struct route *route, bool keeps_seniority)
{
    struct member *member = member_of(crowd, route);

    member->route = route_id(route);
    member->views = route->views;
    member->source =
        (struct source){entity_at(route->owner)->protocol, route->owner, route_neighbour(route)};
    if (!keeps_seniority)
        member->rank = (struct rank){route_cost(route), ++crowd->arrivals};
    tree_insert(&crowd->by_views, &member->in_views);
    tree_insert(&crowd->by_source, &member->in_sources);
    crowd->sizes[member->views]++;
    crowd->size++;
}

OUT_OF_LINE void crowd_unfile(struct crowd *crowd, struct route *route)
{
    struct member *member = member_of(crowd, route);

    tree_remove(&crowd->by_views, &member->in_views);
    tree_remove(&crowd->by_source, &member->in_sources);
    crowd->sizes[member->views]--;
    crowd->size--;
}

static bool make_member(struct table *table, struct crowd *crowd, struct route *route)
{
    return slab_part(&table->slabs[KIND_CROWD_MEMBER], member_id(crowd, route),
                     sizeof(struct member)) != NULL;
}

static void disperse(struct table *table, struct dest *dest)
{
    struct crowd *crowd = crowd_of(dest);

    for (struct route *route = NULL; crowd && (route = dest_next_route(dest, route)) != NULL;)
        slab_free_part(&table->slabs[KIND_CROWD_MEMBER], member_id(crowd, route));
    if (crowd)
        slab_free_part(&table->slabs[KIND_CROWD], &dest_extra(dest)->crowd);
    dest_trim_extra(table, dest);
}

/* What it has made stays if it fails. */
static struct crowd *gather(struct table *table, struct dest *dest)
{
    struct dest_extra *extra = dest_make_extra(table, dest);
    struct crowd *crowd =
        extra ? slab_part(&table->slabs[KIND_CROWD], &extra->crowd, sizeof *crowd) : NULL;

    if (!crowd)
        return NULL;
    crowd->by_views.order = order_by_views;
    crowd->by_source.order = order_by_source;
    for (struct route *route = NULL; (route = dest_next_route(dest, route)) != NULL;) {
        if (!make_member(table, crowd, route))
            return NULL;
        crowd_file(crowd, route, false);
    }
    return crowd;
}

OUT_OF_LINE bool crowd_admit(struct table *table, struct dest *dest, struct route *route)
{
    struct crowd *crowd = crowd_of(dest);

    if (crowd)
        return make_member(table, crowd, route);
    crowd = gather(table, dest);
    if (crowd && make_member(table, crowd, route))
        return true;
    disperse(table, dest);
    return false;
}

OUT_OF_LINE void crowd_dismiss(struct table *table, struct dest *dest, struct route *route)
{
    struct crowd *crowd = crowd_of(dest);

    slab_free_part(&table->slabs[KIND_CROWD_MEMBER], member_id(crowd, route));
    if (crowd->size <= CROWD_DISPERSES_AT)
        disperse(table, dest);
}

/* The nearest member on that side of the rank, among those with just these views. */
static const struct member *nearest_in(const struct crowd *crowd, view_set views, struct rank rank,
                                       bool after)
{
    const struct member key = {.views = (uint8_t)views, .rank = rank};

    if (crowd->sizes[views] == 0)
        return NULL;

    const struct tree_node *node = after ? tree_next(&crowd->by_views, &key.in_views, false)
                                         : tree_previous(&crowd->by_views, &key.in_views);
    const struct member *found = node ? CONST_CONTAINER_OF(node, struct member, in_views) : NULL;

    return found && found->views == views ? found : NULL;
}

OUT_OF_LINE struct route *crowd_previous(struct crowd *crowd, struct route *route)
{
    const struct rank rank = member_of(crowd, route)->rank;
    const struct member *previous = NULL;

    for (view_set views = 0; views < VIEW_SETS; views++) {
        const struct member *before = nearest_in(crowd, views, rank, false);

        if (!previous || (before && order_ranks(before, previous) > 0))
            previous = before;
    }
    return route_of(previous);
}

OUT_OF_LINE struct route *crowd_best(const struct crowd *crowd, view_set filter)
{
    const struct member *best = NULL;

    for (view_set views = 0; views < VIEW_SETS; views++) {
        if ((views | VIEWS_ANY) & filter)
            best = better_of(best, nearest_in(crowd, views, (struct rank){0}, true));
    }
    return route_of(best);
}

/* The next member after `key` with its protocol and, unless that is 0, this owner. */
static const struct member *next_from(const struct crowd *crowd, const struct member *key,
                                      object_id owner)
{
    const struct tree_node *node = tree_next(&crowd->by_source, &key->in_sources, false);
    const struct member *next = node ? CONST_CONTAINER_OF(node, struct member, in_sources) : NULL;

    if (!next || next->source.protocol != key->source.protocol)
        return NULL;
    return !owner || next->source.owner == owner ? next : NULL;
}

OUT_OF_LINE struct route *crowd_find(const struct crowd *crowd, const struct entity *owner,
                                     const object_id *neighbour)
{
    const object_id id = owner->slot.id;
    const struct member key = {.source = {owner->protocol, id, neighbour ? *neighbour : 0}};
    const struct member *best = next_from(crowd, &key, id);

    if (neighbour)
        return best && best->source.neighbour == *neighbour ? route_of(best) : NULL;
    for (const struct member *each = best; each; each = next_from(crowd, each, id))
        best = better_of(best, each);
    return route_of(best);
}

static struct view_summary summarize_view(const struct crowd *crowd, view_set view,
                                          struct route_selector selector)
{
    const uint32_t protocol =
        selector.entity ? entity_at(selector.entity)->protocol : selector.protocol;
    const struct member key = {.source = {protocol, selector.entity, 0}};
    const struct member *best = NULL;
    uint32_t count = 0;

    if (selects_everyone(selector))
        return (struct view_summary){crowd_best(crowd, view),
                                     crowd->sizes[view] + crowd->sizes[VIEWS_REAL]};
    for (const struct member *each = &key; (each = next_from(crowd, each, selector.entity));) {
        if (each->views & view) {
            best = better_of(best, each);
            count++;
        }
    }
    return (struct view_summary){route_of(best), count};
}

OUT_OF_LINE struct dest_summary crowd_summarize(const struct crowd *crowd,
                                                struct route_selector selector)
{
    struct dest_summary summary = {0};

    for (view_set views = 0; views < VIEW_SETS; views++)
        summary.views |= crowd->sizes[views] > 0 ? views : 0;
    for (uint32_t view = 0; view < VIEW_COUNT; view++) {
        if (summary.views & view_bit(view))
            summary.view[view] = summarize_view(crowd, view_bit(view), selector);
    }
    return summary;
}
