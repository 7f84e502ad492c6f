/*
 * Applies the kernel's messages to the entries' lists of foreign routes.
 *
 * IPv4 tells routes of one metric apart by all that they say. IPv6 gathers those with a gateway
 * into one multipath route: a message that adds a path has them all, but one that deletes has only
 * those that go.
 */
#include "rtm-run/krt/foreign.h"

#include <linux/rtnetlink.h>
#include <stdlib.h>

static bool is_connected(const struct kernel_route *route)
{
    return route->protocol == RTPROT_KERNEL && action_is_on_link(&route->action);
}

static bool is_imported(const struct foreign *foreign, const struct kernel_route *route)
{
    return foreign->imports && (route->table == foreign->table ||
                                (route->table == RT_TABLE_MAIN && is_connected(route)));
}

static bool is_wanted(const struct foreign *foreign, const struct kernel_route *route)
{
    return route->action.type != ROUTE_NONE &&
           (is_imported(foreign, route) ||
            (foreign->follows_main && route->table == RT_TABLE_MAIN));
}

void foreign_describe(const struct kernel_route *route, struct candidate *candidate)
{
    candidate->metric = route->metric;
    candidate->kernel_table = route->table;
    candidate->kernel_protocol = route->protocol;
    candidate->connected = is_connected(route);
    candidate->is_multipath = route->is_multipath;
}

static struct foreign_source *find_source(const struct foreign_family *routes, uint32_t index,
                                          bool for_helper_only)
{
    struct foreign_source *each;

    LIST_FOREACH (each, &routes->sources, link) {
        if (each->index == index && each->source->for_helper_only == for_helper_only)
            break;
    }
    return each;
}

static struct source *source_for(struct foreign *foreign, const struct kernel_route *route)
{
    struct foreign_family *routes = &foreign->families[route->prefix.family];
    const uint32_t index = route->action.path_count == 1 && !route->is_multipath
                               ? route->action.paths[0].interface_index
                               : 0;
    const bool for_helper_only = !is_imported(foreign, route);
    struct foreign_source *found = find_source(routes, index, for_helper_only);

    if (found) {
        LIST_REMOVE(found, link);
    } else {
        found = allocate(sizeof *found);
        found->index = index;
        found->source = source_open(foreign->sources, CONTROL_FROM_KERNEL);
        found->source->for_helper_only = for_helper_only;
    }
    LIST_INSERT_HEAD(&routes->sources, found, link);
    found->source->generation = routes->generation;
    routes->has_multipath |= route->is_multipath || route->has_object;
    routes->has_preferred_sources |= route->source.length > 0 && !is_connected(route);
    return found->source;
}

static bool has_place_of(const struct candidate *candidate, const struct kernel_route *route)
{
    return candidate->metric == route->metric && candidate->kernel_table == route->table;
}

static bool is_same_route(const struct candidate *candidate, const struct kernel_route *route)
{
    if (!has_place_of(candidate, route))
        return false;
    for (uint32_t i = 0; route->prefix.family == FAMILY_IPV6 && i < route->action.path_count; i++) {
        if (action_has_path(candidate->action, &route->action.paths[i]))
            return true;
    }
    return candidate->kernel_protocol == route->protocol &&
           candidate->is_multipath == route->is_multipath &&
           action_fulfils(candidate->action, &route->action);
}

struct match {
    struct candidate *same;
    struct candidate *first_in_place;
    uint32_t count_in_place;
};

static struct match match(const struct entry *entry, const struct kernel_route *route)
{
    struct match found = {0};

    for (struct candidate *each = entry ? entry->foreign : NULL; each; each = each->next) {
        if (!found.same && is_same_route(each, route))
            found.same = each;
        if (has_place_of(each, route) && found.count_in_place++ == 0)
            found.first_in_place = each;
    }
    return found;
}

/* `old` may be NULL. It goes last, so that the entry stays. */
static void put(struct foreign *foreign, struct entry *entry, const struct kernel_route *route,
                struct candidate *old)
{
    struct source *source = source_for(foreign, route);

    if (old && old->source == source && old->kernel_protocol == route->protocol &&
        action_fulfils(old->action, &route->action) &&
        prefix_equal(&old->action->source, &route->source)) {
        candidate_confirm(old);
        return;
    }

    struct action pattern = route->action;

    pattern.source = route->source;

    struct candidate *candidate = candidate_create(foreign->sources, source, entry, &pattern);
    struct candidate **link = &entry->foreign;

    foreign_describe(route, candidate);
    while (*link && *link != old && (*link)->metric <= route->metric)
        link = &(*link)->next;
    candidate->next = *link;
    *link = candidate;
    if (old)
        candidate_drop(foreign->sources, old, QUEUE_REPAIRS);
    candidate_publish(foreign->sources, candidate);
}

bool foreign_add(struct foreign *foreign, const struct kernel_route *route, uint16_t netlink_flags)
{
    const bool replaces = (netlink_flags & NLM_F_REPLACE) != 0;
    const bool wanted = is_wanted(foreign, route);
    struct rib *rib = foreign->sources->rib;

    if (!wanted && !replaces)
        return true;

    struct entry *entry = wanted ? rib_obtain(rib, &route->prefix) : rib_find(rib, &route->prefix);
    const struct match found = match(entry, route);
    struct candidate *old = found.same || !replaces ? found.same : found.first_in_place;
    const bool replaces_twin = replaces && old && old->may_have_twin;

    /* It is named twice in one generation, and not for a new path. */
    if (old && !replaces &&
        (route->prefix.family == FAMILY_IPV4 || !action_has_gateway(&route->action)))
        old->may_have_twin |= old->generation == foreign->families[route->prefix.family].generation;
    if (wanted)
        put(foreign, entry, route, old);
    else if (old)
        candidate_drop(foreign->sources, old, QUEUE_REPAIRS);
    return !replaces || (found.count_in_place <= 1 && !replaces_twin);
}

bool foreign_delete(struct foreign *foreign, const struct kernel_route *route)
{
    struct entry *entry = rib_find(foreign->sources->rib, &route->prefix);
    const struct match found = match(entry, route);

    if (!is_wanted(foreign, route))
        return true;
    if (!found.same)
        return found.count_in_place == 0;
    if (found.same->may_have_twin)
        return false;

    const struct action *before = found.same->action;
    const bool had_hidden_paths = before->path_count == MAX_NEXTHOPS;
    struct kernel_route rest = *route;

    rest.protocol = found.same->kernel_protocol;
    rest.action = (struct action){.type = ROUTE_UNICAST};
    for (uint32_t i = 0; i < before->path_count; i++) {
        if (!action_has_path(&route->action, &before->paths[i]))
            action_add_path(&rest.action, before, i);
    }
    rest.is_multipath = rest.action.path_count > 1;
    if (rest.action.path_count > 0)
        put(foreign, entry, &rest, found.same);
    else
        candidate_drop(foreign->sources, found.same, QUEUE_REPAIRS);
    return route->prefix.family == FAMILY_IPV4 || !had_hidden_paths;
}

uint32_t foreign_advance(struct foreign *foreign, enum family family)
{
    return ++foreign->families[family].generation;
}

static void end_source(struct foreign *foreign, struct foreign_source *ended)
{
    if (!ended)
        return;
    source_end(foreign->sources, ended->source, 0);
    LIST_REMOVE(ended, link);
    free(ended);
}

bool foreign_note_link(struct foreign *foreign, enum family family,
                       const struct link_change *change)
{
    const struct foreign_family *routes = &foreign->families[family];
    const bool is_about_family = change->address.length == 0 || change->address.family == family;
    /* IPv6 routes outlive the link's last address, unless IPv6 itself has stopped there. */
    const bool are_gone = family == FAMILY_IPV4 ? change->lost[family] : change->went_down;

    if (are_gone) {
        struct foreign_source *imported = find_source(routes, change->index, false);

        end_source(foreign, find_source(routes, change->index, true));
        end_source(foreign, imported);
    }
    if (change->lost[family] && !are_gone)
        return false;
    if (family == FAMILY_IPV4 && is_about_family && change->removes_address &&
        routes->has_preferred_sources)
        return false;
    /* Their paths die and revive with the links, silently. */
    return !(routes->has_multipath && is_about_family && change->changed[family]);
}

void foreign_drop_before(struct foreign *foreign, enum family family, uint32_t generation)
{
    struct foreign_source *each;

    LIST_FOREACH (each, &foreign->families[family].sources, link)
        source_invalidate(foreign->sources, each->source, generation);
}

uint32_t foreign_count(const struct foreign *foreign)
{
    const struct foreign_source *each;
    uint32_t count = 0;

    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        LIST_FOREACH (each, &foreign->families[family].sources, link)
            count += each->source->for_helper_only ? 0 : each->source->about.routes;
    }
    return count;
}
