/* Turns the RIB's dests into rows. */
#include "rtm-run/iphelper/view.h"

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

/* A kept route is not shown, or its program would not add it again, and it would then expire. */
bool view_shows_installed(const struct kernel *kernel, const struct dest *dest,
                          const struct nexthops *nexthops)
{
    const struct route *best = dest->routes;

    return nexthops && !nexthops->has_metric && !kernel->dry_run &&
           kernel->owner.params.table == RT_TABLE_MAIN &&
           !(best && best->source->about.source.origin == CONTROL_FROM_EARLIER_RUN);
}

void view_open(struct view *view, const struct kernel *kernel, const struct prefix *prefix)
{
    const struct dest *dest = rib_find(kernel->rib, prefix);

    view->kernel = kernel;
    view->dest = dest;
    view->foreign = dest ? dest->foreign : NULL;
    view->installed =
        dest && view_shows_installed(kernel, dest, dest->installed) ? dest->installed : NULL;
    view->own = dest ? dest->routes : NULL;
    view->place = 0;
}

static bool next_nexthop(struct view *view, const struct nexthops *nexthops, uint32_t metric,
                         uint8_t protocol)
{
    view->shown.row = NULL;
    view->shown.foreign = view->foreign;
    while (view->place < nexthops->count) {
        if (view_describe_nexthop(&view->kernel->links, &view->dest->prefix,
                                  &nexthops->at[view->place++], metric, protocol,
                                  &view->shown.route))
            return true;
    }
    view->place = 0;
    return false;
}

bool view_next(struct view *view)
{
    const struct krt_params *params = &view->kernel->owner.params;

    for (const struct route *each; (each = view->foreign) != NULL; view->foreign = each->next) {
        if (each->kernel_table == RT_TABLE_MAIN &&
            next_nexthop(view, each->nexthops, each->metric, each->kernel_protocol))
            return true;
    }
    if (view->installed &&
        next_nexthop(view, view->installed, metric_of(params, &view->dest->prefix, view->installed),
                     params->protocol))
        return true;
    view->installed = NULL;
    while (view->own) {
        struct row *row = is_row(view->own) ? row_of(view->own) : NULL;

        view->own = view->own->next;
        if (row && !row->withdrawn) {
            view->shown =
                (struct shown_row){view_describe_row(&view->kernel->links, row), row, NULL};
            return true;
        }
    }
    return false;
}

bool view_find(const struct kernel *kernel, const struct helper_route *key, struct shown_row *found)
{
    struct view view;
    const struct shown_row *shown = &view.shown;
    bool has_found = false;

    for (view_open(&view, kernel, &key->prefix); view_next(&view);) {
        if (!nexthop_equal(&shown->route.nexthop, &key->nexthop) ||
            (shown->foreign && shown->foreign->hidden) || (has_found && !shown->row))
            continue;
        *found = *shown;
        has_found = true;
    }
    return has_found;
}
