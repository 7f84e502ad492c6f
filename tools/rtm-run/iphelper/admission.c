#include "rtm-run/iphelper/admission.h"

#include <string.h>

struct nexthops row_nexthops(const struct helper_route *route, uint32_t complete_metric,
                             const struct options *options)
{
    const uint32_t metric = helper_complete_metric(complete_metric, given_metric(options));
    struct nexthops nexthops = {
        .type = ROUTE_UNICAST,
        .count = 1,
        .has_metric = true,
        .metric = metric_in_kernel((uint32_t)earlier(metric, worst_metric_of_rows(&route->prefix)),
                                   &route->prefix),
        .at = {route->nexthop}};

    /* Linux refuses a host that is its own gateway. */
    if (prefix_equal(&route->nexthop.gateway, &route->prefix))
        nexthops.at[0].gateway = (struct prefix){0};
    return nexthops;
}

enum helper_status admission_check_form(struct table *table, const struct helper_route *route)
{
    static const struct prefix loopback = {FAMILY_IPV4, 8, {127}};
    const struct link *link = links_find(&table->kernel->links, route->nexthop.interface_index);
    const struct prefix *gateway = &route->nexthop.gateway;
    const bool is_elsewhere = link->index != LOOPBACK_INDEX;
    const char *fault = NULL;

    if (route->prefix.family == FAMILY_IPV6 && link_lacks_ipv6(link)) {
        table_refuse(table, "add", route, "that link has no IPv6");
        return HELPER_NO_FAMILY;
    }
    if (is_elsewhere && route->prefix.length >= loopback.length &&
        prefix_covers(&loopback, &route->prefix))
        fault = "those addresses are the loopback's";
    else if (nexthop_has_gateway(&route->nexthop) && !prefix_equal(gateway, &route->prefix) &&
             (!is_unicast(gateway) || (is_elsewhere && is_loopback(gateway))))
        fault = "no host on that link can have the gateway's address";
    if (fault)
        table_refuse(table, "add", route, fault);
    return fault ? HELPER_REFUSED : HELPER_DONE;
}

bool admission_may_wait(const struct table *table, const struct helper_route *route)
{
    const struct kernel *kernel = table->kernel;
    const struct prefix *source = &kernel->owner.params.sources[route->prefix.family];
    const struct link *link = links_find(&table->kernel->links, route->nexthop.interface_index);

    return !link->up || !link_has_family(link, route->prefix.family) ||
           (source->length > 0 && !links_find_owner(&kernel->links, source));
}

bool admission_can_win(struct table *table, struct helper_route route)
{
    view_describe_link(&table->kernel->links, &route);
    if (contests_allow(&table->contests, &route))
        return true;
    table_refuse(table, "prefer", &route,
                 overruling_text((struct overruling){OVERRULED_BY_HOST, 0}).chars);
    return false;
}

/* Whether the gateway is none, or a neighbour's address on one of the link's subnets. */
static bool has_plain_nexthop(const struct table *table, const struct helper_route *route)
{
    const struct kernel *kernel = table->kernel;
    const struct link *link = links_find(&table->kernel->links, route->nexthop.interface_index);
    const struct helper_route host = {.prefix = route->nexthop.gateway,
                                      .nexthop.interface_index = link->index};
    struct shown_row shown;

    return !nexthop_has_gateway(&route->nexthop) ||
           (link->index != LOOPBACK_INDEX && !links_find_owner(&kernel->links, &host.prefix) &&
            (is_link_local(&host.prefix) || link_has_on_subnet(link, &host.prefix)) &&
            !(view_find(kernel, &host, &shown) && (shown.route.flags & HELPER_IMPLIED)));
}

bool admission_passes_trial(struct table *table, const struct helper_route *route)
{
    struct kernel *kernel = table->kernel;
    const struct dest *dest = rib_find(kernel->rib, &route->prefix);
    const struct nexthops nexthops = row_nexthops(route, 0, kernel->rib->options);
    const bool has_rivals = route->prefix.length == 0 || (dest && dest->routes);
    const int32_t error = has_rivals && !kernel->dry_run && !has_plain_nexthop(table, route)
                              ? kernel_try(kernel, &route->prefix, &nexthops)
                              : 0;

    if (error == 0 || admission_may_wait(table, route))
        return true;
    if (rate_limit_admit(&kernel->rate_limit))
        say("the kernel refused %s: %s", route_text(&route->prefix, &nexthops).chars,
            strerror(error));
    return false;
}
