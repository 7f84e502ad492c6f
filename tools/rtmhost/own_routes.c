/*
 * Lists the routes that the manager should have now. table.c then makes rtm.dll agree with the
 * list.
 */
#include "own_routes.h"

#include "../common/output.h"
#include "addresses.h"
#include "state.h"
#include "table.h"

enum {
    BOTH_VIEWS = RTM_VIEW_MASK_UCAST | RTM_VIEW_MASK_MCAST
};

struct added_route {
    struct static_route route;
    uint32_t interface_index;
    uint32_t source; /* the protocol that learned it, or PROTO_IP_NETMGMT */
};

static SRWLOCK lock = SRWLOCK_INIT; /* guards `added` and the table; taken before state.lock */
static struct {
    LIST_OF(struct added_route);
} added;

static void want_local(struct table_routes *wanted, uint32_t interface_index,
                       const struct prefix *address, struct prefix dest, uint16_t flags)
{
    *LIST_ADD(wanted) = (struct table_route){
        .protocol = PROTO_IP_LOCAL,
        .interface_index = interface_index,
        .gateway = host_of(*address),
        .dest = without_host_bits(dest),
        .metric = 1,
        .preference = config_preference(&state.config, dest.family, PROTO_IP_LOCAL),
        .views = flags & RTM_ROUTE_FLAGS_LOCAL ? BOTH_VIEWS : RTM_VIEW_MASK_UCAST,
        .flags = flags,
    };
}

static void want_address(struct table_routes *wanted, uint32_t index, const struct prefix *address)
{
    /*
     * A /32 or /128 address is its own subnet, and gets one route with both flags. Given two
     * routes, protocols would see only the best, and would not announce it.
     */
    if (address->length == full_length(address->family)) {
        want_local(wanted, index, address, *address,
                   RTM_ROUTE_FLAGS_LOCAL | RTM_ROUTE_FLAGS_MYSELF);
        return;
    }
    want_local(wanted, index, address, *address, RTM_ROUTE_FLAGS_LOCAL);
    want_local(wanted, index, address, host_of(*address), RTM_ROUTE_FLAGS_MYSELF);
    if (address->family != FAMILY_IPV4)
        return;

    /* A subnet of a class A, B or C network also has the broadcast to all of that network. */
    const uint32_t class_length =
        8U * (1U + (address->bytes[0] >= 128) + (address->bytes[0] >= 192));
    if (address->length > class_length)
        want_local(wanted, index, address,
                   ipv4_address(ipv4_bits(address) | ~RTM_IPV4_MASK_FROM_LEN(class_length)),
                   RTM_ROUTE_FLAGS_ONES_NETBC);
}

static void want_interface(struct table_routes *wanted, const struct interface *interface,
                           enum family family)
{
    static const struct prefix multicast[FAMILY_COUNT] = {{FAMILY_IPV4, 4, {224}},
                                                          {FAMILY_IPV6, 8, {0xFF}}};
    const struct addresses *addresses = &interface->addresses[family];
    const uint32_t index = interface->index;

    for (size_t i = 0; i < addresses->count; i++) {
        if (!is_loopback(&addresses->at[i]))
            want_address(wanted, index, &addresses->at[i]);
    }
    if (addresses->count == 0 || interface->type == IF_TYPE_SOFTWARE_LOOPBACK)
        return;
    want_local(wanted, index, addresses->at, multicast[family], RTM_ROUTE_FLAGS_MCAST);
    if (family != FAMILY_IPV4)
        return;
    want_local(wanted, index, addresses->at, ipv4_address(UINT32_MAX), RTM_ROUTE_FLAGS_LIMITED_BC);
    if (interface->far_end != 0)
        want_local(wanted, index, addresses->at, ipv4_address(interface->far_end),
                   RTM_ROUTE_FLAGS_LOCAL);
}

static void want_loopback(struct table_routes *wanted)
{
    static const struct prefix ipv4 = {FAMILY_IPV4, 8, {127, 0, 0, 1}};
    static const struct prefix ipv6 = {FAMILY_IPV6, 128, {[15] = 1}};
    uint32_t index = 1;

    for (size_t i = 0; i < state.interfaces.count; i++) {
        if (state.interfaces.at[i].type == IF_TYPE_SOFTWARE_LOOPBACK)
            index = state.interfaces.at[i].index;
    }
    want_local(wanted, index, &ipv4, ipv4, RTM_ROUTE_FLAGS_LOOPBACK);
    want_local(wanted, index, &ipv6, ipv6, RTM_ROUTE_FLAGS_LOOPBACK);
}

/* The interface with the narrowest subnet that holds the gateway. */
static const struct interface *interface_reaching(const struct prefix *gateway)
{
    const struct interface *best = NULL;
    uint8_t best_length = 0;

    for (size_t i = 0; i < state.interfaces.count; i++) {
        const struct interface *interface = &state.interfaces.at[i];
        const struct addresses *addresses = &interface->addresses[gateway->family];

        if (gateway->family == FAMILY_IPV4 && interface->far_end != 0 &&
            interface->far_end == ipv4_bits(gateway))
            return interface;
        for (size_t j = 0; j < addresses->count; j++) {
            if (addresses->at[j].length >= best_length &&
                prefix_covers(&addresses->at[j], gateway)) {
                best = interface;
                best_length = addresses->at[j].length;
            }
        }
    }
    return best;
}

static const struct interface *interface_for(const struct static_route *route)
{
    if (route->interface.text[0] != '\0')
        return interfaces_find_named(&state.interfaces, &route->interface);
    return route->blackhole ? NULL : interface_reaching(&route->gateway);
}

/* A gateway is out of reach until the interface has an address of its family. */
static bool can_carry(const struct interface *interface, const struct static_route *route)
{
    return route->blackhole || (interface && interface_is_up(interface) &&
                                (is_unspecified(&route->gateway) ||
                                 interface->addresses[route->gateway.family].count > 0));
}

static void want_static(struct table_routes *wanted, const struct static_route *route,
                        const struct interface *interface)
{
    const uint16_t reach =
        is_unspecified(&route->gateway) ? RTM_ROUTE_FLAGS_LOCAL : RTM_ROUTE_FLAGS_REMOTE;

    if (!can_carry(interface, route))
        return;
    *LIST_ADD(wanted) = (struct table_route){
        .protocol = route->protocol,
        .interface_index = interface ? interface->index : 0,
        .gateway = route->gateway,
        .dest = route->dest,
        .metric = route->metric,
        .preference = route->has_preference
                          ? route->preference
                          : config_preference(&state.config, route->dest.family, route->protocol),
        .views = BOTH_VIEWS,
        .flags = route->blackhole ? RTM_ROUTE_FLAGS_BLACKHOLE : reach,
    };
}

static void update_and_unlock(void)
{
    struct table_routes wanted = {0};

    AcquireSRWLockShared(&state.lock);
    want_loopback(&wanted);
    for (size_t i = 0; i < state.interfaces.count; i++) {
        want_interface(&wanted, &state.interfaces.at[i], FAMILY_IPV4);
        want_interface(&wanted, &state.interfaces.at[i], FAMILY_IPV6);
    }
    for (size_t i = 0; i < state.config.routes.count; i++)
        want_static(&wanted, &state.config.routes.at[i], interface_for(&state.config.routes.at[i]));
    for (size_t i = 0; i < added.count; i++)
        want_static(&wanted, &added.at[i].route,
                    interfaces_find(&state.interfaces, added.at[i].interface_index));
    ReleaseSRWLockShared(&state.lock);

    table_replace(&wanted);
    ReleaseSRWLockExclusive(&lock);
}

void own_routes_update(void)
{
    AcquireSRWLockExclusive(&lock);
    update_and_unlock();
}

void own_routes_withdraw(void)
{
    AcquireSRWLockExclusive(&lock);
    table_replace(&(struct table_routes){0});
    ReleaseSRWLockExclusive(&lock);
}

void own_routes_report_waiting(void)
{
    for (size_t i = 0; i < state.config.routes.count; i++) {
        const struct static_route *route = &state.config.routes.at[i];
        const struct prefix_text dest = prefix_to_text(&route->dest);

        if (can_carry(interface_for(route), route))
            continue;
        if (route->interface.text[0] != '\0')
            message("rtmhost: the route to %s waits for interface %s", dest.text,
                    route->interface.text);
        else
            message("rtmhost: the route to %s waits for an interface that reaches %s", dest.text,
                    address_to_text(&route->gateway).text);
    }
}

bool own_routes_make_autostatic(enum family family, uint32_t protocol, uint32_t interface_index)
{
    struct table_routes learned;

    if (!table_read(family, protocol, &learned)) {
        LIST_CLEAR(&learned);
        return false;
    }
    AcquireSRWLockExclusive(&lock);
    for (size_t i = added.count; i-- > 0;) {
        const struct added_route *old = &added.at[i];

        if (old->source == protocol && old->interface_index == interface_index &&
            old->route.dest.family == family)
            added.at[i] = added.at[--added.count];
    }
    for (size_t i = 0; i < learned.count; i++) {
        const struct table_route *route = &learned.at[i];

        if (route->interface_index == interface_index &&
            !(route->flags & RTM_ROUTE_FLAGS_FORWARDING))
            *LIST_ADD(&added) = (struct added_route){{.dest = route->dest,
                                                      .gateway = route->gateway,
                                                      .protocol = PROTO_IP_NT_AUTOSTATIC,
                                                      .metric = route->metric},
                                                     interface_index,
                                                     protocol};
    }
    update_and_unlock();
    LIST_CLEAR(&learned);
    return true;
}

static bool forget_managed(const struct static_route *route, uint32_t interface_index)
{
    for (size_t i = 0; i < added.count; i++) {
        const struct added_route *old = &added.at[i];

        if (old->source == PROTO_IP_NETMGMT && old->interface_index == interface_index &&
            prefix_equal(&old->route.dest, &route->dest) &&
            prefix_equal(&old->route.gateway, &route->gateway)) {
            added.at[i] = added.at[--added.count];
            return true;
        }
    }
    return false;
}

void own_routes_set_managed(const struct static_route *route, uint32_t interface_index)
{
    struct added_route managed = {*route, interface_index, PROTO_IP_NETMGMT};

    managed.route.protocol = PROTO_IP_NETMGMT;
    AcquireSRWLockExclusive(&lock);
    forget_managed(route, interface_index);
    *LIST_ADD(&added) = managed;
    update_and_unlock();
}

bool own_routes_delete_managed(const struct static_route *route, uint32_t interface_index)
{
    AcquireSRWLockExclusive(&lock);
    const bool found = forget_managed(route, interface_index);
    update_and_unlock();
    return found;
}
