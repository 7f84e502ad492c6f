#include "rtm/v1/sorted.h"

#include "core/table/observer.h"

enum {
    CROWDED_AT = 32,
};

struct entry {
    struct tree_node in_keys;
    struct tree_node in_routes;
    const struct route *route;
    /* These are the order of the keys. The last two repeat that of the destination's list. */
    object_id dest;
    bool is_hidden; /* in another view than RTMv1's */
    struct v1_key key;
    uint64_t cost;
    uint64_t arrival; /* from 1 */
};

/* A network has an entry for each of its live routes, or for none. */
struct sorted_routes {
    struct observer observer;
    const struct v1_family *family;
    struct tree by_key;
    struct tree by_route;
    uint64_t arrivals;
};

static int32_t order_by_key(const struct tree_node *a, const struct tree_node *b)
{
    const struct entry *x = CONST_CONTAINER_OF(a, struct entry, in_keys);
    const struct entry *y = CONST_CONTAINER_OF(b, struct entry, in_keys);
    int32_t order = order_numbers(x->dest, y->dest);

    order = order ? order : order_numbers(x->is_hidden, y->is_hidden);
    order = order ? order : v1_key_order(&x->key, &y->key);
    order = order ? order : order_numbers(x->cost, y->cost);
    return order ? order : order_numbers(x->arrival, y->arrival);
}

static int32_t order_by_route(const struct tree_node *a, const struct tree_node *b)
{
    return order_numbers((uintptr_t)CONST_CONTAINER_OF(a, struct entry, in_routes)->route,
                         (uintptr_t)CONST_CONTAINER_OF(b, struct entry, in_routes)->route);
}

static struct sorted_routes *sorted_of(struct observer *observer)
{
    return observer ? CONTAINER_OF(observer, struct sorted_routes, observer) : NULL;
}

/* The next entry of the same network, or NULL. `place` need not be in the tree. */
static const struct entry *entry_after(const struct sorted_routes *sorted,
                                       const struct entry *place)
{
    const struct tree_node *node = tree_next(&sorted->by_key, &place->in_keys, false);
    const struct entry *next = node ? CONST_CONTAINER_OF(node, struct entry, in_keys) : NULL;

    return next && next->dest == place->dest ? next : NULL;
}

static bool has_network(const struct sorted_routes *sorted, const struct dest *dest)
{
    return entry_after(sorted, &(struct entry){.dest = dest->slot.id}) != NULL;
}

/* At an unchanged cost, a route keeps its place among its equals. */
static void file_by_key(struct sorted_routes *sorted, struct entry *entry)
{
    if (entry->arrival == 0 || entry->cost != route_cost(entry->route))
        entry->arrival = ++sorted->arrivals;
    entry->is_hidden = !route_is_in(entry->route, V1_VIEW);
    entry->key = v1_key_in_table(sorted->family, entry->route);
    entry->cost = route_cost(entry->route);
    tree_insert(&sorted->by_key, &entry->in_keys);
}

static void remove_entry(struct sorted_routes *sorted, struct entry *entry)
{
    tree_remove(&sorted->by_key, &entry->in_keys);
    tree_remove(&sorted->by_route, &entry->in_routes);
    os_free(entry);
}

static void remove_all(struct sorted_routes *sorted)
{
    while (sorted->by_key.root)
        remove_entry(sorted, CONTAINER_OF(sorted->by_key.root, struct entry, in_keys));
}

/* Without memory this empties the trees, and is false. */
static bool add_entry(struct sorted_routes *sorted, const struct dest *dest,
                      const struct route *route)
{
    struct entry *entry = os_alloc(sizeof *entry);

    if (!entry) {
        remove_all(sorted);
        return false;
    }
    *entry = (struct entry){.route = route, .dest = dest->slot.id};
    tree_insert(&sorted->by_route, &entry->in_routes);
    file_by_key(sorted, entry);
    return true;
}

/* The table tells an observer of a change's end only if it also listens for the start. */
static void before_change(struct observer *observer, struct table *table, struct dest *dest)
{
    (void)observer;
    (void)table;
    (void)dest;
}

// cppcheck-suppress constParameter ; the signature is the observers'
static void after_change(struct observer *observer, struct table *table, struct dest *dest,
                         // cppcheck-suppress constParameter ; likewise
                         struct route *changed)
{
    struct sorted_routes *sorted = sorted_of(observer);

    (void)table;
    if (!has_network(sorted, dest))
        return;

    const struct entry wanted = {.route = changed};
    struct tree_node *node = tree_find(&sorted->by_route, &wanted.in_routes);
    struct entry *entry = node ? CONTAINER_OF(node, struct entry, in_routes) : NULL;

    if (!entry) {
        add_entry(sorted, dest, changed);
    } else if (changed->state == ROUTE_LIVE) {
        tree_remove(&sorted->by_key, &entry->in_keys);
        file_by_key(sorted, entry);
    } else {
        remove_entry(sorted, entry);
    }
}

static void free_sorted(struct observer *observer, struct table *table)
{
    (void)table;
    remove_all(sorted_of(observer));
    os_free(sorted_of(observer));
}

static const struct observer_calls sorted_calls = {
    .before = before_change,
    .after = after_change,
    .table_ended = free_sorted,
};

/* The table's trees, with that network in them. NULL without memory. */
static const struct sorted_routes *sort_network(struct table *table, const struct v1_family *family,
                                                const struct dest *dest)
{
    struct sorted_routes *sorted = sorted_of(observer_find(table, &sorted_calls));

    if (!sorted) {
        sorted = os_alloc(sizeof *sorted);
        if (!sorted)
            return NULL;
        *sorted = (struct sorted_routes){
            .family = family, .by_key.order = order_by_key, .by_route.order = order_by_route};
        observer_attach(table, &sorted->observer, &sorted_calls);
    }
    if (has_network(sorted, dest))
        return sorted;
    for (const struct route *route = NULL; (route = dest_next_route(dest, route)) != NULL;) {
        if (!add_entry(sorted, dest, route))
            return NULL;
    }
    return sorted;
}

/* Moves the key up to the least that meets the scan's criteria. False if there is none. */
static bool skip_to_criteria(const struct v1_scan *scan, struct v1_key *key)
{
    const struct v1_key *wanted = &scan->criteria;

    if (scan->flags & RTM_ONLY_THIS_PROTOCOL) {
        if (key->protocol > wanted->protocol)
            return false;
        if (key->protocol < wanted->protocol)
            *key = (struct v1_key){.protocol = wanted->protocol};
    }
    if (!(scan->flags & RTM_ONLY_THIS_INTERFACE) || key->interface_index == wanted->interface_index)
        return true;

    const bool is_past = key->interface_index > wanted->interface_index;

    if (is_past && ((scan->flags & RTM_ONLY_THIS_PROTOCOL) || key->protocol == UINT32_MAX))
        return false;
    *key = (struct v1_key){key->protocol + is_past, wanted->interface_index, {0}};
    return true;
}

static const struct route *search_tree(const struct sorted_routes *sorted,
                                       const struct v1_scan *scan, const struct dest *dest,
                                       const struct v1_key *after)
{
    struct entry place = {.dest = dest->slot.id};

    if (after) {
        place.key = *after;
        place.cost = place.arrival = UINT64_MAX;
    }
    for (const struct entry *next; (next = entry_after(sorted, &place)) && !next->is_hidden;) {
        place = (struct entry){.dest = place.dest, .key = next->key};
        if (!skip_to_criteria(scan, &place.key))
            return NULL;
        if (v1_key_order(&place.key, &next->key) == 0)
            return next->route;
    }
    return NULL;
}

static const struct route *search_list(const struct v1_scan *scan, struct v1_view view,
                                       const struct dest *dest, const struct v1_key *after)
{
    const struct route *least = NULL;
    struct v1_key least_key = {0};

    for (const struct route *route = NULL;
         (route = v1_scan_next_route(scan, view, dest, route)) != NULL;) {
        const struct v1_key key = v1_key_in_table(view.family, route);

        if ((!after || v1_key_order(&key, after) > 0) &&
            (!least || v1_key_order(&key, &least_key) < 0)) {
            least = route;
            least_key = key;
        }
    }
    return least;
}

static bool is_crowded(const struct dest *dest)
{
    const struct route *route = NULL;
    uint32_t count = 0;

    while (count < CROWDED_AT && (route = dest_next_route(dest, route)) != NULL)
        count++;
    return count == CROWDED_AT;
}

const struct route *v1_least_route(struct table *table, const struct v1_scan *scan,
                                   struct v1_view view, const struct dest *dest,
                                   const struct v1_key *after)
{
    const struct sorted_routes *sorted = !(scan->flags & RTM_ONLY_BEST_ROUTES) && is_crowded(dest)
                                             ? sort_network(table, view.family, dest)
                                             : NULL;

    ASSERT_LOCKED(table);
    return sorted ? search_tree(sorted, scan, dest, after) : search_list(scan, view, dest, after);
}
