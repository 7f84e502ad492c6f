/* A route is one line, so that grep finds all of it. */
#include "plain.h"

#include <stdio.h>

#include "names.h"

static void print_path(const struct control_route *route, const struct control_path *path)
{
    const struct prefix *gateway = &path->nexthop.gateway;

    if (route->path_count > 1)
        fputs(" nexthop", stdout);
    if (gateway->length > 0) {
        fputs(" via ", stdout);
        if (gateway->family != route->prefix.family)
            fputs(gateway->family == FAMILY_IPV4 ? "inet " : "inet6 ", stdout);
        fputs(address_to_text(gateway).text, stdout);
    }
    if (*path->link)
        printf(" dev %s", escaped(path->link).text);
    else if (path->nexthop.interface_index != 0)
        printf(" dev if%u", path->nexthop.interface_index);
    if (path->left_out)
        fputs(" (left out)", stdout);
}

static void print_source(const struct control_source *source)
{
    fputs(source_name(source).text, stdout);
    if (source->pid != 0 && source->origin <= CONTROL_FROM_ENDED_PROCESS)
        printf("[%u]", source->pid);
    if (source->origin == CONTROL_FROM_ENDED_PROCESS)
        fputs(" (ended)", stdout);
}

static void print_rank(const struct control_route *route)
{
    const char *name = protocol_name(route->protocol);

    if (name)
        printf(" proto %s", name);
    else if (route->protocol > UINT16_MAX) /* it has a vendor's number in its upper half */
        printf(" proto %#x", route->protocol);
    else
        printf(" proto %u", route->protocol);
    printf(" preference %u metric %u", route->preference, route->metric);
}

void print_route(const struct control_route *route)
{
    if (route->type != ROUTE_UNICAST)
        fputs(route->type == ROUTE_BLACKHOLE ? "blackhole " : "unreachable ", stdout);
    fputs(prefix_to_text(&route->prefix).text, stdout);
    for (uint32_t i = 0; i < route->path_count; i++)
        print_path(route, &route->paths[i]);
    fputs(" from ", stdout);
    print_source(&route->source);
    if (has_rank(route))
        print_rank(route);
}

void print_placement(uint32_t table, uint32_t protocol, uint32_t metric)
{
    printf("table %s proto %s metric %u", kernel_table_name(table).text,
           kernel_protocol_name(protocol).text, metric);
}

void print_state(const struct control_route *route)
{
    switch ((enum control_state)route->state) {
    case CONTROL_INSTALLED:
        fputs(is_only_pretended(route) ? "would be installed" : "installed", stdout);
        break;
    case CONTROL_PENDING:
        fputs("pending", stdout);
        break;
    case CONTROL_BEATEN:
        fputs("beaten by ", stdout);
        print_source(&route->winner);
        break;
    case CONTROL_REFUSED:
        fputs("refused", stdout);
        break;
    case CONTROL_FOREIGN:
        fputs("foreign, in ", stdout);
        print_placement(route->kernel_table, route->kernel_protocol, route->kernel_metric);
        break;
    }
    if (*route->reason)
        printf(" (%s)", escaped(route->reason).text);
}
