/* Resolves each path by itself, and then keeps those that are in the best health. */
#include "rtm-run/krt/resolve.h"

#include <string.h>

#include "rtm-run/netlink/kroute.h"

enum health {
    HEALTH_DOWN,
    /* It is left out beside a sound one. Alone it stays, so that packets do not leak elsewhere. */
    HEALTH_WEAK,
    HEALTH_SOUND,
};

/*
 * 0 if the gateway is behind another, which the kernel passes over when it picks the link; or if
 * the run's own table may decide.
 */
static uint32_t expected_link(const struct links *links, struct mnl_socket *socket,
                              const struct prefix *gateway)
{
    struct kernel_route route;

    if (is_link_local(gateway) || links_table_may_cover(links, gateway) ||
        kernel_route_lookup(socket, gateway, &route) != 0 || route.is_multipath ||
        !action_is_on_link(&route.action))
        return 0;

    const struct link *link = links_find(links, route.action.paths[0].interface_index);

    return link && link->up ? link->index : 0;
}

/* Rewrites the path at that place. */
static void resolve(const struct links *links, struct mnl_socket *socket, struct action *action,
                    uint32_t place)
{
    struct nexthop *path = &action->paths[place];

    if (!nexthop_has_gateway(path) || action->adopted)
        return;

    const struct prefix gateway = path->gateway;
    const struct link *link = path->interface_index ? links_find(links, path->interface_index)
                                                    : links_find_owner(links, &gateway);

    /* For IPv4 the kernel does this itself. */
    if (link && gateway.family == FAMILY_IPV6 && link_owns(link, &gateway)) {
        *path = (struct nexthop){.interface_index = link->index};
    } else if (path->interface_index == 0) {
        path->interface_index = link ? link->index : expected_link(links, socket, &gateway);
        action->unpinned |= (uint8_t)(1U << place);
    } else if (link && !is_link_local(&gateway) && !link_has_on_subnet(link, &gateway) &&
               (action->has_metric || link_has_family(link, gateway.family))) {
        action->onlink |= (uint8_t)(1U << place);
    }
}

/* A link that we do not know is left to the kernel, which says what is wrong. */
static enum health health_of(const struct links *links, enum family family,
                             const struct nexthop *path)
{
    const struct link *link = links_find(links, path->interface_index);

    if (!link)
        return path->interface_index == 0 ? HEALTH_SOUND : HEALTH_WEAK;
    if (!link->up)
        return HEALTH_DOWN;
    if (!link->carrier ||
        (family == FAMILY_IPV4 ? link->lost_its_ipv4 : link_is_too_small_for_ipv6(link)))
        return HEALTH_WEAK;
    return nexthop_has_gateway(path) && path->gateway.family == FAMILY_IPV4 &&
                   !link_has_family(link, FAMILY_IPV4)
               ? HEALTH_WEAK
               : HEALTH_SOUND;
}

/* Two hops that come to the same path are one. */
static int8_t place_path(struct action *action, const struct action *from, uint32_t path)
{
    uint32_t place = 0;

    while (place < action->path_count &&
           memcmp(&action->paths[place], &from->paths[path], sizeof *from->paths) != 0)
        place++;
    if (place == action->path_count)
        action_add_path(action, from, path);
    return (int8_t)place;
}

void paths_resolve(const struct links *links, struct mnl_socket *socket, enum family family,
                   const struct action *wanted, struct resolution *resolution)
{
    struct action resolved = *wanted;
    enum health healths[MAX_NEXTHOPS];
    enum health best = HEALTH_WEAK;

    *resolution = (struct resolution){.action = {.type = wanted->type,
                                                 .has_metric = wanted->has_metric,
                                                 .metric = wanted->metric}};
    for (uint32_t i = 0; i < wanted->path_count; i++) {
        resolve(links, socket, &resolved, i);
        resolution->links[i] = resolved.paths[i].interface_index;
        healths[i] = health_of(links, family, &resolved.paths[i]);
        best = healths[i] > best ? healths[i] : best;
    }
    for (uint32_t i = 0; i < wanted->path_count; i++) {
        resolution->places[i] = -1;
        if (healths[i] == best)
            resolution->places[i] = place_path(&resolution->action, &resolved, i);
    }
}
