/* Turns the RIB's dests and the links into rows. */
#include "rtm-run/iphelper/view.h"

#include <string.h>

struct interface *interface_of(struct link *link)
{
    if (!link->interface)
        link->interface = allocate(sizeof *link->interface);
    return link->interface;
}

struct nexthop view_nexthop(const struct link *link, const struct nexthop *nexthop)
{
    if (link && nexthop_has_gateway(nexthop) && link_owns(link, &nexthop->gateway))
        return (struct nexthop){.interface_index = link->index};
    return *nexthop;
}

void view_describe_link(const struct links *links, struct helper_route *route)
{
    const struct link *link = links_find(links, route->nexthop.interface_index);
    const enum family family = route->prefix.family;

    if (!link)
        return;
    route->nexthop = view_nexthop(link, &route->nexthop);
    route->interface_metric = link->interface ? link->interface->families[family].metric : 0;
    for (uint32_t i = 0; family == FAMILY_IPV4 && i < link->address_count; i++) {
        if (link->addresses[i].own.family == FAMILY_IPV4) {
            memcpy(route->link_address, link->addresses[i].own.bytes, sizeof route->link_address);
            break;
        }
    }
}

struct helper_route view_describe_path(const struct links *links, const struct prefix *prefix,
                                       const struct nexthop *nexthop, uint32_t metric,
                                       uint8_t protocol)
{
    struct helper_route route = machine_row(prefix, nexthop, metric, protocol == RTPROT_KERNEL);

    view_describe_link(links, &route);
    return route;
}

struct helper_route view_describe_row(const struct links *links, const struct row *row)
{
    struct helper_route route = row->given;

    route.flags |= HELPER_OF_RUN;
    route.age_seconds = (uint32_t)((now_ms() - row->changed_at) / 1000);
    view_describe_link(links, &route);
    route.nexthop = row->given.nexthop; /* rows_follow_address tells of the old key first */
    return route;
}

/* A kept route is not shown, or its program would not add it again, and it would then expire. */
bool view_shows_installed(const struct kernel *kernel, const struct dest *dest,
                          const struct nexthops *nexthops)
{
    const struct route *best = dest->routes;

    return nexthops && !nexthops->has_metric && !kernel->dry_run &&
           kernel->owner.params.table == RT_TABLE_MAIN &&
           !(best && best->source->about.source.origin == CONTROL_FROM_EARLIER_RUN);
}

struct walk walk_open(const struct kernel *kernel, const struct dest *dest)
{
    const bool shows_installed = dest && view_shows_installed(kernel, dest, dest->installed);

    return (struct walk){.kernel = kernel,
                         .dest = dest,
                         .foreign = dest ? dest->foreign : NULL,
                         .installed = shows_installed ? dest->installed : NULL};
}

bool walk_next_route(struct walk *walk)
{
    const struct krt_params *params = &walk->kernel->owner.params;

    while (walk->foreign && walk->foreign->kernel_table != RT_TABLE_MAIN)
        walk->foreign = walk->foreign->next;

    const struct route *foreign = walk->foreign;

    walk->part = NULL;
    if (walk->installed && (!foreign || params->metric < foreign->metric)) {
        walk->nexthops = walk->installed;
        walk->metric = metric_of(params, &walk->dest->prefix, walk->installed);
        walk->protocol = params->protocol;
        walk->router_preference = 0;
        walk->installed = NULL;
        return true;
    }
    if (!foreign)
        return false;
    walk->nexthops = foreign->nexthops;
    walk->metric = foreign->metric;
    walk->protocol = foreign->kernel_protocol;
    walk->router_preference = foreign->router_preference;
    walk->foreign = foreign->next;
    return true;
}

/* A path without an interface is no row. */
bool walk_next_path(struct walk *walk)
{
    do {
        walk->place = walk->part ? walk->place + 1 : 0;
        walk->part = walk->part ? walk->part : walk->nexthops;
        while (walk->place >= walk->part->count) {
            if (!walk->part->more)
                return false;
            walk->part = walk->part->more;
            walk->place = 0;
        }
    } while (walk->part->at[walk->place].interface_index == 0);
    return true;
}

struct helper_route walk_describe(const struct walk *walk)
{
    return view_describe_path(&walk->kernel->links, &walk->dest->prefix,
                              &walk->part->at[walk->place], walk->metric, walk->protocol);
}

bool view_may_hide_defaults(const struct kernel *kernel, const char **reason)
{
    const struct options *options = kernel->rib->options;

    *reason = NULL;
    if (!options->allows_default_routes)
        *reason = "that takes --allow default-routes";
    else if (options->table != RT_TABLE_MAIN)
        *reason = "with --table, the run leaves the main table alone";
    else if (kernel->owner.params.metric >= UPPER_HALF_METRIC)
        *reason = "that takes a --metric below 4294967294";
    return *reason == NULL;
}

bool view_is_out_of_use(const struct kernel *kernel, const struct helper_route *route)
{
    const struct link *link = route->prefix.length == 0
                                  ? links_find(&kernel->links, route->nexthop.interface_index)
                                  : NULL;
    const char *reason;

    if (!link || !link->interface)
        return false;

    const struct interface_family *kept = &link->interface->families[route->prefix.family];

    for (size_t i = 0; i < kept->deleted.count; i++) {
        if (nexthop_equal(&kept->deleted.at[i].nexthop, &route->nexthop))
            return true;
    }
    return kept->ignores_defaults && view_may_hide_defaults(kernel, &reason);
}

struct row *view_find_row(const struct dest *dest, const struct nexthop *nexthop)
{
    for (const struct route *each = dest ? dest->routes : NULL; each; each = each->next) {
        if (is_row(each) && nexthop_equal(&row_of(each)->given.nexthop, nexthop))
            return row_of(each);
    }
    return NULL;
}

/* Leaves the walk at the first path that has the key. The kernel can have it at several metrics. */
static bool walk_to(struct walk *walk, const struct nexthop *key)
{
    while (walk_next_route(walk)) {
        while (walk_next_path(walk)) {
            if (walk->part->at[walk->place].interface_index != key->interface_index)
                continue;

            const struct helper_route route = walk_describe(walk);

            if (nexthop_equal(&route.nexthop, key))
                return true;
        }
    }
    return false;
}

static bool is_first_of_key(const struct walk *walk, const struct nexthop *key)
{
    struct walk first = walk_open(walk->kernel, walk->dest);

    return walk_to(&first, key) && first.foreign == walk->foreign &&
           first.installed == walk->installed && first.part == walk->part &&
           first.place == walk->place;
}

void view_rows(const struct kernel *kernel, const struct dest *dest, row_fn *visit, void *context)
{
    uint32_t count = 0;

    for (struct walk walk = walk_open(kernel, dest); walk_next_route(&walk);) {
        while (walk_next_path(&walk)) {
            const struct helper_route route = walk_describe(&walk);
            const struct row *row = view_find_row(dest, &route.nexthop);

            if ((count++ == 0 || is_first_of_key(&walk, &route.nexthop)) &&
                (!row || row->withdrawn) && !view_is_out_of_use(kernel, &route))
                visit(&route, context);
        }
    }
    for (const struct route *each = dest ? dest->routes : NULL; each; each = each->next) {
        if (is_row(each) && !row_of(each)->withdrawn) {
            const struct helper_route route = view_describe_row(&kernel->links, row_of(each));

            visit(&route, context);
        }
    }
}

static bool find_explicit(const struct kernel *kernel, const struct helper_route *key,
                          struct shown_row *found)
{
    const struct dest *dest = rib_find(kernel->rib, &key->prefix);
    struct row *row = view_find_row(dest, &key->nexthop);
    struct walk walk = walk_open(kernel, dest);

    if (row && !row->withdrawn) {
        *found = (struct shown_row){view_describe_row(&kernel->links, row), row, 0};
        return true;
    }
    if (!walk_to(&walk, &key->nexthop))
        return false;
    *found = (struct shown_row){walk_describe(&walk), NULL, walk.protocol};
    return !view_is_out_of_use(kernel, &found->route);
}

/* The rows of the link itself have the place after its last address. */
static uint32_t all_implied_at(const struct link *link, uint32_t place, enum family family,
                               struct helper_route rows[MAX_IMPLIED_ROWS])
{
    if (place == link->address_count)
        return rows_implied_by_link(link->index, family, rows);
    if (link->addresses[place].own.family != family)
        return 0;

    const struct link_address *address = &link->addresses[place];

    return rows_implied_by_address(&(struct helper_address){address->own, address->subnet.length,
                                                            address->tentative,
                                                            .interface_index = link->index},
                                   rows);
}

static uint32_t implied_at(const struct link *link, uint32_t place, enum family family,
                           struct helper_route rows[MAX_IMPLIED_ROWS])
{
    const struct interface_family *kept =
        link->interface ? &link->interface->families[family] : NULL;
    uint32_t count = all_implied_at(link, place, family, rows);

    for (size_t i = 0; kept && i < kept->unimplied.count; i++) {
        for (uint32_t j = count; j-- > 0;) {
            if (prefix_equal(&rows[j].prefix, &kept->unimplied.at[i]))
                rows[j] = rows[--count];
        }
    }
    return count;
}

bool view_find(const struct kernel *kernel, const struct helper_route *key, struct shown_row *found)
{
    const struct link *link = links_find(&kernel->links, key->nexthop.interface_index);
    struct helper_route rows[MAX_IMPLIED_ROWS];

    if (find_explicit(kernel, key, found))
        return true;
    for (uint32_t place = 0;
         link && !nexthop_has_gateway(&key->nexthop) && place <= link->address_count; place++) {
        for (uint32_t i = implied_at(link, place, key->prefix.family, rows); i-- > 0;) {
            if (!prefix_equal(&rows[i].prefix, &key->prefix))
                continue;
            *found = (struct shown_row){.route = rows[i]};
            view_describe_link(&kernel->links, &found->route);
            return true;
        }
    }
    return false;
}

static int row_order(const void *first, const void *second)
{
    return prefix_order(&((const struct helper_route *)first)->prefix,
                        &((const struct helper_route *)second)->prefix);
}

void view_implied_rows(const struct kernel *kernel, const struct link *link, enum family family,
                       row_fn *visit, void *context)
{
    struct helper_route *rows =
        reallocate(NULL, (link->address_count + (size_t)1) * MAX_IMPLIED_ROWS, sizeof *rows);
    struct shown_row other;
    size_t count = 0;

    for (uint32_t place = 0; place <= link->address_count; place++)
        count += implied_at(link, place, family, rows + count);
    qsort(rows, count, sizeof *rows, row_order);
    for (size_t i = 0; i < count; i++) {
        if ((i > 0 && row_order(&rows[i - 1], &rows[i]) == 0) ||
            find_explicit(kernel, &rows[i], &other))
            continue;
        view_describe_link(&kernel->links, &rows[i]);
        visit(&rows[i], context);
    }
    free(rows);
}
