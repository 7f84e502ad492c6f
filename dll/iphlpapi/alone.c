#include <string.h>

#include "machine.h"

/* On the interface, or on any if that is 0. */
static const struct helper_address *own_address(const struct machine *machine,
                                                const struct prefix *address, uint32_t index)
{
    for (uint32_t i = 0; i < machine->addresses.count; i++) {
        const struct helper_address *own = rows_at(&machine->addresses, i);

        if (prefix_equal(&own->address, address) && (index == 0 || own->interface_index == index))
            return own;
    }
    return NULL;
}

static enum helper_status get_route(const struct machine *machine, const struct rows *routes,
                                    struct helper_route key, struct rows *rows)
{
    if (!machine_link(machine, key.nexthop.interface_index))
        return HELPER_NO_INTERFACE;
    if (own_address(machine, &key.nexthop.gateway, key.nexthop.interface_index))
        key.nexthop = (struct nexthop){.interface_index = key.nexthop.interface_index};
    for (uint32_t i = 0; i < routes->count; i++) {
        if (route_order(rows_at(routes, i), &key) == 0) {
            rows_add(rows, rows_at(routes, i));
            return HELPER_DONE;
        }
    }
    return HELPER_NO_ROW;
}

/* The row that Windows has for a loopback address, or for one of the machine's own. */
static bool find_local(const struct machine *machine, const struct prefix *destination,
                       uint32_t index, struct helper_route *route)
{
    static const struct prefix loopback = {FAMILY_IPV4, 8, {127}};
    const struct helper_address *own = own_address(machine, destination, index);
    const struct link *link = own ? machine_link(machine, own->interface_index) : NULL;

    for (uint32_t i = 0; i < machine->link_count && !link; i++) {
        if (machine->links[i].is_loopback && prefix_covers(&loopback, destination) &&
            (index == 0 || index == machine->links[i].index))
            link = &machine->links[i];
    }
    if (!link)
        return false;
    *route = kernel_route(own ? *destination : loopback, NULL, HELPER_DEFAULT_METRIC);
    route->nexthop.interface_index = link->index;
    if (destination->family == FAMILY_IPV4)
        memcpy(route->link_address, link->first_ipv4, IPV4_BYTES);
    return true;
}

static bool find_longest(const struct rows *routes, const struct prefix *destination,
                         uint32_t index, struct helper_route *best)
{
    /* An address of zeros is how programs ask for the default route, which then beats any other. */
    const bool is_unspecified = prefix_is_zero(destination);
    uint32_t best_merit = 0;

    for (uint32_t i = 0; i < routes->count; i++) {
        const struct helper_route *route = rows_at(routes, i);
        const uint32_t merit =
            is_unspecified && route->prefix.length == 0 ? UINT32_MAX : route->prefix.length + 1U;

        if ((index != 0 && route->nexthop.interface_index != index) ||
            !prefix_covers(&route->prefix, destination))
            continue;
        if (merit > best_merit || (merit == best_merit && route->metric < best->metric)) {
            *best = *route;
            best_merit = merit;
        }
    }
    return best_merit > 0;
}

/*
 * An address of the route's interface. One of the destination's scope is better than another, and
 * then the next hop itself, and then one on its subnet.
 */
static struct prefix choose_source(const struct machine *machine, const struct helper_route *route,
                                   const struct prefix *destination)
{
    const struct prefix hop =
        nexthop_has_gateway(&route->nexthop) ? route->nexthop.gateway : *destination;
    struct prefix source = {0};
    int best = -1;

    for (uint32_t i = 0; i < machine->addresses.count; i++) {
        const struct helper_address *own = rows_at(&machine->addresses, i);
        const struct prefix subnet = prefix_cut(own->address, own->subnet_length);
        const int merit = 4 * (is_link_local(&own->address) == is_link_local(destination)) +
                          2 * prefix_equal(&own->address, &hop) + prefix_covers(&subnet, &hop);

        if (own->interface_index == route->nexthop.interface_index && !own->tentative &&
            own->address.family == destination->family && merit > best) {
            source = own->address;
            best = merit;
        }
    }
    return source;
}

static enum helper_status find_best(const struct machine *machine, const struct rows *routes,
                                    const struct helper_lookup *lookup, struct rows *rows)
{
    uint32_t index = lookup->interface_index;
    union helper_item item = {.best.source = lookup->source};

    if (index != 0 && !machine_link(machine, index))
        return HELPER_NO_INTERFACE;
    if (lookup->source.length != 0) {
        const struct helper_address *own = own_address(machine, &lookup->source, index);

        if (!own)
            return HELPER_NO_SOURCE;
        index = own->interface_index;
    }
    if (!find_local(machine, &lookup->destination, index, &item.best.route) &&
        !find_longest(routes, &lookup->destination, index, &item.best.route))
        return HELPER_NO_ROUTE;
    if (lookup->source.length == 0)
        item.best.source = choose_source(machine, &item.best.route, &lookup->destination);
    rows_add(rows, &item);
    return HELPER_DONE;
}

static enum helper_status answer_from_routes(const struct machine *machine,
                                             const struct rows *routes,
                                             const struct helper_message *question,
                                             struct rows *rows)
{
    if (question->frame.code == HELPER_GET_ROUTE)
        return get_route(machine, routes, question->item.route, rows);
    if (question->frame.code == HELPER_FIND_BEST)
        return find_best(machine, routes, &question->item.lookup, rows);
    for (uint32_t i = 0; i < routes->count; i++) {
        const union helper_item *item = rows_at(routes, i);

        if (question->frame.code == HELPER_LIST_ROUTES ||
            prefix_equal(&item->route.prefix, &question->item.prefix))
            rows_add(rows, item);
    }
    return HELPER_DONE;
}

static enum helper_status answer_from(const struct machine *machine,
                                      const struct helper_message *question, struct rows *rows)
{
    const enum family family = question->item.family;

    if (family == FAMILY_IPV6 && !machine->has_ipv6)
        return HELPER_NO_FAMILY;
    if (question->frame.code == HELPER_LIST_INTERFACES) {
        machine_interfaces(machine, family, rows);
        return HELPER_DONE;
    }
    if (question->frame.code == HELPER_GET_INTERFACE) {
        const struct link *link = machine_link(machine, question->item.interface.index);

        if (link)
            rows_add(rows, &(union helper_item){.interface = machine_interface(link, family)});
        return link ? HELPER_DONE : HELPER_NO_INTERFACE;
    }

    struct rows routes = rows_of(HELPER_ROUTE);
    enum helper_status status = machine_routes(machine, family, &routes);

    if (status == HELPER_DONE)
        status = answer_from_routes(machine, &routes, question, rows);
    rows_free(&routes);
    return status;
}

enum helper_status alone_answer(const struct helper_message *question, struct rows *rows)
{
    struct machine machine;

    switch (question->frame.code) {
    case HELPER_CREATE_ROUTE:
    case HELPER_SET_ROUTE:
    case HELPER_DELETE_ROUTE:
    case HELPER_SET_INTERFACE:
    case HELPER_HOLD_FORWARDING:
        return HELPER_NOT_ALLOWED;
    case HELPER_RELEASE_FORWARDING: /* the hold ended with its run */
        return HELPER_DONE;
    default:
        break;
    }

    enum helper_status status = machine_read(&machine);

    if (status == HELPER_DONE)
        status = answer_from(&machine, question, rows);
    machine_free(&machine);
    return status;
}
