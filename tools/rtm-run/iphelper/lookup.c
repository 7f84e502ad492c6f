/*
 * The kernel is asked, so the answer heeds policy rules, router preferences, dead paths and expiry.
 * Where it cannot answer, each length of prefix is tried in the RIB's hash table.
 */
#include "rtm-run/iphelper/view.h"

struct search {
    const struct kernel *kernel;
    bool takes_only_runs_rows;
    struct row_search rows;
};

/* Of the run's rows only the first that can carry packets counts, whatever the others' metrics. */
static void offer_row(const struct helper_route *route, void *context)
{
    struct search *search = context;
    const struct link *link = links_find(&search->kernel->links, route->nexthop.interface_index);
    const struct row *row =
        route->flags & HELPER_OF_RUN
            ? view_find_row(rib_find(search->kernel->rib, &route->prefix), &route->nexthop)
            : NULL;

    if (row ? !row_waits(&row->rank) && !(search->rows.best.flags & HELPER_OF_RUN)
            : !search->takes_only_runs_rows && link && link->up)
        row_search_offer(&search->rows, route);
}

static void search_dests(struct search *search, uint8_t least_length)
{
    const struct kernel *kernel = search->kernel;
    const struct prefix *destination = &search->rows.destination;

    if (prefix_is_zero(destination))
        view_rows(kernel, rib_find(kernel->rib, &(struct prefix){.family = destination->family}),
                  offer_row, search);
    for (int32_t length = destination->length; length >= least_length && search->rows.merit == 0;
         length--) {
        const struct prefix prefix = prefix_cut(*destination, (uint8_t)length);

        view_rows(kernel, rib_find(kernel->rib, &prefix), offer_row, search);
    }
}

static struct prefix choose_source(const struct kernel *kernel, const struct helper_route *route,
                                   const struct prefix *destination)
{
    const struct link *link = links_find(&kernel->links, route->nexthop.interface_index);
    struct prefix best = {0};
    uint32_t best_merit = 0;

    if (route->flags & HELPER_OF_RUN)
        best = kernel->rib->options->sources[destination->family];
    for (struct walk walk = walk_open(kernel, rib_find(kernel->rib, &route->prefix));
         !(route->flags & HELPER_OF_RUN) && best.length == 0 && walk_next_route(&walk);) {
        if (nexthops_include(walk.nexthops, &route->nexthop))
            best = walk.nexthops->source;
    }
    if (best.length > 0)
        return best;
    for (uint32_t i = 0; link && i < link->address_count; i++) {
        const struct helper_address address = address_describe(link, &link->addresses[i]);
        const uint32_t merit = source_merit(&address, route, destination);

        if (merit > best_merit) {
            best = address.address;
            best_merit = merit;
        }
    }
    return best;
}

static bool finish_search(const struct search *search, struct helper_best *best)
{
    if (search->rows.merit == 0)
        return false;
    best->route = search->rows.best;
    best->source = choose_source(search->kernel, &best->route, &search->rows.destination);
    return true;
}

static bool ask_table(const struct kernel *kernel, const struct packet *packet,
                      struct helper_best *best)
{
    struct search search = {kernel, false, {packet->destination, packet->link, .merit = 0}};

    search_dests(&search, 0);
    for (uint32_t i = 0; i < kernel->links.count; i++)
        view_implied_rows(kernel, &kernel->links.at[i], packet->destination.family, offer_row,
                          &search);
    return finish_search(&search, best);
}

/* A half stands for the prefix that it is half of, and a route of the run's for its best row. */
static struct helper_route row_for(const struct kernel *kernel, const struct kroute *match)
{
    const struct krt_params *params = &kernel->owner.params;
    const struct prefix prefix = kroute_is_half(match, params)
                                     ? prefix_cut(match->prefix, match->prefix.length - 1)
                                     : match->prefix;
    const struct dest *dest = rib_find(kernel->rib, &prefix);
    const bool is_ours = is_protocol_of(params, match->protocol);
    struct helper_route route = view_describe_path(&kernel->links, &prefix, &match->nexthops.at[0],
                                                   match->metric, match->protocol);
    struct shown_row shown;

    if (is_ours && dest && dest->routes && is_row(dest->routes) && dest->installed &&
        nexthops_include(dest->installed, &match->nexthops.at[0]))
        return view_describe_row(&kernel->links, row_of(dest->routes));
    if (match->table == RT_TABLE_MAIN && view_find(kernel, &route, &shown) &&
        (is_ours || shown.row))
        return shown.route;
    return route;
}

/* Linux has the machine's own and broadcast addresses in its local table. */
static struct helper_route local_row_for(const struct kernel *kernel, const struct kroute *match)
{
    const struct nexthop nexthop = {.interface_index = match->nexthops.at[0].interface_index};
    struct shown_row shown;
    struct helper_route route = view_describe_path(&kernel->links, &match->prefix, &nexthop,
                                                   HELPER_DEFAULT_METRIC, RTPROT_KERNEL);

    if (view_find(kernel, &route, &shown))
        route = shown.route;
    return route;
}

static bool ask_kernel(const struct kernel *kernel, const struct packet *packet,
                       struct helper_best *best)
{
    struct kroute match;

    if (kroute_trace(kernel->socket, packet, &match) != 0 ||
        match.nexthops.at[0].interface_index == 0)
        return false;
    best->route =
        match.type == RTN_UNICAST ? row_for(kernel, &match) : local_row_for(kernel, &match);
    best->source = match.source;
    return packet->link == 0 || packet->link == best->route.nexthop.interface_index;
}

/*
 * The kernel has only each prefix's best row, and so cannot answer for a link that has another.
 * IPv6 takes the link only as a hint if there is a source too.
 */
static bool ask_confined(const struct kernel *kernel, const struct packet *packet,
                         struct helper_best *best)
{
    struct search search = {kernel, true, {packet->destination, packet->link, .merit = 0}};
    const bool kernel_has_one =
        ask_kernel(kernel, packet, best) ||
        (packet->source.length > 0 &&
         ask_kernel(kernel, &(struct packet){packet->destination, .link = packet->link}, best));

    if (kernel_has_one && best->route.protocol == HELPER_PROTOCOL_LOCAL &&
        prefix_is_host(&best->route.prefix))
        return true;
    search_dests(&search, kernel_has_one ? best->route.prefix.length : 0);

    const struct helper_route *row = &search.rows.best;

    if (kernel_has_one && row->prefix.length == best->route.prefix.length &&
        row_complete_metric(row) >= row_complete_metric(&best->route))
        return true;
    return finish_search(&search, best) || kernel_has_one;
}

bool lookup_needs_table(const struct kernel *kernel, const struct helper_lookup *lookup)
{
    const bool is_confined = lookup->interface_index != 0 || lookup->source.length > 0;

    /* Tied to a link, a multicast or broadcast packet needs no route. */
    return kernel->dry_run || prefix_is_zero(&lookup->destination) ||
           (is_confined && !is_unicast(&lookup->destination));
}

enum helper_status lookup_best(const struct kernel *kernel, const struct helper_lookup *lookup,
                               struct helper_best *best)
{
    const struct link *link = links_find(&kernel->links, lookup->interface_index);
    bool is_found;

    /* One of the machine's addresses as the source overrides the interface. */
    if (lookup->source.length > 0 && !(link && link_owns(link, &lookup->source)))
        link = links_find_owner(&kernel->links, &lookup->source);
    if (!link && lookup->source.length > 0)
        return HELPER_NO_SOURCE;
    if (!link && lookup->interface_index != 0)
        return HELPER_NO_INTERFACE;

    const struct packet packet = {lookup->destination, lookup->source, link ? link->index : 0};

    *best = (struct helper_best){0};
    if (lookup_needs_table(kernel, lookup))
        is_found = ask_table(kernel, &packet, best);
    else
        is_found = link ? ask_confined(kernel, &packet, best) : ask_kernel(kernel, &packet, best);
    row_narrow_to_group(&best->route, &lookup->destination);
    if (lookup->source.length > 0)
        best->source = lookup->source;
    return is_found ? HELPER_DONE : HELPER_NO_ROUTE;
}
