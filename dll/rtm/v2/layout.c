/* The core reads and writes clients' structures and flags under its own names. They must agree. */
#include "core/events/route_change.h"
#include "rtm/v2/checks.h"

#define SAME_MEMBER(record, field, Type, Member)                                          \
    static_assert(offsetof(struct record, field) == offsetof(Type, Member) &&             \
                      sizeof(((struct record *)0)->field) == sizeof(((Type *)0)->Member), \
                  #Member)
#define SAME_VALUE(ours, theirs) static_assert((uint32_t)(ours) == (uint32_t)(theirs), #theirs)

SAME_MEMBER(address_record, family, RTM_NET_ADDRESS, AddressFamily);
SAME_MEMBER(address_record, length, RTM_NET_ADDRESS, NumBits);
SAME_MEMBER(address_record, bytes, RTM_NET_ADDRESS, AddrBits);

SAME_MEMBER(entity_record, instance, RTM_ENTITY_INFO, RtmInstanceId);
SAME_MEMBER(entity_record, family, RTM_ENTITY_INFO, AddressFamily);
SAME_MEMBER(entity_record, id, RTM_ENTITY_INFO, EntityId);

SAME_MEMBER(route_record, dest, RTM_ROUTE_INFO, DestHandle);
SAME_MEMBER(route_record, owner, RTM_ROUTE_INFO, RouteOwner);
SAME_MEMBER(route_record, neighbour, RTM_ROUTE_INFO, Neighbour);
SAME_MEMBER(route_record, state, RTM_ROUTE_INFO, State);
SAME_MEMBER(route_record, flags1, RTM_ROUTE_INFO, Flags1);
SAME_MEMBER(route_record, flags, RTM_ROUTE_INFO, Flags);
SAME_MEMBER(route_record, metric, RTM_ROUTE_INFO, PrefInfo.Metric);
SAME_MEMBER(route_record, preference, RTM_ROUTE_INFO, PrefInfo.Preference);
SAME_MEMBER(route_record, views, RTM_ROUTE_INFO, BelongsToViews);
SAME_MEMBER(route_record, client_data, RTM_ROUTE_INFO, EntitySpecificInfo);
SAME_MEMBER(route_record, hop_count, RTM_ROUTE_INFO, NextHopsList.NumNextHops);
SAME_MEMBER(route_record, hops[0], RTM_ROUTE_INFO, NextHopsList.NextHops[0]);

SAME_MEMBER(hop_record, address, RTM_NEXTHOP_INFO, NextHopAddress);
SAME_MEMBER(hop_record, owner, RTM_NEXTHOP_INFO, NextHopOwner);
SAME_MEMBER(hop_record, interface_index, RTM_NEXTHOP_INFO, InterfaceIndex);
SAME_MEMBER(hop_record, state, RTM_NEXTHOP_INFO, State);
SAME_MEMBER(hop_record, flags, RTM_NEXTHOP_INFO, Flags);
SAME_MEMBER(hop_record, client_data, RTM_NEXTHOP_INFO, EntitySpecificInfo);
SAME_MEMBER(hop_record, remote_dest, RTM_NEXTHOP_INFO, RemoteNextHop);

SAME_VALUE(ROUTE_FLAGS_FORWARDING, RTM_ROUTE_FLAGS_FORWARDING);
SAME_VALUE(ROUTE_RECORD_CREATED, RTM_ROUTE_STATE_CREATED);
SAME_VALUE(ROUTE_RECORD_DELETED, RTM_ROUTE_STATE_DELETED);
SAME_VALUE(HOP_FLAG_REMOTE, RTM_NEXTHOP_FLAGS_REMOTE);
SAME_VALUE(HOP_RECORD_CREATED, RTM_NEXTHOP_STATE_CREATED);
SAME_VALUE(HOP_RECORD_DELETED, RTM_NEXTHOP_STATE_DELETED);

SAME_VALUE(VIEWS_REAL, RTM_VIEW_MASK_UCAST | RTM_VIEW_MASK_MCAST);
SAME_VALUE(VIEW_MASK_EVERY, RTM_VIEW_MASK_ALL);
SAME_VALUE(LIFETIME_FOREVER, INFINITE);

SAME_VALUE(MATCH_OWNER, RTM_MATCH_OWNER);
SAME_VALUE(MATCH_NEIGHBOUR, RTM_MATCH_NEIGHBOUR);
SAME_VALUE(MATCH_COST, RTM_MATCH_PREF);
SAME_VALUE(MATCH_HOPS, RTM_MATCH_NEXTHOP);
SAME_VALUE(MATCH_INTERFACE, RTM_MATCH_INTERFACE);

SAME_VALUE(EVENT_REGISTERED, RTM_ENTITY_REGISTERED);
SAME_VALUE(EVENT_DEREGISTERED, RTM_ENTITY_DEREGISTERED);
SAME_VALUE(EVENT_EXPIRED, RTM_ROUTE_EXPIRED);
SAME_VALUE(EVENT_CHANGE, RTM_CHANGE_NOTIFICATION);
