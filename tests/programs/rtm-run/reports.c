/*
 * The puppet's verbs that write down what the current actor's table holds, and what it hears.
 *
 *     list FILE         each live unicast route:
 *                       PREFIX own|imported PROTOCOL PREFERENCE METRIC PATHS
 *     details FILE      the same, and then its owner's instance and its flags
 *     entities FILE     each entity: PROTOCOL INSTANCE
 *     listen FILE       registers one more entity, which adds a line for each event:
 *                       registered|deregistered PROTOCOL INSTANCE, or changed PREFIX
 *     quit-on-arrival   that entity deregisters from its callback when it next hears of another
 *     v1-list FILE      each route of RTMv1: PREFIX PROTOCOL PRIORITY METRIC GATEWAY@INTERFACE
 *     v1-listen         registers an RTMv1 client with an event
 *     v1-news FILE      adds a line for each of its messages: current|previous, and the route
 */
#ifdef _WIN32
#include <ws2tcpip.h>
#else
#define _POSIX_C_SOURCE 200809L
#include <arpa/inet.h>
#endif
#include <rtm.h>
#include <rtmimport.h>
#include <stdatomic.h>
#include <stdio.h>

#include "programs/rtm-run/platform.h"
#include "programs/rtm-run/puppet.h"

enum {
    LISTENER_PROTOCOL = 77
};

struct address_text {
    char text[INET6_ADDRSTRLEN];
};

static FILE *events;
static RTM_NOTIFY_HANDLE changes;
static atomic_bool quits_on_arrival;
static HANDLE v1_listener;

static struct address_text text_of(int family, const void *address)
{
    struct address_text result;

    MUST(inet_ntop(family, address, result.text, sizeof result.text) == NULL);
    return result;
}

static void put_prefix(FILE *file, const char *before, const RTM_NET_ADDRESS *prefix)
{
    fprintf(file, "%s%s/%u", before, text_of(prefix->AddressFamily, prefix->AddrBits).text,
            prefix->NumBits);
}

static void put_paths(FILE *file, RTM_ENTITY_HANDLE entity, const RTM_ROUTE_INFO *route)
{
    const RTM_NEXTHOP_HANDLE *hops = route->NextHopsList.NextHops;

    if (route->Flags & (RTM_ROUTE_FLAGS_BLACKHOLE | RTM_ROUTE_FLAGS_DISCARD)) {
        fputs(route->Flags & RTM_ROUTE_FLAGS_BLACKHOLE ? " blackhole" : " unreachable", file);
        return;
    }
    for (uint32_t i = 0; i < route->NextHopsList.NumNextHops; i++) {
        RTM_NEXTHOP_INFO hop;

        MUST(RtmGetNextHopInfo(entity, hops[i], &hop));
        fprintf(file, "%c%s@%u", i == 0 ? ' ' : ',',
                text_of(hop.NextHopAddress.AddressFamily, hop.NextHopAddress.AddrBits).text,
                (uint32_t)hop.InterfaceIndex);
        MUST(RtmReleaseNextHopInfo(entity, &hop));
    }
}

static void put_route(FILE *file, RTM_ENTITY_HANDLE entity, RTM_ROUTE_HANDLE handle, bool in_detail)
{
    union route_info route;
    RTM_NET_ADDRESS prefix;
    RTM_ENTITY_INFO owner;

    MUST(RtmGetRouteInfo(entity, handle, &route.info, &prefix));
    MUST(RtmGetEntityInfo(entity, route.info.RouteOwner, &owner));
    if (route.info.State == RTM_ROUTE_STATE_CREATED) {
        put_prefix(file, "", &prefix);
        fprintf(file, " %s %u %u %u",
                RTM_IS_IMPORTED(owner.EntityId.EntityInstanceId) ? "imported" : "own",
                (uint32_t)owner.EntityId.EntityProtocolId, (uint32_t)route.info.PrefInfo.Preference,
                (uint32_t)route.info.PrefInfo.Metric);
        put_paths(file, entity, &route.info);
        if (in_detail)
            fprintf(file, " %x %x", (uint32_t)owner.EntityId.EntityInstanceId, route.info.Flags);
        fputc('\n', file);
    }
    MUST(RtmReleaseRouteInfo(entity, &route.info));
}

static void put_routes(FILE *file, RTM_ENTITY_HANDLE entity, bool in_detail)
{
    RTM_ENUM_HANDLE cursor;
    DWORD status = NO_ERROR;

    MUST(RtmCreateRouteEnum(entity, NULL, RTM_VIEW_MASK_UCAST, RTM_ENUM_ALL_ROUTES, NULL,
                            RTM_MATCH_NONE, NULL, 0, &cursor));
    while (status == NO_ERROR) {
        RTM_ROUTE_HANDLE route;
        UINT count = 1;

        status = RtmGetEnumRoutes(entity, cursor, &count, &route);
        MUST(status != NO_ERROR && status != ERROR_NO_MORE_ITEMS);
        if (count == 1)
            put_route(file, entity, route, in_detail);
        MUST(RtmReleaseRoutes(entity, count, &route));
    }
    MUST(RtmDeleteEnumHandle(entity, cursor));
}

static void list_routes(FILE *file, RTM_ENTITY_HANDLE entity)
{
    put_routes(file, entity, false);
}

static void list_details(FILE *file, RTM_ENTITY_HANDLE entity)
{
    put_routes(file, entity, true);
}

static void put_entity(FILE *file, const char *before, const RTM_ENTITY_INFO *info)
{
    fprintf(file, "%s%u %x\n", before, (uint32_t)info->EntityId.EntityProtocolId,
            (uint32_t)info->EntityId.EntityInstanceId);
}

/* It also holds that an imported entity's handle is no registration. */
static void list_entities(FILE *file, RTM_ENTITY_HANDLE entity)
{
    RTM_ENTITY_HANDLE handles[64];
    RTM_ENTITY_INFO infos[64];
    UINT count = 64;

    MUST(RtmGetRegisteredEntities(entity, &count, handles, infos));
    for (UINT i = 0; i < count; i++) {
        put_entity(file, "", &infos[i]);
        if (handles[i] != entity && RTM_IS_IMPORTED(infos[i].EntityId.EntityInstanceId))
            MUST(RtmDeregisterEntity(handles[i]) != ERROR_INVALID_HANDLE);
    }
    MUST(RtmReleaseEntities(entity, count, handles));
}

static void note_changes(RTM_ENTITY_HANDLE entity, RTM_NOTIFY_HANDLE subscription)
{
    for (UINT count = 1; count == 1;) {
        RTM_DEST_INFO dest;

        RtmGetChangedDests(entity, subscription, &count, &dest);
        if (count == 1)
            fprintf(events, "changed %s/%u\n",
                    text_of(dest.DestAddress.AddressFamily, dest.DestAddress.AddrBits).text,
                    dest.DestAddress.NumBits);
        MUST(RtmReleaseChangedDests(entity, subscription, count, &dest));
    }
}

static DWORD WINAPI note_event(RTM_ENTITY_HANDLE entity, RTM_EVENT_TYPE type, PVOID subject,
                               PVOID detail)
{
    if (type == RTM_CHANGE_NOTIFICATION)
        note_changes(entity, subject);
    else
        put_entity(events, type == RTM_ENTITY_REGISTERED ? "registered " : "deregistered ", detail);
    if (type == RTM_ENTITY_REGISTERED && atomic_exchange(&quits_on_arrival, false)) {
        MUST(RtmDeregisterEntity(entity));
        fputs("quit\n", events);
    }
    fflush(events);
    return NO_ERROR;
}

static void start_listening(FILE *file, RTM_ENTITY_HANDLE entity)
{
    RTM_ENTITY_INFO identity;
    RTM_REGN_PROFILE profile;
    RTM_ENTITY_HANDLE listener;

    events = file;
    MUST(RtmGetEntityInfo(entity, entity, &identity));
    identity.EntityId.EntityProtocolId = LISTENER_PROTOCOL;
    MUST(RtmRegisterEntity(&identity, NULL, note_event, FALSE, &profile, &listener));
    MUST(RtmRegisterForChangeNotification(listener, RTM_VIEW_MASK_UCAST, RTM_CHANGE_TYPE_ALL, NULL,
                                          &changes));
}

static void put_v1_route(FILE *file, const char *before, const RTM_IP_ROUTE *route)
{
    fprintf(file, "%s%s/%d %u %u %u %s@%u\n", before,
            text_of(AF_INET, &route->RR_Network.N_NetNumber).text,
            __builtin_popcount(route->RR_Network.N_NetMask), (uint32_t)route->RR_RoutingProtocol,
            (uint32_t)route->RR_FamilySpecificData.FSD_Priority,
            (uint32_t)route->RR_FamilySpecificData.FSD_Metric,
            text_of(AF_INET, &route->RR_NextHopAddress.N_NetNumber).text,
            (uint32_t)route->RR_InterfaceID);
}

static void list_v1_routes(FILE *file, RTM_ENTITY_HANDLE entity)
{
    HANDLE cursor = RtmCreateEnumerationHandle(RTM_PROTOCOL_FAMILY_IP, 0, NULL);
    RTM_IP_ROUTE route;

    (void)entity;
    MUST(cursor == NULL);
    while (RtmEnumerateGetNextRoute(cursor, &route) == NO_ERROR) {
        MUST(route.RR_FamilySpecificData.FSD_Flags != IP_VALID_ROUTE);
        put_v1_route(file, "", &route);
    }
    MUST(RtmCloseEnumerationHandle(cursor));
}

static void list_v1_news(FILE *file, RTM_ENTITY_HANDLE entity)
{
    (void)entity;
    for (DWORD status = ERROR_MORE_MESSAGES; status == ERROR_MORE_MESSAGES;) {
        RTM_IP_ROUTE current;
        RTM_IP_ROUTE previous;
        DWORD flags = 0;

        status = RtmDequeueRouteChangeMessage(v1_listener, &flags, &current, &previous);
        if (flags & RTM_PREVIOUS_BEST_ROUTE)
            put_v1_route(file, "previous ", &previous);
        if (flags & RTM_CURRENT_BEST_ROUTE)
            put_v1_route(file, "current ", &current);
    }
}

static uint32_t report(const char *path, const char *mode,
                       void (*write)(FILE *file, RTM_ENTITY_HANDLE entity))
{
    FILE *file = fopen(path, mode);

    MUST(file == NULL);
    write(file, puppet_entity());
    return file != events && fclose(file) != 0;
}

static uint32_t report_list(const struct words *words)
{
    return report(words->at[0], "wb", list_routes);
}

static uint32_t report_details(const struct words *words)
{
    return report(words->at[0], "wb", list_details);
}

static uint32_t report_entities(const struct words *words)
{
    return report(words->at[0], "wb", list_entities);
}

static uint32_t report_events(const struct words *words)
{
    return report(words->at[0], "ab", start_listening);
}

static uint32_t report_v1_list(const struct words *words)
{
    return report(words->at[0], "wb", list_v1_routes);
}

static uint32_t report_v1_news(const struct words *words)
{
    return report(words->at[0], "ab", list_v1_news);
}

static uint32_t quit_on_arrival(const struct words *words)
{
    (void)words;
    quits_on_arrival = true;
    return NO_ERROR;
}

static uint32_t listen_in_v1(const struct words *words)
{
    (void)words;
    v1_listener =
        RtmRegisterClient(RTM_PROTOCOL_FAMILY_IP, LISTENER_PROTOCOL, platform_make_event(), 0);
    return v1_listener == NULL;
}

const struct verb report_verbs[] = {
    {"list", report_list},
    {"details", report_details},
    {"entities", report_entities},
    {"listen", report_events},
    {"v1-list", report_v1_list},
    {"v1-news", report_v1_news},
    {"quit-on-arrival", quit_on_arrival},
    {"v1-listen", listen_in_v1},
    {NULL, NULL},
};
