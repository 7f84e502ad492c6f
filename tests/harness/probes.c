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

static HANDLE handle_argument(struct probe *probe, HANDLE usual, unsigned accepts, enum need need)
{
    EXPECT(probe->handle_count < MAX_HANDLE_ARGUMENTS);
    probe->handles[probe->handle_count++] = (struct handle_argument){accepts, need};
    return probe->handle_count == probe->spoiled_handle ? probe->substitute : usual;
}

/* A release carries on past a bad handle, so those beside a spoiled one are left out. */
static HANDLE released_argument(struct probe *probe, enum kind kind, enum need need)
{
    return handle_argument(probe, probe->spoiled_handle ? NULL : probe->scene.of[kind], 1U << kind,
                           need);
}

static void *pointer_argument(struct probe *probe, void *pointer)
{
    return ++probe->pointer_count == probe->spoiled_pointer ? NULL : pointer;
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

static HANDLE *made_argument(struct probe *probe)
{
    HANDLE *made = output_buffer(probe, sizeof *made);

    probe->made = made;
    return pointer_argument(probe, made);
}

static UINT *batch_argument(struct probe *probe)
{
    UINT *count = pointer_argument(probe, input_buffer(probe, &(UINT){1}, sizeof *count));

    probe->batch_count = count;
    return count;
}

/* The structure declares room for one hop only. */
struct two_hop_route {
    RTM_ROUTE_INFO info;
    RTM_NEXTHOP_HANDLE second_hop;
};

#define CALLER registration_argument(probe)
#define HANDLE_OF(kind, accepts, need) \
    handle_argument(probe, probe->scene.of[KIND_##kind], accepts, need)
#define ONE_OF(kind, accepts) HANDLE_OF(kind, accepts, NEED_REQUIRED)
#define A(kind) HANDLE_OF(kind, 1U << KIND_##kind, NEED_REQUIRED)
#define MAYBE(kind) HANDLE_OF(kind, 1U << KIND_##kind, NEED_OPTIONAL)
#define IGNORED handle_argument(probe, NULL, 0, NEED_IGNORED)
#define IN_OUT(kind) GIVEN(HANDLE, handle_argument(probe, NULL, 1U << KIND_##kind, NEED_IGNORED))
#define ELEMENT(kind) released_argument(probe, KIND_##kind, NEED_REQUIRED)
#define MEMBER(kind) released_argument(probe, KIND_##kind, NEED_OPTIONAL)

#define NEEDED(pointer) pointer_argument(probe, pointer)
#define GIVEN(type, ...) input_buffer(probe, &(type){__VA_ARGS__}, sizeof(type))
#define STRUCTURE(type, ...) NEEDED(GIVEN(type, __VA_ARGS__))
#define PAIR(handle) 2, STRUCTURE(HANDLE[2], handle, handle)
#define SPARE(type) output_buffer(probe, sizeof(type))
#define RESULT(type) NEEDED(SPARE(type))
#define MADE made_argument(probe)
#define BATCH(type) batch_argument(probe), RESULT(type)
#define TARGET NEEDED(input_buffer(probe, NET(HERE), sizeof(RTM_NET_ADDRESS)))

/* clang-format off */
#define OLD_HOP STRUCTURE(RTM_NEXTHOP_INFO, .NextHopAddress = parse_prefix(GATEWAY), .NextHopOwner = IGNORED, .RemoteNextHop = IGNORED)
#define RECORD .DestHandle = MEMBER(DEST), .NumberOfViews = 1, .ViewInfo = {{.Route = MEMBER(ROUTE), .Owner = MEMBER(ENTITY), .HoldRoute = MEMBER(ROUTE)}}
#define RECORDS 2, STRUCTURE(RTM_DEST_INFO[2], {RECORD}, {RECORD})
#define BY_HANDLES (RTM_MATCH_OWNER | RTM_MATCH_NEIGHBOUR | RTM_MATCH_NEXTHOP)
#define CRITERIA STRUCTURE(RTM_ROUTE_INFO, .DestHandle = IGNORED, .RouteOwner = MAYBE(ENTITY), .Neighbour = MAYBE(HOP), .NextHopsList = {1, {A(HOP)}})

#define EXPORT_CALLS(X) \
    X(RtmRegisterEntity, STRUCTURE(RTM_ENTITY_INFO, .AddressFamily = family), GIVEN(RTM_ENTITY_EXPORT_METHODS, .NumMethods = 1), NULL, TRUE, RESULT(RTM_REGN_PROFILE), MADE) \
    X(RtmDeregisterEntity, CALLER) \
    X(RtmGetRegisteredEntities, CALLER, STRUCTURE(UINT, 2), SPARE(HANDLE[2]), SPARE(RTM_ENTITY_INFO[2])) \
    X(RtmReleaseEntities, CALLER, PAIR(ELEMENT(ENTITY))) \
    X(RtmLockDestination, CALLER, A(DEST), FALSE, TRUE) \
    X(RtmGetOpaqueInformationPointer, CALLER, A(DEST), RESULT(void *)) \
    X(RtmGetEntityMethods, CALLER, A(ENTITY), STRUCTURE(UINT, 1), RESULT(RTM_ENTITY_EXPORT_METHOD)) \
    X(RtmInvokeMethod, CALLER, A(ENTITY), STRUCTURE(RTM_ENTITY_METHOD_INPUT, .MethodType = 1), STRUCTURE(UINT, 16), RESULT(UCHAR[16])) \
    X(RtmBlockMethods, CALLER, IGNORED, 0, RTM_BLOCK_METHODS) \
    X(RtmGetEntityInfo, CALLER, A(ENTITY), RESULT(RTM_ENTITY_INFO)) \
    X(RtmGetDestInfo, CALLER, A(DEST), RTM_BEST_PROTOCOL, UCAST, RESULT(RTM_DEST_INFO)) \
    X(RtmGetRouteInfo, CALLER, A(ROUTE), SPARE(RTM_ROUTE_INFO), SPARE(RTM_NET_ADDRESS)) \
    X(RtmGetNextHopInfo, CALLER, A(HOP), RESULT(RTM_NEXTHOP_INFO)) \
    X(RtmReleaseEntityInfo, CALLER, RESULT(RTM_ENTITY_INFO)) \
    X(RtmReleaseDestInfo, CALLER, STRUCTURE(RTM_DEST_INFO, RECORD)) \
    X(RtmReleaseRouteInfo, CALLER, STRUCTURE(struct two_hop_route, {.DestHandle = MEMBER(DEST), .RouteOwner = MEMBER(ENTITY), .Neighbour = MEMBER(HOP), .NextHopsList = {2, {MEMBER(HOP)}}}, MEMBER(HOP))) \
    X(RtmReleaseNextHopInfo, CALLER, STRUCTURE(RTM_NEXTHOP_INFO, .NextHopOwner = MEMBER(ENTITY), .RemoteNextHop = MEMBER(DEST))) \
    X(RtmAddRouteToDest, CALLER, IN_OUT(ROUTE), TARGET, STRUCTURE(struct two_hop_route, {.DestHandle = IGNORED, .RouteOwner = IGNORED, .Neighbour = MAYBE(HOP), .NextHopsList = {2, {A(HOP)}}}, A(HOP)), INFINITE, MAYBE(LIST), 0, IGNORED, GIVEN(DWORD, 0)) \
    X(RtmDeleteRouteToDest, CALLER, A(ROUTE), SPARE(DWORD)) \
    X(RtmHoldDestination, CALLER, A(DEST), UCAST, 1) \
    X(RtmGetRoutePointer, CALLER, A(ROUTE), RESULT(void *)) \
    X(RtmLockRoute, CALLER, A(ROUTE), FALSE, TRUE, SPARE(void *)) \
    X(RtmUpdateAndUnlockRoute, CALLER, A(ROUTE), INFINITE, MAYBE(LIST), 0, IGNORED, SPARE(DWORD)) \
    X(RtmGetExactMatchDestination, CALLER, TARGET, RTM_BEST_PROTOCOL, UCAST, RESULT(RTM_DEST_INFO)) \
    X(RtmGetMostSpecificDestination, CALLER, TARGET, RTM_BEST_PROTOCOL, UCAST, RESULT(RTM_DEST_INFO)) \
    X(RtmGetLessSpecificDestination, CALLER, A(DEST), RTM_BEST_PROTOCOL, UCAST, RESULT(RTM_DEST_INFO)) \
    X(RtmGetExactMatchRoute, CALLER, TARGET, BY_HANDLES, CRITERIA, 0, UCAST, SPARE(HANDLE)) \
    X(RtmIsBestRoute, CALLER, A(ROUTE), RESULT(RTM_VIEW_SET)) \
    X(RtmAddNextHop, CALLER, STRUCTURE(RTM_NEXTHOP_INFO, .NextHopAddress = parse_prefix(GATEWAY), .NextHopOwner = IGNORED, .InterfaceIndex = 9, .Flags = RTM_NEXTHOP_FLAGS_REMOTE, .RemoteNextHop = MAYBE(DEST)), IN_OUT(HOP), SPARE(DWORD)) \
    X(RtmFindNextHop, CALLER, OLD_HOP, SPARE(HANDLE), SPARE(void *)) \
    X(RtmDeleteNextHop, CALLER, MAYBE(HOP), NULL) \
    X(RtmGetNextHopPointer, CALLER, A(HOP), RESULT(void *)) \
    X(RtmLockNextHop, CALLER, A(HOP), FALSE, TRUE, SPARE(void *)) \
    X(RtmCreateDestEnum, CALLER, UCAST, RTM_ENUM_RANGE, TARGET, RTM_BEST_PROTOCOL, MADE) \
    X(RtmGetEnumDests, CALLER, A(DEST_ENUM), BATCH(RTM_DEST_INFO)) \
    X(RtmReleaseDests, CALLER, RECORDS) \
    X(RtmCreateRouteEnum, CALLER, MAYBE(DEST), UCAST, RTM_ENUM_START, NULL, BY_HANDLES, CRITERIA, 0, MADE) \
    X(RtmGetEnumRoutes, CALLER, A(ROUTE_ENUM), BATCH(HANDLE)) \
    X(RtmReleaseRoutes, CALLER, PAIR(ELEMENT(ROUTE))) \
    X(RtmCreateNextHopEnum, CALLER, RTM_ENUM_RANGE, TARGET, MADE) \
    X(RtmGetEnumNextHops, CALLER, A(HOP_ENUM), BATCH(HANDLE)) \
    X(RtmReleaseNextHops, CALLER, PAIR(ELEMENT(HOP))) \
    X(RtmDeleteEnumHandle, CALLER, ONE_OF(DEST_ENUM, ENUM_KINDS)) \
    X(RtmRegisterForChangeNotification, CALLER, UCAST, RTM_CHANGE_TYPE_ALL, NULL, MADE) \
    X(RtmGetChangedDests, CALLER, A(NOTIFY), BATCH(RTM_DEST_INFO)) \
    X(RtmReleaseChangedDests, CALLER, A(NOTIFY), RECORDS) \
    X(RtmIgnoreChangedDests, CALLER, A(NOTIFY), PAIR(A(DEST))) \
    X(RtmGetChangeStatus, CALLER, A(NOTIFY), A(DEST), RESULT(BOOL)) \
    X(RtmMarkDestForChangeNotification, CALLER, A(NOTIFY), A(DEST), TRUE) \
    X(RtmIsMarkedForChangeNotification, CALLER, A(NOTIFY), A(DEST), RESULT(BOOL)) \
    X(RtmDeregisterFromChangeNotification, CALLER, A(NOTIFY)) \
    X(RtmCreateRouteList, CALLER, MADE) \
    X(RtmInsertInRouteList, CALLER, MAYBE(LIST), PAIR(A(ROUTE))) \
    X(RtmDeleteRouteList, CALLER, A(LIST)) \
    X(RtmCreateRouteListEnum, CALLER, A(LIST), MADE) \
    X(RtmGetListEnumRoutes, CALLER, A(LIST_ENUM), BATCH(HANDLE)) \
    X(RtmReferenceHandles, CALLER, PAIR(ONE_OF(ROUTE, COUNTED_KINDS))) \
    X(RtmDereferenceHandles, CALLER, PAIR(ONE_OF(ROUTE, COUNTED_KINDS))) \
    X(RtmConvertNetAddressToIpv6AddressAndLength, TARGET, RESULT(IN6_ADDR), RESULT(DWORD), 16) \
    X(RtmConvertIpv6AddressAndLengthToNetAddress, RESULT(RTM_NET_ADDRESS), (IN6_ADDR){0}, 0, 16)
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
