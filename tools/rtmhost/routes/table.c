/* Keeps the manager's routes in rtm.dll's table, by comparing two sorted lists. */
#include "rtmhost/routes/table.h"

#include <rtmimport.h>
#include <string.h>

#include "lib/net/net_address.h"
#include "lib/text/wide.h"
#include "rtmhost/base/log.h"

/* A next hop belongs to one entity, which knows it by its gateway and interface. */
struct owned_hop {
    uint32_t protocol;
    uint32_t family;
    struct table_hop hop; /* with no flags */
};

struct owned_hops {
    ARRAY_OF(struct owned_hop);
};

static const uint32_t own_protocols[] = {PROTO_IP_LOCAL, PROTO_IP_NETMGMT, PROTO_IP_NT_AUTOSTATIC,
                                         PROTO_IP_NT_STATIC, PROTO_IP_NT_STATIC_NON_DOD};

/* The entities register before any protocol loads, because registering calls other entities. */
static RTM_ENTITY_HANDLE entities[FAMILY_COUNT][COUNT_OF(own_protocols)];
static UINT max_hops;
static struct own_routes installed; /* sorted */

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

static int compare_hops(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct owned_hop));
}

static int compare_routes(const void *a, const void *b)
{
    return memcmp(a, b, offsetof(struct own_route, hops) + sizeof(struct table_hops));
}

static const struct own_route *search(const struct own_routes *routes, const struct own_route *key)
{
    return routes->count > 0 ? bsearch(key, routes->at, routes->count, sizeof *key, compare_routes)
                             : NULL;
}

static RTM_NEXTHOP_INFO hop_info(const struct table_hop *hop)
{
    return (RTM_NEXTHOP_INFO){.NextHopAddress = to_net_address(&hop->gateway),
                              .InterfaceIndex = hop->interface_index,
                              .Flags = hop->flags};
}

static DWORD install(struct own_route *route)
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
        status = RtmAddRouteToDest(entity, &route->handle, &dest, info, INFINITE, NULL, 0, NULL,
                                   &change);
    if (count > 0)
        RtmReleaseNextHops(entity, count, handles);
    free(info);
    return status;
}

/* The result is sorted, and has repeats. */
static struct owned_hops hops_of(const struct own_routes *routes)
{
    struct owned_hops hops = {0};

    for (size_t i = 0; i < routes->count; i++) {
        const struct own_route *route = &routes->at[i];

        for (size_t j = 0; j < route->hops.count; j++) {
            struct owned_hop owned = {route->protocol, route->dest.family, route->hops.at[j]};

            owned.hop.flags = 0;
            *ARRAY_ADD(&hops) = owned;
        }
    }
    if (hops.count > 0)
        qsort(hops.at, hops.count, sizeof *hops.at, compare_hops);
    return hops;
}

static void delete_unused_hops(const struct own_routes *before, const struct own_routes *after)
{
    struct owned_hops old = hops_of(before);
    struct owned_hops used = hops_of(after);

    for (size_t i = 0; i < old.count; i++) {
        const struct owned_hop *owned = &old.at[i];
        RTM_NEXTHOP_INFO hop = hop_info(&owned->hop);

        if ((i == 0 || compare_hops(owned - 1, owned) != 0) &&
            (used.count == 0 || !bsearch(owned, used.at, used.count, sizeof *owned, compare_hops)))
            RtmDeleteNextHop(table_entity(owned->family, owned->protocol), NULL, &hop);
    }
    ARRAY_CLEAR(&old);
    ARRAY_CLEAR(&used);
}

void table_replace(struct own_routes *wanted)
{
    struct own_routes kept = {0};

    if (wanted->count > 0)
        qsort(wanted->at, wanted->count, sizeof *wanted->at, compare_routes);
    for (size_t i = 0; i < wanted->count; i++) {
        struct own_route route = wanted->at[i];
        const struct own_route *existing = search(&installed, &route);

        if (i > 0 && compare_routes(&wanted->at[i - 1], &route) == 0)
            continue;

        const DWORD status = existing ? NO_ERROR : install(&route);
        if (status == NO_ERROR)
            *ARRAY_ADD(&kept) = existing ? *existing : route;
        else
            log_error("rtm.dll refused the route to %s (%s)", prefix_to_text(&route.dest).text,
                      error_text(status).text);
    }
    for (size_t i = 0; i < installed.count; i++) {
        const struct own_route *route = &installed.at[i];
        RTM_ROUTE_CHANGE_FLAGS change = 0;

        if (!search(&kept, route))
            RtmDeleteRouteToDest(table_entity(route->dest.family, route->protocol), route->handle,
                                 &change);
    }
    delete_unused_hops(&installed, &kept);
    ARRAY_CLEAR(&installed);
    ARRAY_CLEAR(wanted);
    installed = kept;
}
