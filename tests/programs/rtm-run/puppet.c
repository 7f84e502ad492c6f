/*
 * puppet NAME: a client of rtm.dll that takes commands from the FIFO NAME.in, and answers each with
 * "0" on NAME.out. Any failure ends it. Numbers may be hexadecimal; [optional] ones are 0.
 * "puppet service NAME" is the same as a Windows service.
 *
 *     as 4|6 PROTOCOL [TABLE [INSTANCE]]   whose commands follow; the lowest protocol is preferred
 *     hop N GATEWAY INTERFACE [FLAGS [REMOTE_PREFIX]]       edit-hop N FLAGS       delete-hop N
 *     add PREFIX HOP,... [FLAGS [VIEWS [METRIC]]]           edit PREFIX HOP        delete PREFIX
 *     flood FIRST COUNT HOP     drain FIRST COUNT           hosts of 11.0.0.0/8, by number
 *     alone                     holds that it can see no other entity
 *     lock PREFIX               unlock                      a destination
 *     leave                     exit STATUS                 and those of platform.h and reports.c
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
    MAX_WORDS = 8,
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
static char *words[MAX_WORDS];

static ULONG number(uint32_t word)
{
    return words[word] ? (ULONG)strtoul(words[word], NULL, 0) : 0;
}

static RTM_NET_ADDRESS address_in(uint32_t word)
{
    char *slash = strchr(words[word], '/');
    RTM_NET_ADDRESS parsed = {.AddressFamily = strchr(words[word], ':') ? AF_INET6 : AF_INET};

    parsed.NumBits = parsed.AddressFamily == AF_INET ? 32 : 128;
    if (slash) {
        *slash = '\0';
        parsed.NumBits = (USHORT)strtoul(slash + 1, NULL, 10);
    }
    MUST(inet_pton(parsed.AddressFamily, words[word], parsed.AddrBits) != 1);
    return parsed;
}

static void act_as(void)
{
    const RTM_ENTITY_INFO identity = {.RtmInstanceId = (USHORT)number(3),
                                      .AddressFamily = number(1) == 4 ? AF_INET : AF_INET6,
                                      .EntityId.EntityProtocolId = number(2),
                                      .EntityId.EntityInstanceId = number(4)};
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
}

static void add_hop(void)
{
    RTM_NEXTHOP_INFO info = {
        .NextHopAddress = address_in(2), .InterfaceIndex = number(3), .Flags = (USHORT)number(4)};
    RTM_NEXTHOP_HANDLE hop = NULL;

    if (words[5]) {
        RTM_NET_ADDRESS remote = address_in(5);
        RTM_DEST_INFO dest;

        MUST(RtmGetExactMatchDestination(actor->entity, &remote, RTM_BEST_PROTOCOL,
                                         RTM_VIEW_MASK_UCAST, &dest));
        info.RemoteNextHop = dest.DestHandle;
    }
    MUST(RtmAddNextHop(actor->entity, &info, &hop, NULL));
    actor->hops[number(1)] = hop;
}

static void edit_hop(void)
{
    RTM_NEXTHOP_INFO *info;

    MUST(RtmLockNextHop(actor->entity, actor->hops[number(1)], TRUE, TRUE, &info));
    info->Flags = (USHORT)number(2);
    MUST(RtmLockNextHop(actor->entity, actor->hops[number(1)], TRUE, FALSE, NULL));
}

static void delete_hop(void)
{
    MUST(RtmDeleteNextHop(actor->entity, actor->hops[number(1)], NULL));
}

static void add_with(RTM_NET_ADDRESS prefix, RTM_ROUTE_INFO *info)
{
    RTM_ROUTE_CHANGE_FLAGS flags = RTM_ROUTE_CHANGE_FIRST;

    info->PrefInfo.Preference = actor->identity.EntityId.EntityProtocolId;
    MUST(RtmAddRouteToDest(actor->entity, NULL, &prefix, info, INFINITE, NULL, 0, NULL, &flags));
}

static void add_route(void)
{
    union route_info route = {.info = {.Flags = (USHORT)number(3), .PrefInfo.Metric = number(5)}};
    RTM_NEXTHOP_HANDLE *hops = route.info.NextHopsList.NextHops;

    route.info.BelongsToViews = words[4] ? number(4) : RTM_VIEW_MASK_UCAST;
    for (const char *hop = strtok(words[2], ",-"); hop; hop = strtok(NULL, ","))
        hops[route.info.NextHopsList.NumNextHops++] = actor->hops[strtoul(hop, NULL, 10)];
    add_with(address_in(1), &route.info);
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

static void edit_route(void)
{
    RTM_ROUTE_HANDLE route = own_route(address_in(1));
    RTM_ROUTE_CHANGE_FLAGS flags = 0;
    RTM_ROUTE_INFO *info;

    MUST(RtmLockRoute(actor->entity, route, TRUE, TRUE, &info));
    info->NextHopsList.NextHops[0] = actor->hops[number(2)];
    MUST(RtmReferenceHandles(actor->entity, 1, &actor->hops[number(2)]));
    MUST(RtmUpdateAndUnlockRoute(actor->entity, route, INFINITE, NULL, 0, NULL, &flags));
}

static void delete_at(RTM_NET_ADDRESS prefix)
{
    RTM_ROUTE_CHANGE_FLAGS flags;

    MUST(RtmDeleteRouteToDest(actor->entity, own_route(prefix), &flags));
}

static void delete_route(void)
{
    delete_at(address_in(1));
}

static RTM_NET_ADDRESS host(ULONG serial)
{
    return (RTM_NET_ADDRESS){
        AF_INET, 32, {11, (UCHAR)(serial >> 16), (UCHAR)(serial >> 8), (UCHAR)serial}};
}

static void flood(void)
{
    RTM_ROUTE_INFO info = {.BelongsToViews = RTM_VIEW_MASK_UCAST,
                           .NextHopsList = {1, {actor->hops[number(3)]}}};

    for (ULONG serial = number(1), end = serial + number(2); serial < end; serial++)
        add_with(host(serial), &info);
}

static void drain(void)
{
    for (ULONG serial = number(1), end = serial + number(2); serial < end; serial++)
        delete_at(host(serial));
}

static void be_alone(void)
{
    RTM_ENTITY_HANDLE only;
    UINT count = 1;

    MUST(RtmGetRegisteredEntities(actor->entity, &count, &only, NULL));
}

static void lock_dest(void)
{
    RTM_NET_ADDRESS prefix = address_in(1);

    MUST(RtmGetExactMatchDestination(actor->entity, &prefix, RTM_BEST_PROTOCOL, RTM_VIEW_MASK_UCAST,
                                     &locked));
    MUST(RtmLockDestination(actor->entity, locked.DestHandle, FALSE, TRUE));
}

static void unlock_dest(void)
{
    MUST(RtmLockDestination(actor->entity, locked.DestHandle, FALSE, FALSE));
    MUST(RtmReleaseDestInfo(actor->entity, &locked));
}

static void leave(void)
{
    MUST(RtmDeregisterEntity(actor->entity));
    actor->entity = NULL;
}

static RTM_IP_ROUTE v1_route(void)
{
    const RTM_NET_ADDRESS network = address_in(1);
    const RTM_NET_ADDRESS gateway = address_in(2);
    RTM_IP_ROUTE route = {.RR_InterfaceID = number(3)};

    memcpy(&route.RR_Network.N_NetNumber, network.AddrBits, sizeof(DWORD));
    memcpy(&route.RR_NextHopAddress.N_NetNumber, gateway.AddrBits, sizeof(DWORD));
    route.RR_Network.N_NetMask = RTM_IPV4_MASK_FROM_LEN(network.NumBits);
    route.RR_NextHopAddress.N_NetMask = RTM_IPV4_MASK_FROM_LEN(gateway.NumBits);
    route.RR_FamilySpecificData.FSD_Metric = number(4);
    return route;
}

static void v1_add(void)
{
    RTM_IP_ROUTE route = v1_route();

    if (!v1_client)
        v1_client = RtmRegisterClient(RTM_PROTOCOL_FAMILY_IP, V1_PROTOCOL, NULL, 0);
    MUST(RtmAddRoute(v1_client, &route, words[5] ? number(5) : INFINITE, NULL, NULL, NULL));
}

static void v1_delete(void)
{
    RTM_IP_ROUTE route = v1_route();

    MUST(RtmDeleteRoute(v1_client, &route, NULL, NULL));
}

static void v1_leave(void)
{
    MUST(RtmDeregisterClient(v1_client));
    v1_client = NULL;
}

void puppet_leave_all(void)
{
    for (actor = actors; actor->identity.AddressFamily; actor++) {
        if (actor->entity)
            leave();
    }
    if (v1_client)
        v1_leave();
}

static void exit_as_told(void)
{
    exit((int)number(1));
}

static bool obey(char *line)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } commands[] = {
        {"as", act_as},           {"hop", add_hop},
        {"edit-hop", edit_hop},   {"delete-hop", delete_hop},
        {"add", add_route},       {"edit", edit_route},
        {"delete", delete_route}, {"flood", flood},
        {"drain", drain},         {"alone", be_alone},
        {"leave", leave},         {"exit", exit_as_told},
        {"v1-add", v1_add},       {"v1-delete", v1_delete},
        {"v1-leave", v1_leave},   {"lock", lock_dest},
        {"unlock", unlock_dest},
    };

    for (uint32_t i = 0; i < MAX_WORDS; i++)
        words[i] = strtok(i == 0 ? line : NULL, " \n");
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        if (strcmp(words[0], commands[i].name) == 0) {
            commands[i].run();
            return true;
        }
    }
    return reports_obey(actor ? actor->entity : NULL, words[0], words[1]) ||
           platform_obey(words[0], words[1]);
}

static FILE *open_fifo(const char *name, const char *suffix, const char *mode)
{
    char path[256];

    snprintf(path, sizeof path, "%s.%s", name, suffix);

    FILE *fifo = fopen(path, mode);

    MUST(fifo == NULL);
    return fifo;
}

void puppet_take_commands(const char *name)
{
    FILE *commands = open_fifo(name, "in", "rb");
    FILE *answers = open_fifo(name, "out", "r+b");
    char line[256];

    while (fgets(line, sizeof line, commands) && obey(line)) {
        fputs("0\n", answers);
        fflush(answers);
    }
}

int main(int count, char **arguments)
{
    if (count == 3 && strcmp(arguments[1], "service") == 0)
        platform_be_service(arguments[2]);
    MUST(count != 2);
    puppet_take_commands(arguments[1]);
    return EXIT_FAILURE;
}
