/* Turns the RIB's dests into rows. */
#include "rtm-run/iphelper/view.h"

#include <linux/rtnetlink.h>
#include <string.h>

struct nexthop view_nexthop(const struct link *link, const struct nexthop *nexthop)
{
    if (nexthop_has_gateway(nexthop) && link_owns(link, &nexthop->gateway))
        return (struct nexthop){.interface_index = link->index};
    return *nexthop;
}

static void describe_link(const struct link *link, struct helper_route *route)
{
    const enum family family = route->prefix.family;

    route->interface_metric = link->interface ? link->interface->families[family].metric : 0;
    for (uint32_t i = 0; family == FAMILY_IPV4 && i < link->address_count; i++) {
        if (link->addresses[i].own.family == FAMILY_IPV4) {
            memcpy(route->link_address, link->addresses[i].own.bytes, sizeof route->link_address);
            break;
        }
    }
}

bool view_describe_nexthop(const struct links *links, const struct prefix *prefix,
                           const struct nexthop *nexthop, uint32_t metric, uint8_t protocol,
                           struct helper_route *route)
{
    const struct link *link = links_find(links, nexthop->interface_index);
    const struct link gone = {.index = nexthop->interface_index};

    *route = (struct helper_route){
        .prefix = *prefix,
        .nexthop = view_nexthop(link ? link : &gone, nexthop),
        .metric = helper_complete_metric(metric, 0),
        .protocol = protocol == RTPROT_KERNEL ? HELPER_PROTOCOL_LOCAL : HELPER_PROTOCOL_NETMGMT,
        .valid_seconds = HELPER_FOREVER,
        .preferred_seconds = HELPER_FOREVER,
    };
    describe_link(link ? link : &gone, route);
    return nexthop->interface_index != 0;
}

struct helper_route view_describe_row(const struct links *links, const struct row *row)
{
    struct helper_route route = row->given;

    route.flags |= HELPER_OF_RUN;
    route.age_seconds = (uint32_t)((now_ms() - row->changed_at) / 1000);
    describe_link(links_find(links, route.nexthop.interface_index), &route);
    return route;
}

/* A program that saw a kept route would not add it again, and would lose it when its time is up. */
bool view_shows_installed(const struct kernel *kernel, const struct dest *dest,
                          const struct nexthops *nexthops)
{
    const struct route *best = dest->routes;

    return nexthops && !nexthops->has_metric && !kernel->dry_run &&
           kernel->owner.params.table == RT_TABLE_MAIN &&
           !(best && best->source->about.source.origin == CONTROL_FROM_EARLIER_RUN);
}

static void visit_nexthops(const struct kernel *kernel, const struct dest *dest,
                           struct route *foreign, struct view_visitor *visitor)
{
    const struct krt_params *params = &kernel->owner.params;
    const struct nexthops *nexthops = foreign ? foreign->nexthops : dest->installed;
    const uint32_t metric = foreign ? foreign->metric : metric_of(params, &dest->prefix, nexthops);
    const uint8_t protocol = foreign ? foreign->kernel_protocol : params->protocol;
    struct shown_row shown = {.foreign = foreign};

    for (uint32_t i = 0; i < nexthops->count; i++) {
        if (view_describe_nexthop(&kernel->links, &dest->prefix, &nexthops->at[i], metric, protocol,
                                  &shown.route))
            visitor->visit(visitor, &shown);
    }
}

void view_visit(const struct kernel *kernel, const struct dest *dest, struct view_visitor *visitor)
{
    if (!dest)
        return;
    for (struct route *each = dest->foreign; each; each = each->next) {
        if (each->kernel_table == RT_TABLE_MAIN)
            visit_nexthops(kernel, dest, each, visitor);
    }
    if (view_shows_installed(kernel, dest, dest->installed))
        visit_nexthops(kernel, dest, NULL, visitor);
    for (const struct route *each = dest->routes; each; each = each->next) {
        if (is_row(each) && !row_of(each)->withdrawn)
            visitor->visit(visitor,
                           &(struct shown_row){view_describe_row(&kernel->links, row_of(each)),
                                               row_of(each), NULL});
    }
}

struct search {
    struct view_visitor visitor;
    const struct nexthop *nexthop;
    struct shown_row *found;
    bool has_found;
};

static void compare_key(struct view_visitor *visitor, const struct shown_row *shown)
{
    struct search *search = (struct search *)visitor;

    if (!nexthop_equal(&shown->route.nexthop, search->nexthop) ||
        (shown->foreign && shown->foreign->hidden) || (search->has_found && !shown->row))
        return;
    *search->found = *shown;
    search->has_found = true;
}

bool view_find(const struct kernel *kernel, const struct helper_route *key, struct shown_row *found)
{
    struct search search = {{compare_key}, &key->nexthop, found, false};

    view_visit(kernel, rib_find(kernel->rib, &key->prefix), &search.visitor);
    return search.has_found;
}
