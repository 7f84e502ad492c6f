/*
 * puppet NAME: a puppet that is a client of rtm.dll. "puppet service NAME" is the same as a Windows
 * service. [Optional] numbers are 0.
 *
 *     as 4|6 PROTOCOL [TABLE [INSTANCE]]   whose commands follow; the lowest protocol is preferred
 *     hop N GATEWAY INTERFACE [FLAGS [REMOTE_PREFIX]]       edit-hop N FLAGS       delete-hop N
 *     add PREFIX HOP,... [FLAGS [VIEWS [METRIC]]]           edit PREFIX HOP        delete PREFIX
 *     flood FIRST COUNT HOP     drain FIRST COUNT           hosts of 11.0.0.0/8, by number
 *     alone                     holds that it can see no other entity
 *     lock PREFIX               unlock                      a destination
 *     leave                     and the verbs of reports.c and of each platform.c
 *     v1-add PREFIX GATEWAY INTERFACE METRIC [SECONDS]      these are an RTMv1 client's
 *     v1-delete PREFIX GATEWAY INTERFACE                    v1-leave
 */
#ifdef _WIN32
#include <ws2tcpip.h>
#else
#define _POSIX_C_SOURCE 200809L
#include <arpa/inet.h>
#endif
#include <rtm.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "programs/rtm-run/platform.h"
#include "programs/rtm-run/puppet.h"

enum {
    MAX_CLIENTS = 16,
    V1_PROTOCOL = 8,
};

struct actor {
    RTM_ENTITY_INFO identity;
    RTM_ENTITY_HANDLE entity;
    RTM_NEXTHOP_HANDLE hops[MAX_HOPS];
};

static struct actor actors[MAX_CLIENTS];
static struct actor *actor;
static HANDLE v1_client;
static RTM_DEST_INFO locked;

static RTM_NET_ADDRESS address_in(const char *word)
{
    const size_t slash = strcspn(word, "/");
    RTM_NET_ADDRESS parsed = {.AddressFamily = strchr(word, ':') ? AF_INET6 : AF_INET};
    char address[INET6_ADDRSTRLEN];

    parsed.NumBits = parsed.AddressFamily == AF_INET ? 32 : 128;
    if (word[slash])
        parsed.NumBits = (USHORT)number_of(word + slash + 1);
    snprintf(address, sizeof address, "%.*s", (int)slash, word);
    MUST(inet_pton(parsed.AddressFamily, address, parsed.AddrBits) != 1);
    return parsed;
}

RTM_ENTITY_HANDLE puppet_entity(void)
{
    return actor->entity;
}

static uint32_t act_as(const struct words *words)
{
    const RTM_ENTITY_INFO identity = {.RtmInstanceId = (USHORT)number_of(words->at[2]),
                                      .AddressFamily =
                                          number_of(words->at[0]) == 4 ? AF_INET : AF_INET6,
                                      .EntityId.EntityProtocolId = number_of(words->at[1]),
                                      .EntityId.EntityInstanceId = number_of(words->at[3])};
    RTM_REGN_PROFILE profile;

    for (actor = actors; actor->identity.AddressFamily; actor++) {
        if (actor->identity.RtmInstanceId == identity.RtmInstanceId &&
            actor->identity.AddressFamily == identity.AddressFamily &&
            actor->identity.EntityId.EntityId == identity.EntityId.EntityId)
            break;
    }
    actor->identity = identity;
    if (!actor->entity)
        MUST(RtmRegisterEntity(&actor->identity, NULL, NULL, FALSE, &profile, &actor->entity));
    return NO_ERROR;
}

static uint32_t add_hop(const struct words *words)
{
    RTM_NEXTHOP_INFO info = {.NextHopAddress = address_in(words->at[1]),
                             .InterfaceIndex = number_of(words->at[2]),
                             .Flags = (USHORT)number_of(words->at[3])};
    RTM_NEXTHOP_HANDLE hop = NULL;

    if (*words->at[4]) {
        RTM_NET_ADDRESS remote = address_in(words->at[4]);
        RTM_DEST_INFO dest;

        MUST(RtmGetExactMatchDestination(actor->entity, &remote, RTM_BEST_PROTOCOL,
                                         RTM_VIEW_MASK_UCAST, &dest));
        info.RemoteNextHop = dest.DestHandle;
    }
    MUST(RtmAddNextHop(actor->entity, &info, &hop, NULL));
    actor->hops[number_of(words->at[0])] = hop;
    return NO_ERROR;
}

static uint32_t edit_hop(const struct words *words)
{
    RTM_NEXTHOP_INFO *info;

    MUST(RtmLockNextHop(actor->entity, actor->hops[number_of(words->at[0])], TRUE, TRUE, &info));
    info->Flags = (USHORT)number_of(words->at[1]);
    return RtmLockNextHop(actor->entity, actor->hops[number_of(words->at[0])], TRUE, FALSE, NULL);
}

static uint32_t delete_hop(const struct words *words)
{
    return RtmDeleteNextHop(actor->entity, actor->hops[number_of(words->at[0])], NULL);
}

static void add_with(RTM_NET_ADDRESS prefix, RTM_ROUTE_INFO *info)
{
    RTM_ROUTE_CHANGE_FLAGS flags = RTM_ROUTE_CHANGE_FIRST;

    info->PrefInfo.Preference = actor->identity.EntityId.EntityProtocolId;
    MUST(RtmAddRouteToDest(actor->entity, NULL, &prefix, info, INFINITE, NULL, 0, NULL, &flags));
}

static uint32_t add_route(const struct words *words)
{
    union route_info route = {.info = {.Flags = (USHORT)number_of(words->at[2]),
                                       .PrefInfo.Metric = number_of(words->at[4])}};
    RTM_NEXTHOP_HANDLE *hops = route.info.NextHopsList.NextHops;
    char list[64];

    route.info.BelongsToViews = *words->at[3] ? number_of(words->at[3]) : RTM_VIEW_MASK_UCAST;
    snprintf(list, sizeof list, "%s", words->at[1]);
    for (const char *hop = strtok(list, ",-"); hop; hop = strtok(NULL, ","))
        hops[route.info.NextHopsList.NumNextHops++] = actor->hops[number_of(hop)];
    add_with(address_in(words->at[0]), &route.info);
    return NO_ERROR;
}

static RTM_ROUTE_HANDLE own_route(RTM_NET_ADDRESS prefix)
{
    RTM_DEST_INFO dest;

    MUST(RtmGetExactMatchDestination(actor->entity, &prefix, RTM_THIS_PROTOCOL, RTM_VIEW_MASK_UCAST,
                                     &dest));
    MUST(RtmReferenceHandles(actor->entity, 1, &dest.ViewInfo[0].Route));

    RTM_ROUTE_HANDLE route = dest.ViewInfo[0].Route;

    MUST(RtmReleaseDestInfo(actor->entity, &dest));
    return route;
}

static uint32_t edit_route(const struct words *words)
{
    RTM_ROUTE_HANDLE route = own_route(address_in(words->at[0]));
    RTM_ROUTE_CHANGE_FLAGS flags = 0;
    RTM_ROUTE_INFO *info;

    MUST(RtmLockRoute(actor->entity, route, TRUE, TRUE, &info));
    info->NextHopsList.NextHops[0] = actor->hops[number_of(words->at[1])];
    MUST(RtmReferenceHandles(actor->entity, 1, &actor->hops[number_of(words->at[1])]));
    return RtmUpdateAndUnlockRoute(actor->entity, route, INFINITE, NULL, 0, NULL, &flags);
}

static void delete_at(RTM_NET_ADDRESS prefix)
{
    RTM_ROUTE_CHANGE_FLAGS flags;

    MUST(RtmDeleteRouteToDest(actor->entity, own_route(prefix), &flags));
}

static uint32_t delete_route(const struct words *words)
{
    delete_at(address_in(words->at[0]));
    return NO_ERROR;
}

static RTM_NET_ADDRESS host(ULONG serial)
{
    return (RTM_NET_ADDRESS){
        AF_INET, 32, {11, (UCHAR)(serial >> 16), (UCHAR)(serial >> 8), (UCHAR)serial}};
}

static uint32_t flood(const struct words *words)
{
    RTM_ROUTE_INFO info = {.BelongsToViews = RTM_VIEW_MASK_UCAST,
                           .NextHopsList = {1, {actor->hops[number_of(words->at[2])]}}};

    for (ULONG serial = number_of(words->at[0]), end = serial + number_of(words->at[1]);
         serial < end; serial++)
        add_with(host(serial), &info);
    return NO_ERROR;
}

static uint32_t drain(const struct words *words)
{
    for (ULONG serial = number_of(words->at[0]), end = serial + number_of(words->at[1]);
         serial < end; serial++)
        delete_at(host(serial));
    return NO_ERROR;
}

static uint32_t be_alone(const struct words *words)
{
    RTM_ENTITY_HANDLE only;
    UINT count = 1;

    (void)words;
    return RtmGetRegisteredEntities(actor->entity, &count, &only, NULL);
}

static uint32_t lock_dest(const struct words *words)
{
    RTM_NET_ADDRESS prefix = address_in(words->at[0]);

    MUST(RtmGetExactMatchDestination(actor->entity, &prefix, RTM_BEST_PROTOCOL, RTM_VIEW_MASK_UCAST,
                                     &locked));
    return RtmLockDestination(actor->entity, locked.DestHandle, FALSE, TRUE);
}

static uint32_t unlock_dest(const struct words *words)
{
    (void)words;
    MUST(RtmLockDestination(actor->entity, locked.DestHandle, FALSE, FALSE));
    return RtmReleaseDestInfo(actor->entity, &locked);
}

static uint32_t leave(const struct words *words)
{
    (void)words;
    MUST(RtmDeregisterEntity(actor->entity));
    actor->entity = NULL;
    return NO_ERROR;
}

static RTM_IP_ROUTE v1_route(const struct words *words)
{
    const RTM_NET_ADDRESS network = address_in(words->at[0]);
    const RTM_NET_ADDRESS gateway = address_in(words->at[1]);
    RTM_IP_ROUTE route = {.RR_InterfaceID = number_of(words->at[2])};

    memcpy(&route.RR_Network.N_NetNumber, network.AddrBits, sizeof(DWORD));
    memcpy(&route.RR_NextHopAddress.N_NetNumber, gateway.AddrBits, sizeof(DWORD));
    route.RR_Network.N_NetMask = RTM_IPV4_MASK_FROM_LEN(network.NumBits);
    route.RR_NextHopAddress.N_NetMask = RTM_IPV4_MASK_FROM_LEN(gateway.NumBits);
    route.RR_FamilySpecificData.FSD_Metric = number_of(words->at[3]);
    return route;
}

static uint32_t v1_add(const struct words *words)
{
    RTM_IP_ROUTE route = v1_route(words);

    if (!v1_client)
        v1_client = RtmRegisterClient(RTM_PROTOCOL_FAMILY_IP, V1_PROTOCOL, NULL, 0);
    return RtmAddRoute(v1_client, &route, *words->at[4] ? number_of(words->at[4]) : INFINITE, NULL,
                       NULL, NULL);
}

static uint32_t v1_delete(const struct words *words)
{
    RTM_IP_ROUTE route = v1_route(words);

    return RtmDeleteRoute(v1_client, &route, NULL, NULL);
}

static uint32_t v1_leave(const struct words *words)
{
    (void)words;
    MUST(RtmDeregisterClient(v1_client));
    v1_client = NULL;
    return NO_ERROR;
}

void puppet_leave_all(void)
{
    for (actor = actors; actor->identity.AddressFamily; actor++) {
        if (actor->entity)
            leave(NULL);
    }
    if (v1_client)
        v1_leave(NULL);
}

void puppet_take_commands(const char *name)
{
    static const struct verb verbs[] = {
        {"as", act_as},
        {"hop", add_hop},
        {"edit-hop", edit_hop},
        {"delete-hop", delete_hop},
        {"add", add_route},
        {"edit", edit_route},
        {"delete", delete_route},
        {"flood", flood},
        {"drain", drain},
        {"alone", be_alone},
        {"leave", leave},
        {"v1-add", v1_add},
        {"v1-delete", v1_delete},
        {"v1-leave", v1_leave},
        {"lock", lock_dest},
        {"unlock", unlock_dest},
        {NULL, NULL},
    };
    static const struct verb *const tables[] = {verbs, report_verbs, platform_verbs, NULL};

    obey_commands(name, tables);
    perror(name);
}

int main(int count, char **arguments)
{
    if (count == 3 && strcmp(arguments[1], "service") == 0)
        platform_be_service(arguments[2]);
    MUST(count != 2);
    puppet_take_commands(arguments[1]);
    return EXIT_FAILURE;
}
