#include "harness/probes.h"

#include "harness/guard.h"
#include "harness/suite.h"

enum {
    BUFFER_ROOM = 256,
    /* The most that one call gives back of one object. */
    SPARE_REFERENCES = 4
};

#define COUNTED_KINDS ((1U << KIND_LIST) - 1)
#define ENUM_KINDS ((1U << KIND_COUNT) - (1U << KIND_DEST_ENUM))

static HANDLE registration_argument(struct probe *probe)
{
    probe->registered = true;
    return probe->registration;
}

static HANDLE handle_argument(struct probe *probe, const char *name, HANDLE usual, unsigned accepts,
                              enum need need)
{
    EXPECT(probe->handle_count < MAX_HANDLE_ARGUMENTS);
    probe->handles[probe->handle_count++] = (struct handle_argument){name, accepts, need};
    return probe->handle_count == probe->spoiled_handle ? probe->substitute : usual;
}

/* A release carries on past a bad handle, so those beside a spoiled one are left out. */
static HANDLE released_argument(struct probe *probe, const char *name, enum kind kind,
                                enum need need)
{
    return handle_argument(probe, name, probe->spoiled_handle ? NULL : probe->scene.of[kind],
                           1U << kind, need);
}

static void *pointer_argument(struct probe *probe, const char *name, void *pointer)
{
    if (++probe->pointer_count != probe->spoiled_pointer)
        return pointer;
    probe->null_name = name;
    return NULL;
}

static UCHAR *buffer_at(size_t index, size_t size)
{
    static UCHAR *rooms[MAX_BUFFERS];

    EXPECT(index < MAX_BUFFERS && size <= BUFFER_ROOM);
    if (!rooms[index])
        rooms[index] = guarded_alloc(BUFFER_ROOM);
    return rooms[index] + BUFFER_ROOM - size;
}

static void *input_buffer(struct probe *probe, const void *bytes, size_t size)
{
    return memcpy(buffer_at(probe->buffer_count++, size), bytes, size);
}

static void *output_buffer(struct probe *probe, size_t size)
{
    UCHAR *buffer = buffer_at(probe->buffer_count, size);

    probe->output_sizes[probe->buffer_count++] = size;
    return memset(buffer, POISON_BYTE, size);
}

static HANDLE *made_argument(struct probe *probe, const char *name)
{
    HANDLE *made = output_buffer(probe, sizeof *made);

    probe->made = made;
    return pointer_argument(probe, name, made);
}

static UINT *batch_argument(struct probe *probe, const char *name)
{
    UINT *count = pointer_argument(probe, name, input_buffer(probe, &(UINT){1}, sizeof *count));

    probe->batch_count = count;
    return count;
}

/* The structure declares room for one hop only. */
struct two_hop_route {
    RTM_ROUTE_INFO info;
    RTM_NEXTHOP_HANDLE second_hop;
};

/* The handles. Each has the name that a warning about it must give. */
#define CALLER registration_argument(probe)
#define HANDLE_OF(name, kind, accepts, need) \
    handle_argument(probe, name, probe->scene.of[KIND_##kind], accepts, need)
#define A(name, kind) HANDLE_OF(name, kind, 1U << KIND_##kind, NEED_REQUIRED)
#define ANY_COUNTED(name, kind) HANDLE_OF(name, kind, COUNTED_KINDS, NEED_REQUIRED)
#define MAYBE(name, kind) HANDLE_OF(name, kind, 1U << KIND_##kind, NEED_OPTIONAL)
#define IGNORED handle_argument(probe, NULL, NULL, 0, NEED_IGNORED)
#define IN_OUT(kind) \
    GIVEN(HANDLE, handle_argument(probe, NULL, NULL, 1U << KIND_##kind, NEED_IGNORED))
#define ELEMENT(name, kind) released_argument(probe, name, KIND_##kind, NEED_REQUIRED)
#define MEMBER(name, kind) released_argument(probe, name, KIND_##kind, NEED_OPTIONAL)
#define THE_ENTITY A("EntityHandle", ENTITY)
#define THE_DEST A("DestHandle", DEST)
#define THE_ROUTE A("RouteHandle", ROUTE)
#define THE_HOP A("NextHopHandle", HOP)
#define THE_LIST A("RouteListHandle", LIST)
#define THE_NOTIFY A("NotifyHandle", NOTIFY)
#define THE_ENUM(kind) A("EnumHandle", kind##_ENUM)
#define ANY_LIST MAYBE("RouteListHandle", LIST)

/* The pointers, likewise. */
#define NEEDED(name, pointer) pointer_argument(probe, name, pointer)
#define GIVEN(type, ...) input_buffer(probe, &(type){__VA_ARGS__}, sizeof(type))
#define STRUCTURE(name, type, ...) NEEDED(name, GIVEN(type, __VA_ARGS__))
#define PAIR(name, role, kind) \
    2, STRUCTURE(name, HANDLE[2], role(name "[0]", kind), role(name "[1]", kind))
#define SPARE(type) output_buffer(probe, sizeof(type))
#define RESULT(name, type) NEEDED(name, SPARE(type))
#define MADE(name) made_argument(probe, name)
#define BATCH(count, name, type) batch_argument(probe, count), RESULT(name, type)
#define TARGET(name) NEEDED(name, input_buffer(probe, NET(HERE), sizeof(RTM_NET_ADDRESS)))
#define FOUND RTM_BEST_PROTOCOL, UCAST, RESULT("DestInfo", RTM_DEST_INFO)

/* clang-format off */
#define OLD_HOP STRUCTURE("NextHopInfo", RTM_NEXTHOP_INFO, .NextHopAddress = parse_prefix(GATEWAY), .NextHopOwner = IGNORED, .RemoteNextHop = IGNORED)
#define RECORD(in) .DestHandle = MEMBER(in "DestHandle", DEST), .NumberOfViews = 1, .ViewInfo = {{.Route = MEMBER(in "ViewInfo[0].Route", ROUTE), .Owner = MEMBER(in "ViewInfo[0].Owner", ENTITY), .HoldRoute = MEMBER(in "ViewInfo[0].HoldRoute", ROUTE)}}
#define RECORDS(name) 2, STRUCTURE(name, RTM_DEST_INFO[2], {RECORD(name "[0].")}, {RECORD(name "[1].")})
#define HOP_AT(index) "RouteInfo->NextHopsList.NextHops[" #index "]"
#define BY_HANDLES (RTM_MATCH_OWNER | RTM_MATCH_NEIGHBOUR | RTM_MATCH_NEXTHOP)
#define CRITERIA(name) STRUCTURE(name, RTM_ROUTE_INFO, .DestHandle = IGNORED, .RouteOwner = MAYBE(name "->RouteOwner", ENTITY), .Neighbour = MAYBE(name "->Neighbour", HOP), .NextHopsList = {1, {A(name "->NextHopsList.NextHops[0]", HOP)}})

#define EXPORT_CALLS(X) \
    X(RtmRegisterEntity, STRUCTURE("RtmEntityInfo", RTM_ENTITY_INFO, .AddressFamily = family), GIVEN(RTM_ENTITY_EXPORT_METHODS, .NumMethods = 1), NULL, TRUE, RESULT("RtmRegProfile", RTM_REGN_PROFILE), MADE("RtmRegHandle")) \
    X(RtmDeregisterEntity, CALLER) \
    X(RtmGetRegisteredEntities, CALLER, STRUCTURE("NumEntities", UINT, 2), SPARE(HANDLE[2]), SPARE(RTM_ENTITY_INFO[2])) \
    X(RtmReleaseEntities, CALLER, PAIR("EntityHandles", ELEMENT, ENTITY)) \
    X(RtmLockDestination, CALLER, THE_DEST, FALSE, TRUE) \
    X(RtmGetOpaqueInformationPointer, CALLER, THE_DEST, RESULT("OpaqueInfoPointer", void *)) \
    X(RtmGetEntityMethods, CALLER, THE_ENTITY, STRUCTURE("NumMethods", UINT, 1), RESULT("ExptMethods", RTM_ENTITY_EXPORT_METHOD)) \
    X(RtmInvokeMethod, CALLER, THE_ENTITY, STRUCTURE("Input", RTM_ENTITY_METHOD_INPUT, .MethodType = 1), STRUCTURE("OutputSize", UINT, 16), RESULT("Output", UCHAR[16])) \
    X(RtmBlockMethods, CALLER, IGNORED, 0, RTM_BLOCK_METHODS) \
    X(RtmGetEntityInfo, CALLER, THE_ENTITY, RESULT("EntityInfo", RTM_ENTITY_INFO)) \
    X(RtmGetDestInfo, CALLER, THE_DEST, FOUND) \
    X(RtmGetRouteInfo, CALLER, THE_ROUTE, SPARE(RTM_ROUTE_INFO), SPARE(RTM_NET_ADDRESS)) \
    X(RtmGetNextHopInfo, CALLER, THE_HOP, RESULT("NextHopInfo", RTM_NEXTHOP_INFO)) \
    X(RtmReleaseEntityInfo, CALLER, RESULT("EntityInfo", RTM_ENTITY_INFO)) \
    X(RtmReleaseDestInfo, CALLER, STRUCTURE("DestInfo", RTM_DEST_INFO, RECORD("DestInfo->"))) \
    X(RtmReleaseRouteInfo, CALLER, STRUCTURE("RouteInfo", struct two_hop_route, {.DestHandle = MEMBER("RouteInfo->DestHandle", DEST), .RouteOwner = MEMBER("RouteInfo->RouteOwner", ENTITY), .Neighbour = MEMBER("RouteInfo->Neighbour", HOP), .NextHopsList = {2, {MEMBER(HOP_AT(0), HOP)}}}, MEMBER(HOP_AT(1), HOP))) \
    X(RtmReleaseNextHopInfo, CALLER, STRUCTURE("NextHopInfo", RTM_NEXTHOP_INFO, .NextHopOwner = MEMBER("NextHopInfo->NextHopOwner", ENTITY), .RemoteNextHop = MEMBER("NextHopInfo->RemoteNextHop", DEST))) \
    X(RtmAddRouteToDest, CALLER, IN_OUT(ROUTE), TARGET("DestAddress"), STRUCTURE("RouteInfo", struct two_hop_route, {.DestHandle = IGNORED, .RouteOwner = IGNORED, .Neighbour = MAYBE("RouteInfo->Neighbour", HOP), .NextHopsList = {2, {A(HOP_AT(0), HOP)}}}, A(HOP_AT(1), HOP)), INFINITE, ANY_LIST, 0, IGNORED, GIVEN(DWORD, 0)) \
    X(RtmDeleteRouteToDest, CALLER, THE_ROUTE, SPARE(DWORD)) \
    X(RtmHoldDestination, CALLER, THE_DEST, UCAST, 1) \
    X(RtmGetRoutePointer, CALLER, THE_ROUTE, RESULT("RoutePointer", void *)) \
    X(RtmLockRoute, CALLER, THE_ROUTE, FALSE, TRUE, SPARE(void *)) \
    X(RtmUpdateAndUnlockRoute, CALLER, THE_ROUTE, INFINITE, ANY_LIST, 0, IGNORED, SPARE(DWORD)) \
    X(RtmGetExactMatchDestination, CALLER, TARGET("DestAddress"), FOUND) \
    X(RtmGetMostSpecificDestination, CALLER, TARGET("DestAddress"), FOUND) \
    X(RtmGetLessSpecificDestination, CALLER, THE_DEST, FOUND) \
    X(RtmGetExactMatchRoute, CALLER, TARGET("DestAddress"), BY_HANDLES, CRITERIA("RouteInfo"), 0, UCAST, SPARE(HANDLE)) \
    X(RtmIsBestRoute, CALLER, THE_ROUTE, RESULT("BestInViews", RTM_VIEW_SET)) \
    X(RtmAddNextHop, CALLER, STRUCTURE("NextHopInfo", RTM_NEXTHOP_INFO, .NextHopAddress = parse_prefix(GATEWAY), .NextHopOwner = IGNORED, .InterfaceIndex = 9, .Flags = RTM_NEXTHOP_FLAGS_REMOTE, .RemoteNextHop = MAYBE("NextHopInfo->RemoteNextHop", DEST)), IN_OUT(HOP), SPARE(DWORD)) \
    X(RtmFindNextHop, CALLER, OLD_HOP, SPARE(HANDLE), SPARE(void *)) \
    X(RtmDeleteNextHop, CALLER, MAYBE("NextHopHandle", HOP), NULL) \
    X(RtmGetNextHopPointer, CALLER, THE_HOP, RESULT("NextHopPointer", void *)) \
    X(RtmLockNextHop, CALLER, THE_HOP, FALSE, TRUE, SPARE(void *)) \
    X(RtmCreateDestEnum, CALLER, UCAST, RTM_ENUM_RANGE, TARGET("NetAddress"), RTM_BEST_PROTOCOL, MADE("RtmEnumHandle")) \
    X(RtmGetEnumDests, CALLER, THE_ENUM(DEST), BATCH("NumDests", "DestInfos", RTM_DEST_INFO)) \
    X(RtmReleaseDests, CALLER, RECORDS("DestInfos")) \
    X(RtmCreateRouteEnum, CALLER, MAYBE("DestHandle", DEST), UCAST, RTM_ENUM_START, NULL, BY_HANDLES, CRITERIA("CriteriaRoute"), 0, MADE("RtmEnumHandle")) \
    X(RtmGetEnumRoutes, CALLER, THE_ENUM(ROUTE), BATCH("NumRoutes", "RouteHandles", HANDLE)) \
    X(RtmReleaseRoutes, CALLER, PAIR("RouteHandles", ELEMENT, ROUTE)) \
    X(RtmCreateNextHopEnum, CALLER, RTM_ENUM_RANGE, TARGET("NetAddress"), MADE("RtmEnumHandle")) \
    X(RtmGetEnumNextHops, CALLER, THE_ENUM(HOP), BATCH("NumNextHops", "NextHopHandles", HANDLE)) \
    X(RtmReleaseNextHops, CALLER, PAIR("NextHopHandles", ELEMENT, HOP)) \
    X(RtmDeleteEnumHandle, CALLER, HANDLE_OF("EnumHandle", DEST_ENUM, ENUM_KINDS, NEED_REQUIRED)) \
    X(RtmRegisterForChangeNotification, CALLER, UCAST, RTM_CHANGE_TYPE_ALL, NULL, MADE("NotifyHandle")) \
    X(RtmGetChangedDests, CALLER, THE_NOTIFY, BATCH("NumDests", "ChangedDests", RTM_DEST_INFO)) \
    X(RtmReleaseChangedDests, CALLER, THE_NOTIFY, RECORDS("ChangedDests")) \
    X(RtmIgnoreChangedDests, CALLER, THE_NOTIFY, PAIR("ChangedDests", A, DEST)) \
    X(RtmGetChangeStatus, CALLER, THE_NOTIFY, THE_DEST, RESULT("ChangeStatus", BOOL)) \
    X(RtmMarkDestForChangeNotification, CALLER, THE_NOTIFY, THE_DEST, TRUE) \
    X(RtmIsMarkedForChangeNotification, CALLER, THE_NOTIFY, THE_DEST, RESULT("DestMarked", BOOL)) \
    X(RtmDeregisterFromChangeNotification, CALLER, THE_NOTIFY) \
    X(RtmCreateRouteList, CALLER, MADE("RouteListHandle")) \
    X(RtmInsertInRouteList, CALLER, ANY_LIST, PAIR("RouteHandles", A, ROUTE)) \
    X(RtmDeleteRouteList, CALLER, THE_LIST) \
    X(RtmCreateRouteListEnum, CALLER, THE_LIST, MADE("RtmEnumHandle")) \
    X(RtmGetListEnumRoutes, CALLER, THE_ENUM(LIST), BATCH("NumRoutes", "RouteHandles", HANDLE)) \
    X(RtmReferenceHandles, CALLER, PAIR("RtmHandles", ANY_COUNTED, ROUTE)) \
    X(RtmDereferenceHandles, CALLER, PAIR("RtmHandles", ANY_COUNTED, ROUTE)) \
    X(RtmConvertNetAddressToIpv6AddressAndLength, TARGET("NetAddress"), RESULT("Address", IN6_ADDR), RESULT("Length", DWORD), 16) \
    X(RtmConvertIpv6AddressAndLengthToNetAddress, RESULT("NetAddress", RTM_NET_ADDRESS), (IN6_ADDR){0}, 0, 16)
/* clang-format on */

#define DEFINE_CALL(export, ...)                     \
    static DWORD call_##export(struct probe * probe) \
    {                                                \
        return export(__VA_ARGS__);                  \
    }
EXPORT_CALLS(DEFINE_CALL)

#define LIST_CALL(export, ...) {#export, call_##export},
const struct export_call export_calls[] = {EXPORT_CALLS(LIST_CALL)};
const size_t export_call_count = COUNT_OF(export_calls);

_Static_assert(COUNT_OF(export_calls) == 60, "the 59 of RTMv2, and RtmDereferenceHandles");

void add_private_objects(struct scene *scene)
{
    scene->of[KIND_LIST] = create_list(self);
    scene->of[KIND_NOTIFY] = subscribe(UCAST, RTM_CHANGE_TYPE_ALL);
    scene->of[KIND_DEST_ENUM] = open_dests(UCAST, RTM_ENUM_START, NULL);
    scene->of[KIND_ROUTE_ENUM] = open_routes(NULL, UCAST, RTM_ENUM_START, NULL);
    scene->of[KIND_HOP_ENUM] = open_hops(RTM_ENUM_START, NULL);
    scene->of[KIND_LIST_ENUM] = open_list(scene->of[KIND_LIST]);
}

struct scene build_scene(const struct entity_spec *owner)
{
    /* The fixture's helpers act as `self`, in its family. */
    RTM_ENTITY_HANDLE real_self = self;
    USHORT real_family = family;
    struct scene scene;

    self = scene.of[KIND_ENTITY] = join(owner);
    family = owner->family ? owner->family : family;
    add_private_objects(&scene);
    scene.of[KIND_HOP] = add_hop(self, 0);
    scene.of[KIND_ROUTE] = ADD(HERE, .neighbour = scene.of[KIND_HOP], .hops = {scene.of[KIND_HOP]},
                               .list = scene.of[KIND_LIST]);
    scene.of[KIND_DEST] = dest_of(scene.of[KIND_ROUTE]);
    ADD("0.0.0.0/0");
    for (size_t i = 0; i < SPARE_REFERENCES; i++)
        OK(RtmReferenceHandles(self, KIND_LIST, scene.of));
    self = real_self;
    family = real_family;
    return scene;
}

struct scene set_the_scene(void)
{
    fixture_teardown();
    peer = JOIN(PEER_PROTOCOL, .no_callback = true);

    const struct scene scene =
        build_scene(ENTITY(SELF_PROTOCOL, .slot = true, .no_callback = true));

    self = scene.of[KIND_ENTITY];
    return scene;
}

struct text describe_scene(const struct scene *scene)
{
    const HANDLE *of = scene->of;
    struct text text = {""};

    append_word(&text, "routes %s;", all_routes().chars);
    append_word(&text, "via %s;", interfaces_of(of[KIND_ROUTE]).chars);
    append_word(&text, "hops %s;", list_hops(RTM_ENUM_START, NULL).chars);
    append_word(&text, "list %s;", list_members(of[KIND_LIST]).chars);
    append_word(&text, "pending %d;", is_pending(of[KIND_NOTIFY], of[KIND_DEST]));
    append_word(&text, "marked %d;", is_marked(of[KIND_NOTIFY], of[KIND_DEST]));
    for (enum kind kind = 0; kind < KIND_LIST; kind++)
        append_word(&text, "references %u;", count_references(of[kind]));
    return text;
}

void expect_cursors_at_start(const struct scene *scene)
{
    EXPECT_TEXT(next_dests(scene->of[KIND_DEST_ENUM], 1), "0.0.0.0/0");
    EXPECT_TEXT(next_routes(scene->of[KIND_ROUTE_ENUM], 1), "1");
    EXPECT_TEXT(next_hops(scene->of[KIND_HOP_ENUM], 1), "0");
    EXPECT_TEXT(next_members(scene->of[KIND_LIST_ENUM], 1), "1");
}

struct probe describe_arguments(const struct export_call *export, const struct scene *scene)
{
    struct probe probe = probe_of(scene);

    probe.registration = NULL;
    probe.spoiled_pointer = 1;
    EXPECT(export->call(&probe) != NO_ERROR);
    return probe;
}

/* They are the caller's own, or some would be refused as foreign whether freed or not. */
struct scene make_and_free_one_of_each(void)
{
    struct scene other;

    other.of[KIND_ENTITY] = JOIN(THIRD_PROTOCOL);
    other.of[KIND_HOP] = add_hop(self, 5);
    other.of[KIND_ROUTE] = ADD(THERE, .views = MCAST);
    other.of[KIND_DEST] = read_route(other.of[KIND_ROUTE]).DestHandle;
    add_private_objects(&other);

    OK(leave(other.of[KIND_ENTITY]));
    OK(RtmDeleteNextHop(self, other.of[KIND_HOP], NULL));
    delete_route(self, other.of[KIND_ROUTE]);
    OK(RtmDeleteRouteList(self, other.of[KIND_LIST]));
    OK(RtmDeregisterFromChangeNotification(self, other.of[KIND_NOTIFY]));
    for (enum kind kind = KIND_DEST_ENUM; kind < KIND_COUNT; kind++)
        OK(RtmDeleteEnumHandle(self, other.of[kind]));
    return other;
}

struct probe probe_of(const struct scene *scene)
{
    return (struct probe){.scene = *scene, .registration = scene->of[KIND_ENTITY]};
}

void prepare_call(const struct export_call *export, const struct scene *scene)
{
    if (export->call == call_RtmUpdateAndUnlockRoute)
        begin_edit(scene->of[KIND_ROUTE]);
}

void expect_nothing_written(const struct probe *probe)
{
    for (size_t i = 0; i < probe->buffer_count; i++)
        EXPECT(is_poisoned(buffer_at(i, probe->output_sizes[i]), 0, probe->output_sizes[i]));
    if (probe->batch_count)
        EXPECT_EQ(*probe->batch_count, 0);
}
