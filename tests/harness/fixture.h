/*
 * The table that every test starts with, and short ways to fill it.
 *
 * Two entities, `self` and `peer`, are registered with instance 0, each with the recording
 * callback of events.h. These helpers expect success and use documented behaviour only. The
 * handles that they return carry a reference, which a test need not give back.
 */
#ifndef HARNESS_FIXTURE_H
#define HARNESS_FIXTURE_H

#include "harness/expect.h"

enum {
    SELF_PROTOCOL = 1001,
    PEER_PROTOCOL = 1002,
    THIRD_PROTOCOL = 1003,
    DEFAULT_PREFERENCE = 100,
    MAX_HOPS = 8,
    MAX_BATCH = 64,
    AN_HOUR = 3600000
};

extern USHORT family;
extern RTM_ENTITY_HANDLE self;
extern RTM_ENTITY_HANDLE peer;
extern RTM_REGN_PROFILE profile;

void fixture_setup(USHORT table_family);
void fixture_teardown(void);

/* Members left zero mean the fixture's table, the recording callback, no slot and no methods. */
struct entity_spec {
    ULONG protocol;
    ULONG protocol_instance;
    USHORT instance;
    USHORT family;
    bool no_callback;
    bool slot;
    RTM_ENTITY_EXPORT_METHODS *methods;
};
#define ENTITY(...) (&(struct entity_spec){.protocol = __VA_ARGS__})
#define JOIN(...) join(ENTITY(__VA_ARGS__))

DWORD try_join(const struct entity_spec *spec, RTM_ENTITY_HANDLE *entity);
RTM_ENTITY_HANDLE join(const struct entity_spec *spec);
/* Deregisters, and spares the teardown doing so again. */
DWORD leave(RTM_ENTITY_HANDLE entity);

/* Tests tell next hops apart by interface. */
RTM_NEXTHOP_INFO hop_info(const char *address, ULONG interface_index);
RTM_NEXTHOP_HANDLE add_hop_at(RTM_ENTITY_HANDLE owner, const char *address, ULONG interface_index);
RTM_NEXTHOP_HANDLE add_hop(RTM_ENTITY_HANDLE owner, ULONG interface_index);
#define GATEWAY "192.0.2.1/32"

/* A route's structure, with room for more hops than a route can have. */
union route_buffer {
    RTM_ROUTE_INFO info;
    UCHAR bytes[sizeof(RTM_ROUTE_INFO) + sizeof(HANDLE[2 * MAX_HOPS])];
};
RTM_NEXTHOP_HANDLE *hops_of(RTM_ROUTE_INFO *info);

/*
 * Tests tell routes apart by metric. Members left zero mean: owned by `self`, unicast, the default
 * preference, metric 1, through the owner's hop on interface 1000, for ever.
 */
struct route_spec {
    const char *to;
    RTM_ROUTE_HANDLE handle;
    RTM_ENTITY_HANDLE owner;
    ULONG preference;
    ULONG metric;
    RTM_VIEW_SET views;
    bool no_views;
    USHORT flags;
    UCHAR flags1;
    void *data;
    RTM_NEXTHOP_HANDLE neighbour;
    RTM_NEXTHOP_HANDLE hops[2];
    ULONG lifetime;
    RTM_ROUTE_LIST_HANDLE list;
    /* Goes in as the change flags, and comes out as them. */
    RTM_ROUTE_CHANGE_FLAGS change;
};
#define ROUTE(...) (&(struct route_spec){.to = __VA_ARGS__})
/* Adds a route, or updates the equal one. */
#define ADD(...) add_route(ROUTE(__VA_ARGS__))
/* Adds a route even beside an equal one. */
#define ADD_ANOTHER(...) ADD(__VA_ARGS__, .change = RTM_ROUTE_CHANGE_NEW)
/* Replaces all of a route, given its handle, and returns the change flags. */
#define UPDATE(...) update_route(&(struct route_spec){.handle = __VA_ARGS__})

DWORD try_add(struct route_spec *spec);
RTM_ROUTE_HANDLE add_route(struct route_spec *spec);
RTM_ROUTE_CHANGE_FLAGS update_route(struct route_spec *spec);
RTM_ROUTE_CHANGE_FLAGS delete_route(RTM_ENTITY_HANDLE owner, RTM_ROUTE_HANDLE route);
/* Routes to the first numbered prefixes, with metrics from 1. */
void add_numbered_routes(unsigned count, RTM_ROUTE_LIST_HANDLE list);
/* Changes the destination in a way that every unicast subscription counts. */
void touch(const char *prefix);

RTM_DEST_HANDLE dest_of(RTM_ROUTE_HANDLE route);
RTM_ROUTE_LIST_HANDLE create_list(RTM_ENTITY_HANDLE owner);
/* Takes the exclusive lock, and gives the stored structure. */
RTM_ROUTE_INFO *begin_edit(RTM_ROUTE_HANDLE route);
DWORD commit_edit(RTM_ROUTE_HANDLE route);

/* These are made by `self`. */
RTM_NOTIFY_HANDLE subscribe(RTM_VIEW_SET views, RTM_NOTIFY_FLAGS flags);
RTM_ENUM_HANDLE open_dests(RTM_VIEW_SET views, RTM_ENUM_FLAGS flags, const char *start);
RTM_ENUM_HANDLE open_routes(RTM_DEST_HANDLE dest, RTM_VIEW_SET views, RTM_ENUM_FLAGS flags,
                            const char *start);
RTM_ENUM_HANDLE open_hops(RTM_ENUM_FLAGS flags, const char *start);
RTM_ENUM_HANDLE open_list(RTM_ROUTE_LIST_HANDLE list);
void mark(RTM_NOTIFY_HANDLE notify, RTM_DEST_HANDLE dest, BOOL marked);
void ignore(RTM_NOTIFY_HANDLE notify, RTM_DEST_HANDLE dest);

#endif
