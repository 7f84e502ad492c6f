/* Resolves each next hop by itself, and then keeps those that are in the best health. */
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
    struct kroute kroute;

    if (is_link_local(gateway) || links_table_may_cover(links, gateway) ||
        kroute_lookup(socket, gateway, &kroute) != 0 || kroute.is_multipath ||
        !nexthops_are_on_link(&kroute.nexthops))
        return 0;

    const struct link *link = links_find(links, kroute.nexthops.at[0].interface_index);

    return link && link->up ? link->index : 0;
}

/* Rewrites the next hop at that place. */
static void resolve(const struct links *links, struct mnl_socket *socket, struct nexthops *nexthops,
                    uint32_t place)
{
    struct nexthop *nexthop = &nexthops->at[place];

    if (!nexthop_has_gateway(nexthop) || nexthops->adopted)
        return;

    const struct prefix gateway = nexthop->gateway;
    const struct link *link = nexthop->interface_index ? links_find(links, nexthop->interface_index)
                                                       : links_find_owner(links, &gateway);

    /* For IPv4 the kernel does this itself. */
    if (link && gateway.family == FAMILY_IPV6 && link_owns(link, &gateway)) {
        *nexthop = (struct nexthop){.interface_index = link->index};
    } else if (nexthop->interface_index == 0) {
        nexthop->interface_index = link ? link->index : expected_link(links, socket, &gateway);
        nexthops->unpinned |= (uint8_t)(1U << place);
    } else if (link && !is_link_local(&gateway) && !link_has_on_subnet(link, &gateway) &&
               (nexthops->has_metric || link_has_family(link, gateway.family))) {
        nexthops->onlink |= (uint8_t)(1U << place);
    }
}

/* A link that we do not know is left to the kernel, which says what is wrong. */
static enum health health_of(const struct links *links, enum family family,
                             const struct nexthop *nexthop)
{
    const struct link *link = links_find(links, nexthop->interface_index);

    if (!link)
        return nexthop->interface_index == 0 ? HEALTH_SOUND : HEALTH_WEAK;
    if (!link->up)
        return HEALTH_DOWN;
    if (!link->carrier ||
        (family == FAMILY_IPV4 ? link->lost_its_ipv4 : link_is_too_small_for_ipv6(link)))
        return HEALTH_WEAK;
    return nexthop_has_gateway(nexthop) && nexthop->gateway.family == FAMILY_IPV4 &&
                   !link_has_family(link, FAMILY_IPV4)
               ? HEALTH_WEAK
               : HEALTH_SOUND;
}

/* Two hops that come to the same next hop are one. */
static int8_t place_nexthop(struct nexthops *nexthops, const struct nexthops *from,
                            uint32_t from_place)
{
    uint32_t place = 0;

    while (place < nexthops->count &&
           memcmp(&nexthops->at[place], &from->at[from_place], sizeof *from->at) != 0)
        place++;
    if (place == nexthops->count)
        nexthops_add(nexthops, from, from_place);
    return (int8_t)place;
}

void resolve_nexthops(const struct links *links, struct mnl_socket *socket, enum family family,
                      const struct nexthops *wanted, struct resolution *resolution)
{
    struct nexthops resolved = *wanted;
    enum health healths[MAX_NEXTHOPS];
    enum health best = HEALTH_WEAK;

    *resolution = (struct resolution){.nexthops = {.type = wanted->type,
                                                   .has_metric = wanted->has_metric,
                                                   .metric = wanted->metric}};
    for (uint32_t i = 0; i < wanted->count; i++) {
        resolve(links, socket, &resolved, i);
        resolution->links[i] = resolved.at[i].interface_index;
        healths[i] = health_of(links, family, &resolved.at[i]);
        best = healths[i] > best ? healths[i] : best;
    }
    for (uint32_t i = 0; i < wanted->count; i++) {
        resolution->places[i] = -1;
        if (healths[i] == best)
            resolution->places[i] = place_nexthop(&resolution->nexthops, &resolved, i);
    }
}
