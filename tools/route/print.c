/*
 * `route print`. Programs count its lines and columns, so the layout is Windows'. A value that is
 * too wide for its column still gets a space before it.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "commands.h"
#include "common/output.h"

#define RULE "==========================================================================="
#define IPV6_HEADING " If Metric Network Destination      Gateway"

enum {
    IPV6_PREFIX_WIDTH = 24,
    IPV6_GATEWAY_COLUMN = 36,
};

static void print_links(const struct links *links)
{
    output_format(RULE);
    output_format("Interface List");
    for (size_t i = 0; i < links->count; i++) {
        const struct link *link = &links->at[i];
        const uint8_t *mac = link->mac;

        if (link->has_mac)
            output_format("%3" PRIu32 "...%02x %02x %02x %02x %02x %02x ......%s", link->index,
                          mac[0], mac[1], mac[2], mac[3], mac[4], mac[5], link->name);
        else
            output_format("%3" PRIu32 "...........................%s", link->index, link->name);
    }
    output_format(RULE);
}

static struct prefix_text gateway_text(const struct ip_route *route)
{
    if (!prefix_is_zero(&route->gateway))
        return address_to_text(&route->gateway);
    if (route->prefix.family == FAMILY_IPV4)
        return (struct prefix_text){"On-link "};
    return (struct prefix_text){"On-link"};
}

static struct prefix_text mask_text(const struct ip_route *route)
{
    const struct prefix mask = mask_of(&route->prefix);

    return address_to_text(&mask);
}

static void print_ipv6(const struct ip_route *route, uint32_t metric)
{
    const struct prefix_text prefix = prefix_to_text(&route->prefix);

    if (strlen(prefix.text) <= IPV6_PREFIX_WIDTH) {
        output_format("%3" PRIu32 " %6" PRIu32 " %-*s %s", route->interface_index, metric,
                      IPV6_PREFIX_WIDTH, prefix.text, gateway_text(route).text);
        return;
    }
    output_format("%3" PRIu32 " %6" PRIu32 " %s", route->interface_index, metric, prefix.text);
    output_format("%*s%s", IPV6_GATEWAY_COLUMN, "", gateway_text(route).text);
}

static void print_active(const struct links *links, enum family family,
                         const struct ip_routes *routes)
{
    output_format("Active Routes:");
    if (routes->count == 0)
        output_format("  None");
    else if (family == FAMILY_IPV6)
        output_format(IPV6_HEADING);
    else
        output_format(
            "Network Destination        Netmask          Gateway       Interface  Metric");
    for (size_t i = 0; i < routes->count; i++) {
        const struct ip_route *route = &routes->at[i];

        if (family == FAMILY_IPV6) {
            print_ipv6(route, complete_metric(links, route));
            continue;
        }

        const struct prefix own = address_towards(links, route);
        output_format("%17s%17s %16s%17s %6" PRIu32, address_to_text(&route->prefix).text,
                      mask_text(route).text, gateway_text(route).text, address_to_text(&own).text,
                      complete_metric(links, route));
    }
}

static void print_stored(enum family family, const struct stored_routes *routes)
{
    size_t printed = 0;

    output_format("Persistent Routes:");
    for (size_t i = 0; i < routes->count; i++) {
        const struct ip_route *route = &routes->at[i].route;
        char metric[sizeof "4294967295"] = "";

        if (route->prefix.family != family)
            continue;
        if (printed++ == 0)
            output_format(family == FAMILY_IPV6
                              ? IPV6_HEADING
                              : "  Network Address          Netmask  Gateway Address  Metric");
        if (family == FAMILY_IPV6) {
            print_ipv6(route, route->metric);
            continue;
        }
        text_append(metric, sizeof metric, "%" PRIu32, route->metric);
        output_format("%17s%17s%17s %7s", address_to_text(&route->prefix).text,
                      mask_text(route).text, gateway_text(route).text,
                      route->metric == UINT32_MAX ? "Default" : metric);
    }
    if (printed == 0)
        output_format("  None");
    else
        output_format(RULE);
}

DWORD print_routes(const struct route_command *command, const struct links *links)
{
    struct stored_routes stored;
    DWORD status = select_stored(command, links, &stored);

    if (status == NO_ERROR)
        print_links(links);
    for (enum family family = 0; status == NO_ERROR && family < FAMILY_COUNT; family++) {
        struct ip_routes active;

        if (!selects_family(command, family))
            continue;
        status = select_active(command, links, family, &active);
        if (status == NO_ERROR) {
            output_line("");
            output_format("IPv%c Route Table", family == FAMILY_IPV4 ? '4' : '6');
            output_format(RULE);
            print_active(links, family, &active);
            output_format(RULE);
            print_stored(family, &stored);
        }
        free(active.at);
    }
    free(stored.at);
    return status;
}
