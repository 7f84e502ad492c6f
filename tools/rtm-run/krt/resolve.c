/* Resolves each next hop by itself, and then keeps those that are in the best health. */
#include "rtm-run/krt/resolve.h"

#include "rtm-run/netlink/kroute.h"

void subnets_add(struct subnets *subnets, const struct prefix *prefix, uint32_t link)
{
    if (subnets->count < MAX_SUBNETS)
        subnets->at[subnets->count] = (struct subnet){*prefix, link};
    subnets->count += subnets->count <= MAX_SUBNETS;
}

bool subnets_cover(const struct subnets *subnets, const struct prefix *prefix, uint32_t link)
{
    if (subnets->count > MAX_SUBNETS)
        return true;
    for (const struct subnet *each = subnets->at; each < subnets->at + subnets->count; each++) {
        if ((link == 0 || link == each->link) && each->prefix.length <= prefix->length &&
            prefix_covers(&each->prefix, prefix))
            return true;
    }
    return false;
}

/*
 * The link that the kernel will choose for a gateway, or 0 if a lookup cannot tell. That is so if
 * the lookup finds a route with a gateway, which the kernel passes over, or the run's table may
 * decide.
 */
static uint32_t expected_link(const struct resolver *resolver, const struct prefix *gateway)
{
    struct kroute kroute;

    if (is_link_local(gateway) || subnets_cover(&resolver->in_table, gateway, 0) ||
        kroute_lookup(resolver->socket, gateway, &kroute) != 0 || kroute.is_multipath ||
        kroute.metric >= UPPER_HALF_METRIC || !nexthops_are_on_link(&kroute.nexthops))
        return 0;

    const struct link *link = links_find(resolver->links, kroute.nexthops.at[0].interface_index);

    return link && link->up ? link->index : 0;
}

/* Rewrites the next hop at that place. */
static void resolve(const struct resolver *resolver, struct nexthops *nexthops, uint32_t place)
{
    const struct links *links = resolver->links;
    struct nexthop *nexthop = &nexthops->at[place];

    if (!nexthop_has_gateway(nexthop) || nexthops->adopted)
        return;

    const struct prefix gateway = nexthop->gateway;
    const struct link *link = nexthop->interface_index ? links_find(links, nexthop->interface_index)
                                                       : links_find_owner(links, &gateway);

    /* A gateway that is the link's own address means on-link. For IPv4 the kernel knows that. */
    if (link && gateway.family == FAMILY_IPV6 && link_owns(link, &gateway)) {
        *nexthop = (struct nexthop){.interface_index = link->index};
    } else if (nexthop->interface_index == 0) {
        nexthop->interface_index = link ? link->index : expected_link(resolver, &gateway);
        nexthops->unpinned |= (uint8_t)(1U << place);
    } else if (link && !is_link_local(&gateway) &&
               (!link_has_on_subnet(link, &gateway) || link->lacks_subnet_routes) &&
               (nexthops->has_metric || link_has_family(link, gateway.family))) {
        nexthops->onlink |= (uint8_t)(1U << place);
    }
}

enum health link_health(const struct link *link, enum family family)
{
    if (!link->up)
        return HEALTH_DOWN;
    return !link->carrier || (family == FAMILY_IPV4 ? link->lost_its_ipv4 : link->ipv6_is_off)
               ? HEALTH_WEAK
               : HEALTH_SOUND;
}

/* A link that we do not know is left to the kernel, which says what is wrong. */
static enum health health_of(const struct links *links, enum family family,
                             const struct nexthop *nexthop)
{
    const struct link *link = links_find(links, nexthop->interface_index);

    if (!link)
        return nexthop->interface_index == 0 ? HEALTH_SOUND : HEALTH_WEAK;

    const enum health health = link_health(link, family);

    return health == HEALTH_SOUND && nexthop_has_gateway(nexthop) &&
                   nexthop->gateway.family == FAMILY_IPV4 && !link_has_family(link, FAMILY_IPV4)
               ? HEALTH_WEAK
               : health;
}

static bool may_be_on_some_link(const struct resolver *resolver, const struct prefix *gateway)
{
    for (uint32_t i = 0; i < resolver->links->count; i++) {
        const struct link *link = &resolver->links->at[i];

        if (link_is_connected(link) && link_has_on_subnet(link, gateway))
            return true;
    }
    return subnets_cover(&resolver->in_table, gateway, 0);
}

enum health resolve_health(const struct resolver *resolver, enum family family,
                           const struct nexthops *wanted)
{
    struct nexthops resolved = *wanted;
    enum health best = wanted->type == ROUTE_UNICAST ? HEALTH_DOWN : HEALTH_SOUND;

    for (uint32_t i = 0; i < wanted->count && best != HEALTH_SOUND; i++) {
        const struct nexthop *nexthop = &resolved.at[i];

        resolve(resolver, &resolved, i);

        const enum health health =
            nexthop->interface_index == 0 && !may_be_on_some_link(resolver, &nexthop->gateway)
                ? HEALTH_WEAK
                : health_of(resolver->links, family, nexthop);

        best = health > best ? health : best;
    }
    return best;
}

/* Two next hops that resolve to the same one share a place. */
static int8_t place_nexthop(struct nexthops *nexthops, const struct nexthops *from,
                            uint32_t from_place)
{
    uint32_t place = 0;

    while (place < nexthops->count && !nexthop_equal(&nexthops->at[place], &from->at[from_place]))
        place++;
    if (place == nexthops->count)
        nexthops_add(nexthops, from, from_place);
    return (int8_t)place;
}

struct nexthops *resolve_nexthops(const struct resolver *resolver, enum family family,
                                  const struct nexthops *wanted, uint32_t links[MAX_NEXTHOPS],
                                  int8_t places[MAX_NEXTHOPS])
{
    struct nexthops resolved = *wanted;
    struct nexthops sent = {
        .type = wanted->type, .has_metric = wanted->has_metric, .metric = wanted->metric};
    enum health healths[MAX_NEXTHOPS];
    enum health best = HEALTH_WEAK;

    for (uint32_t i = 0; i < wanted->count; i++) {
        resolve(resolver, &resolved, i);
        links[i] = resolved.at[i].interface_index;
        healths[i] = health_of(resolver->links, family, &resolved.at[i]);
        best = healths[i] > best ? healths[i] : best;
    }
    for (uint32_t i = 0; i < wanted->count; i++)
        places[i] = (int8_t)(healths[i] == best ? place_nexthop(&sent, &resolved, i) : -1);
    return sent.type != ROUTE_UNICAST || sent.count > 0 ? nexthops_intern(&sent) : NULL;
}
