#include "harness/fixture.h"

#include "harness/suite.h"

enum {
    MAX_JOINED = 256,
    DEFAULT_INTERFACE = 1000
};

USHORT family;
RTM_ENTITY_HANDLE self;
RTM_ENTITY_HANDLE peer;
RTM_REGN_PROFILE profile;

static _Atomic(RTM_ENTITY_HANDLE) joined[MAX_JOINED];
static atomic_uint touches;

const struct tested tested = {.dll = "rtm.dll"};

void fixture_setup(USHORT table_family)
{
    family = table_family;
    set_environment("RTM_NOTIFY_DELAY_MS", "");
    reset_stage();
    forget_events();
    self = JOIN(SELF_PROTOCOL);
    peer = JOIN(PEER_PROTOCOL);
}

void fixture_teardown(void)
{
    open_gate();
    for (size_t i = 0; i < MAX_JOINED; i++) {
        RTM_ENTITY_HANDLE entity = joined[i];
        if (entity)
            OK(leave(entity));
    }
}

static bool replace_joined(RTM_ENTITY_HANDLE old_entry, RTM_ENTITY_HANDLE new_entry)
{
    for (size_t i = 0; i < MAX_JOINED; i++) {
        RTM_ENTITY_HANDLE expected = old_entry;
        if (atomic_compare_exchange_strong(&joined[i], &expected, new_entry))
            return true;
    }
    return false;
}

DWORD try_join(const struct entity_spec *spec, RTM_ENTITY_HANDLE *entity)
{
    RTM_ENTITY_INFO info = {.RtmInstanceId = spec->instance,
                            .AddressFamily = spec->family ? spec->family : family};
    RTM_REGN_PROFILE given = {0};

    info.EntityId.EntityProtocolId = spec->protocol;
    info.EntityId.EntityInstanceId = spec->protocol_instance;
    DWORD result = RtmRegisterEntity(&info, spec->methods, spec->no_callback ? NULL : record_event,
                                     spec->slot, &given, entity);
    if (result == NO_ERROR)
        EXPECT(replace_joined(NULL, *entity));
    if (result == NO_ERROR && spec->protocol == SELF_PROTOCOL)
        profile = given;
    return result;
}

RTM_ENTITY_HANDLE join(const struct entity_spec *spec)
{
    RTM_ENTITY_HANDLE entity = NULL;

    OK(try_join(spec, &entity));
    return entity;
}

DWORD leave(RTM_ENTITY_HANDLE entity)
{
    replace_joined(entity, NULL);
    return RtmDeregisterEntity(entity);
}

RTM_NEXTHOP_INFO hop_info(const char *address, ULONG interface_index)
{
    return (RTM_NEXTHOP_INFO){.NextHopAddress = parse_prefix(address),
                              .InterfaceIndex = interface_index};
}

RTM_NEXTHOP_HANDLE add_hop_at(RTM_ENTITY_HANDLE owner, const char *address, ULONG interface_index)
{
    RTM_NEXTHOP_INFO info = hop_info(address, interface_index);
    RTM_NEXTHOP_HANDLE hop = NULL;
    RTM_NEXTHOP_CHANGE_FLAGS change = 0;

    OK(RtmAddNextHop(owner, &info, &hop, &change));
    return hop;
}

RTM_NEXTHOP_HANDLE add_hop(RTM_ENTITY_HANDLE owner, ULONG interface_index)
{
    return add_hop_at(owner, GATEWAY, interface_index);
}

/* By offset: the member is declared with one element, which UBSan would hold the tests to. */
RTM_NEXTHOP_HANDLE *hops_of(RTM_ROUTE_INFO *info)
{
    return (void *)((UCHAR *)info + offsetof(RTM_ROUTE_INFO, NextHopsList.NextHops));
}

static RTM_VIEW_SET views_in(const struct route_spec *spec)
{
    if (spec->no_views)
        return RTM_VIEW_MASK_NONE;
    return spec->views ? spec->views : UCAST;
}

DWORD try_add(struct route_spec *spec)
{
    RTM_ENTITY_HANDLE owner = spec->owner ? spec->owner : self;
    RTM_NET_ADDRESS address = {0};
    union route_buffer route = {
        .info = {
            .Neighbour = spec->neighbour,
            .Flags1 = spec->flags1,
            .Flags = spec->flags,
            .PrefInfo = {.Metric = spec->metric ? spec->metric : 1,
                         .Preference = spec->preference ? spec->preference : DEFAULT_PREFERENCE},
            .BelongsToViews = views_in(spec),
            .EntitySpecificInfo = spec->data,
            .NextHopsList.NumNextHops = spec->hops[1] ? 2 : 1,
        }};

    hops_of(&route.info)[0] = spec->hops[0] ? spec->hops[0] : add_hop(owner, DEFAULT_INTERFACE);
    hops_of(&route.info)[1] = spec->hops[1];
    if (spec->to)
        address = parse_prefix(spec->to);
    else
        OK(RtmGetRouteInfo(owner, spec->handle, NULL, &address));
    return RtmAddRouteToDest(owner, &spec->handle, &address, &route.info,
                             spec->lifetime ? spec->lifetime : INFINITE, spec->list, 0, NULL,
                             &spec->change);
}

RTM_ROUTE_HANDLE add_route(struct route_spec *spec)
{
    OK(try_add(spec));
    return spec->handle;
}

RTM_ROUTE_CHANGE_FLAGS update_route(struct route_spec *spec)
{
    OK(try_add(spec));
    return spec->change;
}

RTM_ROUTE_CHANGE_FLAGS delete_route(RTM_ENTITY_HANDLE owner, RTM_ROUTE_HANDLE route)
{
    RTM_ROUTE_CHANGE_FLAGS change = 0;

    OK(RtmDeleteRouteToDest(owner, route, &change));
    return change;
}

void add_numbered_routes(unsigned count, RTM_ROUTE_LIST_HANDLE list)
{
    for (unsigned i = 0; i < count; i++)
        ADD(numbered_prefix(i).chars, .metric = i + 1, .list = list);
}

void touch(const char *prefix)
{
    ADD(prefix, .owner = peer, .preference = DEFAULT_PREFERENCE / 2,
        .hops = {add_hop(peer, DEFAULT_INTERFACE + ++touches)});
}

RTM_DEST_HANDLE dest_of(RTM_ROUTE_HANDLE route)
{
    union route_buffer read = {0};

    OK(RtmGetRouteInfo(self, route, &read.info, NULL));
    RTM_DEST_HANDLE dest = read.info.DestHandle;
    OK(RtmReferenceHandles(self, 1, &dest));
    OK(RtmReleaseRouteInfo(self, &read.info));
    return dest;
}

RTM_ROUTE_LIST_HANDLE create_list(RTM_ENTITY_HANDLE owner)
{
    RTM_ROUTE_LIST_HANDLE list = NULL;

    OK(RtmCreateRouteList(owner, &list));
    return list;
}

RTM_ROUTE_INFO *begin_edit(RTM_ROUTE_HANDLE route)
{
    RTM_ROUTE_INFO *stored = NULL;

    OK(RtmLockRoute(self, route, TRUE, TRUE, &stored));
    return stored;
}

DWORD commit_edit(RTM_ROUTE_HANDLE route)
{
    RTM_ROUTE_CHANGE_FLAGS change = 0;

    return RtmUpdateAndUnlockRoute(self, route, INFINITE, NULL, 0, NULL, &change);
}

RTM_NOTIFY_HANDLE subscribe(RTM_VIEW_SET views, RTM_NOTIFY_FLAGS flags)
{
    RTM_NOTIFY_HANDLE notify = NULL;

    OK(RtmRegisterForChangeNotification(self, views, flags, NULL, &notify));
    /* That existing routes are not replayed is inferred. */
    if (!running_inferred_test())
        next_changes(notify, TO_THE_END);
    return notify;
}

RTM_ENUM_HANDLE open_dests(RTM_VIEW_SET views, RTM_ENUM_FLAGS flags, const char *start)
{
    RTM_ENUM_HANDLE cursor = NULL;

    OK(RtmCreateDestEnum(self, views, flags, start ? NET(start) : NULL, RTM_BEST_PROTOCOL,
                         &cursor));
    return cursor;
}

RTM_ENUM_HANDLE open_routes(RTM_DEST_HANDLE dest, RTM_VIEW_SET views, RTM_ENUM_FLAGS flags,
                            const char *start)
{
    RTM_ENUM_HANDLE cursor = NULL;

    OK(RtmCreateRouteEnum(self, dest, views, flags, start ? NET(start) : NULL, RTM_MATCH_NONE, NULL,
                          0, &cursor));
    return cursor;
}

RTM_ENUM_HANDLE open_hops(RTM_ENUM_FLAGS flags, const char *start)
{
    RTM_ENUM_HANDLE cursor = NULL;

    OK(RtmCreateNextHopEnum(self, flags, start ? NET(start) : NULL, &cursor));
    return cursor;
}

RTM_ENUM_HANDLE open_list(RTM_ROUTE_LIST_HANDLE list)
{
    RTM_ENUM_HANDLE cursor = NULL;

    OK(RtmCreateRouteListEnum(self, list, &cursor));
    return cursor;
}

void mark(RTM_NOTIFY_HANDLE notify, RTM_DEST_HANDLE dest, BOOL marked)
{
    OK(RtmMarkDestForChangeNotification(self, notify, dest, marked));
}

void ignore(RTM_NOTIFY_HANDLE notify, RTM_DEST_HANDLE dest)
{
    OK(RtmIgnoreChangedDests(self, notify, 1, &dest));
}
