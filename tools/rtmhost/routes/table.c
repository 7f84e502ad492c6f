/* Keeps the manager's routes in rtm.dll's table, and counts who wants each route and hop. */
#include "rtmhost/routes/table.h"

#include <rtmimport.h>
#include <string.h>

#include "lib/base/tree.h"
#include "lib/net/net_address.h"
#include "lib/text/wide.h"
#include "rtmhost/base/log.h"

/* A next hop belongs to one entity, which knows it by its gateway and interface. */
struct hop_name {
    uint32_t protocol;
    uint32_t family;
    struct table_hop hop; /* with no flags */
};

struct installed_hop {
    struct tree_node node;
    struct hop_name name;
    size_t routes;
};

struct installed_route {
    struct tree_node node;
    struct own_route route;
    RTM_ROUTE_HANDLE handle;
    size_t wishes; /* equal routes are one in the table */
};

static int32_t order_hops(const struct tree_node *a, const struct tree_node *b)
{
    return memcmp(&CONST_CONTAINER_OF(a, struct installed_hop, node)->name,
                  &CONST_CONTAINER_OF(b, struct installed_hop, node)->name,
                  sizeof(struct hop_name));
}

static int compare_routes(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct own_route));
}

static int32_t order_routes(const struct tree_node *a, const struct tree_node *b)
{
    return compare_routes(&CONST_CONTAINER_OF(a, struct installed_route, node)->route,
                          &CONST_CONTAINER_OF(b, struct installed_route, node)->route);
}

static const uint32_t own_protocols[] = {PROTO_IP_LOCAL, PROTO_IP_NETMGMT, PROTO_IP_NT_AUTOSTATIC,
                                         PROTO_IP_NT_STATIC, PROTO_IP_NT_STATIC_NON_DOD};

/* The entities register before any protocol loads, because registering calls other entities. */
static RTM_ENTITY_HANDLE entities[FAMILY_COUNT][COUNT_OF(own_protocols)];
static UINT max_hops;
static struct tree installed_routes = {.order = order_routes};
static struct tree installed_hops = {.order = order_hops};

RTM_ENTITY_HANDLE table_entity(enum family family, uint32_t protocol)
{
    size_t i = COUNT_OF(own_protocols) - 1;

    while (i > 0 && own_protocols[i] != protocol)
        i--;
    return entities[family][i];
}

size_t table_max_hops(void)
{
    return max_hops;
}

static bool register_entity(enum family family, uint32_t protocol, uint32_t instance,
                            RTM_ENTITY_HANDLE *entity, struct problem *problem)
{
    RTM_ENTITY_INFO info = {.AddressFamily = address_family(family),
                            .EntityId.EntityProtocolId = protocol,
                            .EntityId.EntityInstanceId = instance};
    RTM_REGN_PROFILE profile;

    if (!succeeded(RtmRegisterEntity(&info, NULL, NULL, FALSE, &profile, entity),
                   "RtmRegisterEntity", problem))
        return false;
    if (profile.MaxNextHopsInRoute > max_hops)
        max_hops = profile.MaxNextHopsInRoute;
    return true;
}

bool table_open(struct problem *problem)
{
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        /* The opener's id keeps the kernel's connected routes out. No protocol sees it. */
        RTM_ENTITY_HANDLE opener;

        if (!register_entity(family, PROTO_IP_LOCAL, RTM_ROUTER_MANAGER_INSTANCE, &opener, problem))
            return false;
        for (size_t i = 0; i < COUNT_OF(own_protocols); i++) {
            if (!register_entity(family, own_protocols[i], 0, &entities[family][i], problem))
                return false;
        }
        RtmDeregisterEntity(opener);
    }
    return true;
}

void table_close(void)
{
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        for (size_t i = 0; i < COUNT_OF(own_protocols); i++)
            RtmDeregisterEntity(entities[family][i]);
    }
}

void table_hops_add(struct table_hops *hops, const struct table_hop *hop)
{
    for (size_t i = 0; i < hops->count; i++) {
        if (hops->at[i].interface_index == hop->interface_index &&
            prefix_equal(&hops->at[i].gateway, &hop->gateway))
            return;
    }
    if (hops->count < MAX_NEXTHOPS)
        hops->at[hops->count++] = *hop;
}

static RTM_NEXTHOP_INFO hop_info(const struct table_hop *hop)
{
    return (RTM_NEXTHOP_INFO){.NextHopAddress = to_net_address(&hop->gateway),
                              .InterfaceIndex = hop->interface_index,
                              .Flags = hop->flags};
}

static DWORD install(const struct own_route *route, RTM_ROUTE_HANDLE *handle)
{
    RTM_ENTITY_HANDLE entity = table_entity(route->dest.family, route->protocol);
    RTM_NET_ADDRESS dest = to_net_address(&route->dest);
    RTM_ROUTE_CHANGE_FLAGS change = RTM_ROUTE_CHANGE_NEW;
    RTM_ROUTE_INFO *info =
        allocate_zeroed(sizeof *info + MAX_NEXTHOPS * sizeof(RTM_NEXTHOP_HANDLE));
    RTM_NEXTHOP_HANDLE *handles = info->NextHopsList.NextHops;
    USHORT count = 0;
    DWORD status = NO_ERROR;

    while (count < route->hops.count && status == NO_ERROR) {
        RTM_NEXTHOP_INFO hop = hop_info(&route->hops.at[count]);
        RTM_NEXTHOP_CHANGE_FLAGS hop_change = 0;

        status = RtmAddNextHop(entity, &hop, &handles[count], &hop_change);
        if (status == NO_ERROR)
            count++;
    }
    info->Flags = route->flags;
    info->PrefInfo = (RTM_PREF_INFO){route->metric, route->preference};
    info->BelongsToViews = route->views;
    info->Neighbour = handles[0];
    info->NextHopsList.NumNextHops = count;
    if (status == NO_ERROR)
        status = RtmAddRouteToDest(entity, handle, &dest, info, INFINITE, NULL, 0, NULL, &change);
    if (count > 0)
        RtmReleaseNextHops(entity, count, handles);
    free(info);
    return status;
}

/* The record of one of the route's hops, which is made if there is none. */
static struct installed_hop *record_of_hop(const struct own_route *route, size_t place)
{
    struct installed_hop key = {
        .name = {route->protocol, route->dest.family, route->hops.at[place]}};

    key.name.hop.flags = 0;

    struct tree_node *node = tree_find(&installed_hops, &key.node);

    if (node)
        return CONTAINER_OF(node, struct installed_hop, node);

    struct installed_hop *hop = allocate_zeroed(sizeof *hop);

    hop->name = key.name;
    tree_insert(&installed_hops, &hop->node);
    return hop;
}

static void release_hop(struct installed_hop *hop)
{
    RTM_NEXTHOP_INFO info = hop_info(&hop->name.hop);

    if (--hop->routes > 0)
        return;
    RtmDeleteNextHop(table_entity(hop->name.family, hop->name.protocol), NULL, &info);
    tree_remove(&installed_hops, &hop->node);
    free(hop);
}

static struct installed_route *route_at(struct tree_node *node)
{
    return node ? CONTAINER_OF(node, struct installed_route, node) : NULL;
}

static struct installed_route *find_route(const struct own_route *route)
{
    const struct installed_route key = {.route = *route};

    return route_at(tree_find(&installed_routes, &key.node));
}

/* Pass NULL for the first. */
static struct installed_route *next_route(const struct installed_route *after)
{
    static const struct installed_route least;

    return route_at(tree_next(&installed_routes, after ? &after->node : &least.node, !after));
}

static void uninstall(struct installed_route *installed)
{
    const struct own_route *route = &installed->route;
    RTM_ROUTE_CHANGE_FLAGS change = 0;

    RtmDeleteRouteToDest(table_entity(route->dest.family, route->protocol), installed->handle,
                         &change);
    for (size_t i = 0; i < route->hops.count; i++)
        release_hop(record_of_hop(route, i));
    tree_remove(&installed_routes, &installed->node);
    free(installed);
}

void table_add(const struct own_route *route)
{
    struct installed_route *installed = find_route(route);
    RTM_ROUTE_HANDLE handle = NULL;

    if (installed) {
        installed->wishes++;
        return;
    }

    const DWORD status = install(route, &handle);

    if (status != NO_ERROR) {
        log_error("rtm.dll refused the route to %s (%s)", prefix_to_text(&route->dest).text,
                  error_text(status).text);
        return;
    }
    installed = allocate_zeroed(sizeof *installed);
    *installed = (struct installed_route){.route = *route, .handle = handle, .wishes = 1};
    tree_insert(&installed_routes, &installed->node);
    for (size_t i = 0; i < route->hops.count; i++)
        record_of_hop(route, i)->routes++;
}

void table_remove(const struct own_route *route)
{
    struct installed_route *installed = find_route(route);

    if (installed && --installed->wishes == 0)
        uninstall(installed);
}

void table_replace(struct own_routes *wanted)
{
    for (struct installed_route *each = NULL; (each = next_route(each)) != NULL;)
        each->wishes = 0;
    if (wanted->count > 0)
        qsort(wanted->at, wanted->count, sizeof *wanted->at, compare_routes);
    for (size_t i = 0; i < wanted->count; i++)
        table_add(&wanted->at[i]);
    for (struct installed_route *each = next_route(NULL), *next; each; each = next) {
        next = next_route(each);
        if (each->wishes == 0)
            uninstall(each);
    }
    ARRAY_CLEAR(wanted);
}
