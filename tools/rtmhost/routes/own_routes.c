/*
 * Lists the routes that the manager should have now. table.c then makes rtm.dll agree with the
 * list.
 */
#include "rtmhost/routes/own_routes.h"

#include "lib/base/tree.h"
#include "rtmhost/base/log.h"
#include "rtmhost/routes/lookup.h"
#include "rtmhost/routes/state.h"

enum {
    BOTH_VIEWS = RTM_VIEW_MASK_UCAST | RTM_VIEW_MASK_MCAST
};

struct autostatic_route {
    struct static_route route;
    uint32_t interface_index;
    uint32_t source; /* the protocol that learned it */
};

struct managed_route {
    struct tree_node node;
    struct static_route route;
    uint32_t interface_index;
    struct own_route wanted; /* as table.c last got it; it has no hops while out of reach */
};

static int32_t order_managed(const struct tree_node *a, const struct tree_node *b)
{
    const struct managed_route *x = CONST_CONTAINER_OF(a, struct managed_route, node);
    const struct managed_route *y = CONST_CONTAINER_OF(b, struct managed_route, node);
    int32_t order = prefix_order(&x->route.dest, &y->route.dest);

    order = order ? order : prefix_order(&x->route.gateway, &y->route.gateway);
    return order ? order : order_numbers(x->interface_index, y->interface_index);
}

static SRWLOCK lock = SRWLOCK_INIT; /* guards the variables below, and table.c's */
static struct state state;          /* held for as long as the lock is */
static struct {
    ARRAY_OF(struct autostatic_route);
} autostatic;
static struct tree managed = {.order = order_managed};
static struct gateways gateways;

static void lock_routes(void)
{
    AcquireSRWLockExclusive(&lock);
    state = state_hold();
}

static void unlock_routes(void)
{
    state_release(&state);
    ReleaseSRWLockExclusive(&lock);
}

static void want_local(struct own_routes *wanted, uint32_t interface_index,
                       const struct prefix *address, struct prefix dest, uint16_t flags)
{
    *ARRAY_ADD(wanted) = (struct own_route){
        .protocol = PROTO_IP_LOCAL,
        .hops = {1, {{.gateway = host_of(*address), .interface_index = interface_index}}},
        .dest = without_host_bits(dest),
        .metric = 1,
        .preference = config_preference(state.routing, dest.family, PROTO_IP_LOCAL),
        .views = flags & RTM_ROUTE_FLAGS_LOCAL ? BOTH_VIEWS : RTM_VIEW_MASK_UCAST,
        .flags = flags,
    };
}

static void want_address(struct own_routes *wanted, uint32_t index, const struct prefix *address)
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

static void want_interface(struct own_routes *wanted, const struct interface *interface,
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

static const struct prefix loopback[FAMILY_COUNT] = {{FAMILY_IPV4, 8, {127, 0, 0, 1}},
                                                     {FAMILY_IPV6, 128, {[15] = 1}}};

static uint32_t loopback_index(void)
{
    for (size_t i = 0; i < state.interfaces->count; i++) {
        if (state.interfaces->at[i].type == IF_TYPE_SOFTWARE_LOOPBACK)
            return state.interfaces->at[i].index;
    }
    return 1;
}

/* The interface with the narrowest subnet that holds the gateway. */
static const struct interface *interface_reaching(const struct prefix *gateway)
{
    const struct interface *best = NULL;
    uint8_t best_length = 0;

    for (size_t i = 0; i < state.interfaces->count; i++) {
        const struct interface *interface = &state.interfaces->at[i];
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

/* NULL for a blackhole, and for a gateway that is on no link. */
static const struct interface *interface_for(const struct static_route *path)
{
    if (path->interface.text[0] != '\0')
        return interfaces_find_named(state.interfaces, &path->interface);
    return path->blackhole ? NULL : interface_reaching(&path->gateway);
}

static bool relies_on_learned_route(const struct static_route *path)
{
    return !path->blackhole && path->interface.text[0] == '\0' &&
           !interface_reaching(&path->gateway);
}

/* A gateway is out of reach until the interface has an address of its family. */
static void add_link_hop(struct table_hops *hops, const struct static_route *path,
                         const struct interface *interface)
{
    if (interface && interface_is_up(interface) &&
        (prefix_is_zero(&path->gateway) || interface->addresses[path->gateway.family].count > 0))
        table_hops_add(hops, &(struct table_hop){path->gateway, 0, interface->index});
}

/* Some protocols read a route's first hop without counting, so a blackhole has the loopback. */
static void add_hops(struct table_hops *hops, const struct static_route *path)
{
    if (path->blackhole)
        table_hops_add(
            hops, &(struct table_hop){host_of(loopback[path->dest.family]), 0, loopback_index()});
    else if (relies_on_learned_route(path))
        gateways_add_hops(&gateways, &path->gateway, hops);
    else
        add_link_hop(hops, path, interface_for(path));
}

static struct own_route static_over(const struct static_route *route, const struct table_hops *hops)
{
    const uint16_t reach =
        prefix_is_zero(&route->gateway) ? RTM_ROUTE_FLAGS_LOCAL : RTM_ROUTE_FLAGS_REMOTE;

    return (struct own_route){
        .protocol = route->protocol,
        .hops = *hops,
        .dest = route->dest,
        .metric = route->metric,
        .preference = route->has_preference
                          ? route->preference
                          : config_preference(state.routing, route->dest.family, route->protocol),
        .views = BOTH_VIEWS,
        .flags = route->blackhole ? RTM_ROUTE_FLAGS_BLACKHOLE : reach,
    };
}

static struct own_route static_on_link(const struct static_route *route, uint32_t interface_index)
{
    struct table_hops hops = {0};

    add_link_hop(&hops, route, interfaces_find(state.interfaces, interface_index));
    return static_over(route, &hops);
}

static void want_if_reachable(struct own_routes *wanted, struct own_route route)
{
    if (route.hops.count > 0)
        *ARRAY_ADD(wanted) = route;
}

static void want_managed(struct own_routes *wanted)
{
    static const struct managed_route least;

    for (struct tree_node *node = tree_next(&managed, &least.node, true); node;
         node = tree_next(&managed, node, false)) {
        struct managed_route *each = CONTAINER_OF(node, struct managed_route, node);

        each->wanted = static_on_link(&each->route, each->interface_index);
        want_if_reachable(wanted, each->wanted);
    }
}

static void want_configured(struct own_routes *wanted, const struct static_routes *routes)
{
    for (size_t first = 0, count; first < routes->count; first += count) {
        struct table_hops hops = {0};

        count = path_count(routes, first);
        for (size_t i = first; i < first + count; i++)
            add_hops(&hops, &routes->at[i]);
        want_if_reachable(wanted, static_over(&routes->at[first], &hops));
    }
}

static void resolve_gateways(void)
{
    struct addresses remote = {0};

    for (size_t i = 0; i < state.routing->routes.count; i++) {
        if (relies_on_learned_route(&state.routing->routes.at[i]))
            *ARRAY_ADD(&remote) = state.routing->routes.at[i].gateway;
    }
    gateways_set(&gateways, &remote);
    ARRAY_CLEAR(&remote);
}

static void update(void)
{
    struct own_routes wanted = {0};

    resolve_gateways();
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        want_local(&wanted, loopback_index(), &loopback[family], loopback[family],
                   RTM_ROUTE_FLAGS_LOOPBACK);
        for (size_t i = 0; i < state.interfaces->count; i++)
            want_interface(&wanted, &state.interfaces->at[i], family);
    }
    want_configured(&wanted, &state.routing->routes);
    for (size_t i = 0; i < autostatic.count; i++)
        want_if_reachable(
            &wanted, static_on_link(&autostatic.at[i].route, autostatic.at[i].interface_index));
    want_managed(&wanted);
    table_replace(&wanted);
}

void own_routes_follow_gateways(void)
{
    lock_routes();
    if (gateways_resolve(&gateways))
        update();
    unlock_routes();
}

void own_routes_update(void)
{
    lock_routes();
    update();
    unlock_routes();
}

void own_routes_withdraw(void)
{
    lock_routes();
    table_replace(&(struct own_routes){0});
    unlock_routes();
}

void own_routes_report_waiting(void)
{
    lock_routes();
    for (size_t i = 0; i < state.routing->routes.count; i++) {
        const struct static_route *path = &state.routing->routes.at[i];
        const struct prefix_text dest = prefix_to_text(&path->dest);
        struct table_hops hops = {0};

        add_hops(&hops, path);
        if (hops.count > 0)
            continue;
        if (path->interface.text[0] != '\0')
            log_warning("the route to %s waits for interface %s", dest.text, path->interface.text);
        else
            log_warning(
                "the route to %s waits for an interface that reaches %s, or a learned route",
                dest.text, address_to_text(&path->gateway).text);
    }
    unlock_routes();
}

bool own_routes_make_autostatic(enum family family, uint32_t protocol, uint32_t interface_index)
{
    struct table_routes learned;

    if (!lookup_all(family, protocol, &learned)) {
        ARRAY_CLEAR(&learned);
        return false;
    }
    lock_routes();
    for (size_t i = autostatic.count; i-- > 0;) {
        const struct autostatic_route *old = &autostatic.at[i];

        if (old->source == protocol && old->interface_index == interface_index &&
            old->route.dest.family == family)
            autostatic.at[i] = autostatic.at[--autostatic.count];
    }
    for (size_t i = 0; i < learned.count; i++) {
        const struct table_route *route = &learned.at[i];

        if (route->hop.interface_index == interface_index &&
            !(route->flags & RTM_ROUTE_FLAGS_FORWARDING))
            *ARRAY_ADD(&autostatic) = (struct autostatic_route){{.dest = route->dest,
                                                                 .gateway = route->hop.gateway,
                                                                 .protocol = PROTO_IP_NT_AUTOSTATIC,
                                                                 .metric = route->metric},
                                                                interface_index,
                                                                protocol};
    }
    update();
    unlock_routes();
    ARRAY_CLEAR(&learned);
    return true;
}

/* Takes the record with the same key out of the tree. NULL if there is none. */
static struct managed_route *take_managed(const struct managed_route *key)
{
    struct tree_node *node = tree_find(&managed, &key->node);

    if (!node)
        return NULL;
    tree_remove(&managed, node);
    return CONTAINER_OF(node, struct managed_route, node);
}

static void discard_managed(struct managed_route *old)
{
    if (old && old->wanted.hops.count > 0)
        table_remove(&old->wanted);
    free(old);
}

void own_routes_set_managed(const struct static_route *route, uint32_t interface_index)
{
    struct managed_route *fresh = allocate_zeroed(sizeof *fresh);

    fresh->route = *route;
    fresh->route.protocol = PROTO_IP_NETMGMT;
    fresh->interface_index = interface_index;
    lock_routes();

    struct managed_route *old = take_managed(fresh);

    tree_insert(&managed, &fresh->node);
    fresh->wanted = static_on_link(&fresh->route, interface_index);
    if (fresh->wanted.hops.count > 0)
        table_add(&fresh->wanted);
    discard_managed(old);
    unlock_routes();
}

bool own_routes_delete_managed(const struct static_route *route, uint32_t interface_index)
{
    const struct managed_route key = {.route = *route, .interface_index = interface_index};

    lock_routes();

    struct managed_route *old = take_managed(&key);
    const bool found = old != NULL;

    discard_managed(old);
    unlock_routes();
    return found;
}
