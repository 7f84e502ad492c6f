/*
 * Applies the kernel's messages to the dests' lists of foreign routes.
 *
 * IPv4 tells routes of one metric apart by all that they say. IPv6 gathers those with a gateway
 * into one multipath route: a message that adds a next hop has them all, but one that deletes has
 * only those that go.
 */
#include "rtm-run/krt/foreign.h"

#include <string.h>

static bool is_connected(const struct kroute *kroute)
{
    return kroute->protocol == RTPROT_KERNEL && nexthops_are_on_link(&kroute->nexthops);
}

static bool is_imported(const struct foreign *foreign, const struct kroute *kroute)
{
    return foreign->imports && (kroute->table == foreign->rib->options->table ||
                                (kroute->table == RT_TABLE_MAIN && is_connected(kroute)));
}

static bool follows_table(const struct foreign_family *routes, uint32_t table)
{
    for (size_t i = 0; i < routes->tables.count; i++) {
        if (routes->tables.at[i] == table)
            return true;
    }
    return false;
}

bool foreign_follow_table(struct foreign *foreign, enum family family, uint32_t table)
{
    if (follows_table(&foreign->families[family], table))
        return false;
    *ARRAY_ADD(&foreign->families[family].tables) = table;
    return true;
}

static bool is_followed(const struct foreign *foreign, const struct kroute *kroute)
{
    return is_imported(foreign, kroute) ||
           (foreign->follows_main && kroute->table == RT_TABLE_MAIN) ||
           follows_table(&foreign->families[kroute->prefix.family], kroute->table);
}

/*
 * IPv6 keeps the last path of a multipath route, though its link is down. A route that is dead only
 * for want of a carrier does not count: it is listed like any other over such a link.
 */
static bool is_dead(const struct foreign *foreign, const struct kroute *kroute)
{
    if (!kroute->has_dead_nexthops)
        return false;
    if (kroute->is_multipath || kroute->prefix.family == FAMILY_IPV4)
        return kroute->nexthops.count == 0;

    const struct link *link = links_find(foreign->links, kroute->nexthops.at[0].interface_index);

    return !link || !link->is_dead[FAMILY_IPV6];
}

static bool is_wanted(const struct foreign *foreign, const struct kroute *kroute)
{
    if (kroute->type == RTN_THROW)
        return follows_table(&foreign->families[kroute->prefix.family], kroute->table);
    return kroute->nexthops.type != ROUTE_NONE && is_followed(foreign, kroute);
}

static void filter_add(struct prefix_filter *filter, uint64_t hash)
{
    filter->has_any = true;
    filter->words[hash / 32 % FILTER_WORDS] |= UINT32_C(1) << hash % 32;
}

static bool may_hide_route(const struct foreign *foreign, const struct prefix *prefix)
{
    const uint64_t hash = rib_hash(foreign->rib, prefix);

    return has_bit(foreign->families[prefix->family].hidden.words[hash / 32 % FILTER_WORDS],
                   hash % 32);
}

/* An IPv6 route with a dead path becomes a dead route once its other paths are deleted. */
static void note_dead_paths(struct foreign *foreign, const struct kroute *kroute)
{
    struct foreign_family *routes = &foreign->families[kroute->prefix.family];

    if (kroute->has_dead_nexthops && is_followed(foreign, kroute) &&
        (is_dead(foreign, kroute) ||
         (kroute->is_multipath && kroute->prefix.family == FAMILY_IPV6))) {
        const uint64_t hash = rib_hash(foreign->rib, &kroute->prefix);

        filter_add(&routes->hidden, hash);
        filter_add(&routes->hidden_lately, hash);
    }
}

void foreign_describe(const struct kroute *kroute, struct route *route)
{
    route->metric = kroute->metric;
    route->kernel_table = kroute->table;
    route->kernel_protocol = kroute->protocol;
    route->router_preference = kroute->router_preference;
    route->connected = is_connected(kroute);
    route->is_multipath = kroute->is_multipath;
}

static struct source *find_source(const struct foreign_family *routes, uint32_t index,
                                  bool for_helper_only)
{
    struct source *each;

    LIST_FOREACH (each, &routes->sources, in_family) {
        if (each->link_index == index && each->for_helper_only == for_helper_only)
            break;
    }
    return each;
}

static struct source *source_for(struct foreign *foreign, const struct kroute *kroute)
{
    struct foreign_family *routes = &foreign->families[kroute->prefix.family];
    const uint32_t index = kroute->nexthops.count == 1 && !kroute->is_multipath
                               ? kroute->nexthops.at[0].interface_index
                               : 0;
    const bool for_helper_only = !is_imported(foreign, kroute);
    struct source *found = find_source(routes, index, for_helper_only);

    if (found) {
        LIST_REMOVE(found, in_family);
    } else {
        found = source_open(foreign->rib, CONTROL_FROM_KERNEL);
        found->link_index = index;
        found->for_helper_only = for_helper_only;
    }
    LIST_INSERT_HEAD(&routes->sources, found, in_family);
    found->generation = routes->generation;
    routes->has_multipath |= kroute->is_multipath || kroute->object != 0;
    routes->has_preferred_sources |= kroute->source.length > 0 && !is_connected(kroute);
    return found;
}

/* A route's place is its prefix, table and metric. Several routes can have one place. */
static bool has_place_of(const struct route *route, const struct kroute *kroute)
{
    return route->metric == kroute->metric && route->kernel_table == kroute->table;
}

static bool is_same_route(const struct route *route, const struct kroute *kroute)
{
    if (!has_place_of(route, kroute))
        return false;
    for (uint32_t i = 0; kroute->prefix.family == FAMILY_IPV6 && i < kroute->nexthops.count; i++) {
        if (nexthops_include(route->nexthops, &kroute->nexthops.at[i]))
            return true;
    }
    return route->kernel_protocol == kroute->protocol &&
           route->is_multipath == kroute->is_multipath &&
           nexthops_fulfil(route->nexthops, &kroute->nexthops);
}

struct match {
    struct route *same;
    struct route *first_in_place;
    uint32_t count_in_place;
};

static struct match match(const struct dest *dest, const struct kroute *kroute)
{
    struct match found = {0};

    for (struct route *each = dest ? dest->foreign : NULL; each; each = each->next) {
        if (!found.same && is_same_route(each, kroute))
            found.same = each;
        if (has_place_of(each, kroute) && found.count_in_place++ == 0)
            found.first_in_place = each;
    }
    return found;
}

static bool stays_before(const struct route *listed, const struct route *fresh, bool is_prepended)
{
    if (listed->metric != fresh->metric)
        return listed->metric < fresh->metric;
    if (listed->router_preference != fresh->router_preference)
        return listed->router_preference > fresh->router_preference;
    return !is_prepended;
}

/* A route that replaces another takes its place among its equals. */
static void enlist(struct route *route, const struct route *old, bool is_prepended)
{
    struct route **link = &route->dest->foreign;

    while (*link && stays_before(*link, route, is_prepended || *link == old))
        link = &(*link)->next;
    route->next = *link;
    *link = route;
}

/* Replaces `old`, which may be NULL. The new route is listed first, so the dest is never empty. */
static void put(struct foreign *foreign, struct dest *dest, const struct kroute *kroute,
                struct route *old, bool is_prepended)
{
    struct source *source = source_for(foreign, kroute);
    struct nexthops *more = kroute_further_paths(kroute);

    if (old && old->source == source && old->kernel_protocol == kroute->protocol &&
        old->router_preference == kroute->router_preference &&
        nexthops_fulfil(old->nexthops, &kroute->nexthops) && old->nexthops->more == more &&
        (old->nexthops->mtu == kroute->mtu || old->may_have_twin) &&
        prefix_equal(&old->nexthops->source, &kroute->source)) {
        route_confirm(old);
        nexthops_release(more);
        return;
    }

    struct nexthops pattern = kroute->nexthops;

    pattern.source = kroute->source;
    pattern.mtu = kroute->mtu;
    pattern.more = more;

    struct route *route = route_create(foreign->rib, source, dest, &pattern);

    nexthops_release(more);
    foreign_describe(kroute, route);
    enlist(route, old, is_prepended);
    if (old)
        route_drop(foreign->rib, old, QUEUE_REPAIRS);
    route_publish(foreign->rib, route);
}

bool foreign_add(struct foreign *foreign, const struct kroute *kroute, uint16_t netlink_flags)
{
    const bool replaces = (netlink_flags & NLM_F_REPLACE) != 0;
    const bool wanted = is_wanted(foreign, kroute) && !is_dead(foreign, kroute);
    struct rib *rib = foreign->rib;

    note_dead_paths(foreign, kroute);
    /* IPv6 may have joined a dead route to a listed one. */
    if (!wanted && !replaces)
        return !is_dead(foreign, kroute) ||
               match(rib_find(rib, &kroute->prefix), kroute).count_in_place == 0;

    struct dest *dest = wanted ? rib_obtain(rib, &kroute->prefix) : rib_find(rib, &kroute->prefix);
    const struct match found = match(dest, kroute);
    struct route *old = found.same || !replaces ? found.same : found.first_in_place;
    const bool may_replace_another =
        replaces && old && (old->may_have_twin || may_hide_route(foreign, &kroute->prefix));

    /* A route that is added twice in one generation is two, unless IPv6 is adding a next hop. */
    if (old && !replaces &&
        (kroute->prefix.family == FAMILY_IPV4 || !nexthops_have_gateway(&kroute->nexthops)))
        old->may_have_twin |=
            old->generation == foreign->families[kroute->prefix.family].generation;
    if (wanted)
        put(foreign, dest, kroute, old,
            kroute->prefix.family == FAMILY_IPV4 &&
                (netlink_flags & (NLM_F_CREATE | NLM_F_APPEND)) == NLM_F_CREATE);
    else if (old)
        route_drop(foreign->rib, old, QUEUE_REPAIRS);
    return !replaces || (found.count_in_place <= 1 && !may_replace_another);
}

bool foreign_delete(struct foreign *foreign, const struct kroute *kroute)
{
    struct dest *dest = rib_find(foreign->rib, &kroute->prefix);
    const struct match found = match(dest, kroute);

    if (!is_wanted(foreign, kroute))
        return true;
    if (!found.same)
        return found.count_in_place == 0;
    if (found.same->may_have_twin)
        return false;

    const struct nexthops *before = found.same->nexthops;
    const bool had_hidden_nexthops = before->more != NULL;
    struct kroute rest = *kroute;

    rest.protocol = found.same->kernel_protocol;
    rest.router_preference = found.same->router_preference;
    rest.path_count = 0;
    rest.nexthops = (struct nexthops){.type = ROUTE_UNICAST, .more = before->more};
    for (uint32_t i = 0; i < before->count; i++) {
        if (!nexthops_include(&kroute->nexthops, &before->at[i]))
            nexthops_add(&rest.nexthops, before, i);
    }
    rest.is_multipath = rest.nexthops.count > 1;
    if (rest.nexthops.count > 0)
        put(foreign, dest, &rest, found.same, false);
    else
        route_drop(foreign->rib, found.same, QUEUE_REPAIRS);
    return kroute->prefix.family == FAMILY_IPV4 || !had_hidden_nexthops;
}

static void end_source(struct foreign *foreign, struct source *ended)
{
    if (!ended)
        return;
    source_end(foreign->rib, ended, 0);
    LIST_REMOVE(ended, in_family);
}

bool foreign_note_link(struct foreign *foreign, enum family family,
                       const struct link_change *change)
{
    const struct foreign_family *routes = &foreign->families[family];
    const bool is_about_family = change->address.length == 0 || change->address.family == family;
    /* IPv6 routes outlive the link's last address, unless IPv6 itself has stopped there. */
    const bool are_gone = family == FAMILY_IPV4 ? change->lost[family] : change->went_down;

    if (are_gone) {
        end_source(foreign, find_source(routes, change->index, true));
        end_source(foreign, find_source(routes, change->index, false));
    }
    if (change->lost[family] && !are_gone)
        return false;
    if (family == FAMILY_IPV4 && is_about_family && change->removes_address &&
        routes->has_preferred_sources)
        return false;
    return !(foreign_has_silent_paths(foreign, family) && is_about_family &&
             change->changed[family]);
}

void foreign_drop_unseen(struct foreign *foreign, enum family family, bool disturbed)
{
    struct foreign_family *routes = &foreign->families[family];
    struct source *each;

    memmove(routes->scanned + 1, routes->scanned, (SCAN_STRIKES - 1) * sizeof *routes->scanned);
    routes->scanned[0] = routes->generation;

    const uint32_t settled = routes->scanned[disturbed ? SCAN_STRIKES - 1 : 0];

    routes->settled = settled > routes->settled ? settled : routes->settled;
    if (!disturbed) {
        routes->hidden = routes->hidden_lately;
        routes->hidden_lately = (struct prefix_filter){0};
    }
    LIST_FOREACH (each, &routes->sources, in_family)
        source_invalidate(foreign->rib, each, settled);
}

uint32_t foreign_count_imported(const struct foreign *foreign)
{
    const struct source *each;
    uint32_t count = 0;

    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        LIST_FOREACH (each, &foreign->families[family].sources, in_family)
            count += each->for_helper_only ? 0 : each->about.routes;
    }
    return count;
}
