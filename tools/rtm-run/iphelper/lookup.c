/* Tries each length of prefix in the RIB's hash table, so the table's size does not matter. */
#include "rtm-run/iphelper/view.h"

enum {
    LOOPBACK_INDEX = 1
};

struct search {
    const struct links *links;
    uint32_t interface_index; /* 0 for any */
    bool has_found;
    uint64_t cost;
    struct shown_row best;
};

/* Rows over a link that is down are not in the kernel, and so cannot be the best. */
static void compare(struct search *search, const struct shown_row *shown)
{
    const struct helper_route *route = &shown->route;
    const struct link *link = links_find(search->links, route->nexthop.interface_index);
    const uint64_t cost = helper_complete_metric(route->metric, route->interface_metric);

    if (!link || !link->up ||
        (search->interface_index != 0 && link->index != search->interface_index))
        return;
    /* The run's rows come best first, and only the first of them is in the kernel. */
    if (search->has_found && (search->best.row || search->cost <= cost))
        return;
    search->has_found = true;
    search->cost = cost;
    search->best = *shown;
}

static void search_prefix(const struct kernel *kernel, const struct prefix *prefix,
                          struct search *search)
{
    struct view view;

    if (search->has_found)
        return;
    for (view_open(&view, kernel, prefix); view_next(&view);)
        compare(search, &view.shown);
}

static void search_table(const struct kernel *kernel, struct prefix prefix, struct search *search)
{
    const struct prefix everything = {.family = prefix.family};

    /* Programs ask for the default route by looking up the address of all zeros. */
    if (prefix_is_zero(&prefix))
        search_prefix(kernel, &everything, search);
    search_prefix(kernel, &prefix, search);
    while (!search->has_found && prefix.length > 0) {
        prefix = prefix_cut(prefix, prefix.length - 1);
        search_prefix(kernel, &prefix, search);
    }
}

/* Linux keeps the routes to the machine's own addresses in its local table, which the RIB lacks. */
static bool find_own(const struct links *links, const struct prefix *destination,
                     uint32_t interface_index, struct helper_route *route)
{
    static const struct prefix loopback[FAMILY_COUNT] = {{FAMILY_IPV4, 8, {127}},
                                                         {FAMILY_IPV6, 128, {[15] = 1}}};
    const struct link *owner =
        interface_index ? links_find(links, interface_index) : links_find_owner(links, destination);
    const bool is_own = owner && link_owns(owner, destination);
    const struct nexthop nexthop = {.interface_index = is_own ? owner->index : LOOPBACK_INDEX};

    return (is_own || prefix_covers(&loopback[destination->family], destination)) &&
           (interface_index == 0 || interface_index == nexthop.interface_index) &&
           view_describe_nexthop(links, is_own ? destination : &loopback[destination->family],
                                 &nexthop, HELPER_DEFAULT_METRIC, RTPROT_KERNEL, route);
}

/* Scope counts before the subnet, because an IPv6 gateway is usually link-local. */
static struct prefix source_on_link(const struct link *link, const struct prefix *destination,
                                    const struct nexthop *nexthop)
{
    const struct prefix next_hop = nexthop_has_gateway(nexthop) ? nexthop->gateway : *destination;
    struct prefix best = {0};
    uint32_t best_merit = 0;

    for (uint32_t i = 0; link && i < link->address_count; i++) {
        const struct link_address *each = &link->addresses[i];
        const uint32_t merit = 1U + (prefix_equal(&each->own, destination) ? 4U : 0U) +
                               (is_link_local(&each->own) == is_link_local(destination) ? 2U : 0U) +
                               prefix_covers(&each->subnet, &next_hop);

        if (each->own.family == destination->family && !each->tentative && merit > best_merit) {
            best = each->own;
            best_merit = merit;
        }
    }
    return best;
}

enum helper_status lookup_best(const struct kernel *kernel, const struct helper_lookup *lookup,
                               struct helper_best *best)
{
    const struct links *links = &kernel->links;
    const struct prefix destination = lookup->destination;
    const struct link *link = links_find(links, lookup->interface_index);
    const struct prefix *preferred = NULL;

    if (lookup->interface_index != 0 && !link)
        return HELPER_NO_INTERFACE;
    if (lookup->source.length > 0) {
        const struct prefix source = lookup->source;

        link = link ? link : links_find_owner(links, &source);
        if (!link || !link_owns(link, &source))
            return HELPER_NO_SOURCE;
    }

    struct search search = {.links = links, .interface_index = link ? link->index : 0};

    if (!find_own(links, &destination, search.interface_index, &search.best.route)) {
        search_table(kernel, destination, &search);
        if (!search.has_found)
            return HELPER_NO_ROUTE;
        preferred = search.best.foreign ? &search.best.foreign->nexthops->source
                                        : &kernel->owner.params.sources[destination.family];
    }
    *best = (struct helper_best){.route = search.best.route};
    if (lookup->source.length > 0)
        best->source = lookup->source;
    else if (preferred && preferred->length > 0)
        best->source = *preferred;
    else
        best->source = source_on_link(links_find(links, best->route.nexthop.interface_index),
                                      &destination, &best->route.nexthop);
    return HELPER_DONE;
}
