/* Finds the routes that a command means. Whatever the command leaves out matches anything. */
#include <stdlib.h>

#include "commands.h"

bool selects_family(const struct route_command *command, enum family family)
{
    return command->only[family] || !(command->only[FAMILY_IPV4] || command->only[FAMILY_IPV6]);
}

/* A pattern is matched against what `print` shows, which for IPv6 includes the length. */
static bool selects_destination(const struct route_command *command, const struct prefix *prefix)
{
    const struct prefix *wanted = &command->destination;
    const char *pattern = command->destination_pattern;

    if (!selects_family(command, prefix->family) ||
        (command->has_length &&
         (prefix->length != wanted->length || prefix->family != wanted->family)))
        return false;
    if (pattern) {
        return wildcard_matches(pattern, address_to_text(prefix).text) ||
               ((prefix->family == FAMILY_IPV6 || strchr(pattern, '/')) &&
                wildcard_matches(pattern, prefix_to_text(prefix).text));
    }
    return !command->has_destination || (prefix->family == wanted->family &&
                                         memcmp(prefix->bytes, wanted->bytes, IPV6_BYTES) == 0);
}

static bool selects_path(const struct route_command *command, const struct links *links,
                         const struct ip_route *route)
{
    /* A stored route that is out of reach may be on any interface. */
    if (command->interface_index != 0 && route->interface_index != 0 &&
        command->interface_index != route->interface_index)
        return false;
    if (command->gateway_pattern)
        return wildcard_matches(command->gateway_pattern, address_to_text(&route->gateway).text);
    return !command->has_gateway || route_has_gateway(links, route, &command->gateway);
}

DWORD select_active(const struct route_command *command, const struct links *links,
                    enum family family, struct ip_routes *routes)
{
    size_t kept = 0;

    *routes = (struct ip_routes){0};
    if (command->has_destination && !command->destination_pattern &&
        command->destination.family != family)
        return NO_ERROR;

    const DWORD status = ip_routes_read(family, NULL, routes);
    for (size_t i = 0; i < routes->count; i++) {
        if (selects_destination(command, &routes->at[i].prefix) &&
            selects_path(command, links, &routes->at[i]))
            routes->at[kept++] = routes->at[i];
    }
    routes->count = kept;
    sort_routes(links, routes->at, routes->count, sizeof *routes->at);
    return status;
}

DWORD select_stored(const struct route_command *command, const struct links *links,
                    struct stored_routes *routes)
{
    const bool prints = command->verb == ROUTE_PRINT;
    const DWORD status = stored_read(NULL, NULL, routes);
    size_t kept = 0;

    for (size_t i = 0; i < routes->count; i++) {
        struct stored_route *stored = &routes->at[i];

        if (!selects_destination(command, &stored->route.prefix))
            continue;
        /* A search for each would be wasted on a plain listing, which shows no IPv4 interface. */
        if (!prints || stored->link_name[0] != '\0' || command->interface_index != 0)
            stored_locate(links, stored);
        if (selects_path(command, links, &stored->route) &&
            !(command->interface_index != 0 && stored->route.interface_index == 0 &&
              stored->link_name[0] != '\0'))
            routes->at[kept++] = *stored;
    }
    routes->count = kept;
    sort_routes(NULL, routes->at, routes->count, sizeof *routes->at);
    return status;
}
