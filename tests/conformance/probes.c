#include "probes.h"

#include "suite.h"

#define COUNTED_KINDS ((1U << KIND_LIST) - 1)
#define ENUM_KINDS ((1U << KIND_COUNT) - (1U << KIND_DEST_ENUM))

static HANDLE registration_argument(struct probe *probe)
{
    probe->registered = true;
    return probe->registration;
}

static HANDLE handle_argument(struct probe *probe, enum kind kind, unsigned accepts, bool optional)
{
    probe->accepts[kind] = accepts;
    probe->accepts_null[kind] = optional;
    return kind == probe->spoiled_kind ? probe->substitute : probe->scene.of[kind];
}

static void *pointer_argument(struct probe *probe, void *pointer)
{
    return ++probe->pointer_count == probe->spoiled_pointer ? NULL : pointer;
}

static UINT *batch_argument(struct probe *probe)
{
    UINT *count = pointer_argument(probe, &probe->count);

    probe->is_batch = count != NULL;
    return count;
}

#define CALLER registration_argument(probe)
#define ONE_OF(kind, accepts) handle_argument(probe, KIND_##kind, accepts, false)
#define A(kind) handle_argument(probe, KIND_##kind, 1U << KIND_##kind, false)
#define MAYBE(kind) handle_argument(probe, KIND_##kind, 1U << KIND_##kind, true)
#define NEEDED(pointer) pointer_argument(probe, pointer)
#define ARRAY(handle) NEEDED(((HANDLE[]){handle}))
#define STRUCTURE(type, ...) NEEDED((&(type){__VA_ARGS__}))
#define BATCH batch_argument(probe)
#define COUNT(value) NEEDED(&(UINT){value})
#define SPARE ((void *)&probe->output.first)
#define RESULT NEEDED(SPARE)
#define SECOND ((void *)&probe->output.second)
#define TARGET NEEDED(NET(HERE))
#define OLD_HOP STRUCTURE(RTM_NEXTHOP_INFO, .NextHopAddress = parse_prefix(GATEWAY))

/* clang-format off */
#define EXPORT_CALLS(X) \
    X(RtmRegisterEntity, STRUCTURE(RTM_ENTITY_INFO, .AddressFamily = family), NULL, NULL, FALSE, NEEDED(&(RTM_REGN_PROFILE){0}), RESULT) \
    X(RtmDeregisterEntity, CALLER) \
    X(RtmGetRegisteredEntities, CALLER, COUNT(8), SPARE, NULL) \
    X(RtmReleaseEntities, CALLER, 1, ARRAY(A(ENTITY))) \
    X(RtmLockDestination, CALLER, A(DEST), FALSE, TRUE) \
    X(RtmGetOpaqueInformationPointer, CALLER, A(DEST), RESULT) \
    X(RtmGetEntityMethods, CALLER, A(ENTITY), COUNT(1), RESULT) \
    X(RtmInvokeMethod, CALLER, A(ENTITY), STRUCTURE(RTM_ENTITY_METHOD_INPUT, .MethodType = 1), COUNT(16), RESULT) \
    X(RtmBlockMethods, CALLER, NULL, 0, RTM_BLOCK_METHODS) \
    X(RtmGetEntityInfo, CALLER, A(ENTITY), RESULT) \
    X(RtmGetDestInfo, CALLER, A(DEST), RTM_BEST_PROTOCOL, UCAST, RESULT) \
    X(RtmGetRouteInfo, CALLER, A(ROUTE), SPARE, SECOND) \
    X(RtmGetNextHopInfo, CALLER, A(HOP), RESULT) \
    X(RtmReleaseEntityInfo, CALLER, RESULT) \
    X(RtmReleaseDestInfo, CALLER, STRUCTURE(RTM_DEST_INFO, .DestHandle = MAYBE(DEST))) \
    X(RtmReleaseRouteInfo, CALLER, STRUCTURE(RTM_ROUTE_INFO, .Neighbour = MAYBE(HOP))) \
    X(RtmReleaseNextHopInfo, CALLER, STRUCTURE(RTM_NEXTHOP_INFO, .NextHopOwner = MAYBE(ENTITY))) \
    X(RtmAddRouteToDest, CALLER, SPARE, TARGET, STRUCTURE(RTM_ROUTE_INFO, .NextHopsList = {1, {A(HOP)}}), INFINITE, MAYBE(LIST), 0, NULL, NULL) \
    X(RtmDeleteRouteToDest, CALLER, A(ROUTE), SPARE) \
    X(RtmHoldDestination, CALLER, A(DEST), UCAST, 1) \
    X(RtmGetRoutePointer, CALLER, A(ROUTE), RESULT) \
    X(RtmLockRoute, CALLER, A(ROUTE), FALSE, TRUE, SPARE) \
    X(RtmUpdateAndUnlockRoute, CALLER, A(ROUTE), INFINITE, MAYBE(LIST), 0, NULL, SPARE) \
    X(RtmGetExactMatchDestination, CALLER, TARGET, RTM_BEST_PROTOCOL, UCAST, RESULT) \
    X(RtmGetMostSpecificDestination, CALLER, TARGET, RTM_BEST_PROTOCOL, UCAST, RESULT) \
    X(RtmGetLessSpecificDestination, CALLER, A(DEST), RTM_BEST_PROTOCOL, UCAST, RESULT) \
    X(RtmGetExactMatchRoute, CALLER, TARGET, RTM_MATCH_NONE, RESULT, 0, UCAST, SECOND) \
    X(RtmIsBestRoute, CALLER, A(ROUTE), RESULT) \
    X(RtmAddNextHop, CALLER, STRUCTURE(RTM_NEXTHOP_INFO, .NextHopAddress = parse_prefix(GATEWAY), .Flags = RTM_NEXTHOP_FLAGS_REMOTE, .RemoteNextHop = MAYBE(DEST)), SPARE, SECOND) \
    X(RtmFindNextHop, CALLER, OLD_HOP, SPARE, SECOND) \
    X(RtmDeleteNextHop, CALLER, MAYBE(HOP), NULL) \
    X(RtmGetNextHopPointer, CALLER, A(HOP), RESULT) \
    X(RtmLockNextHop, CALLER, A(HOP), FALSE, TRUE, SPARE) \
    X(RtmCreateDestEnum, CALLER, UCAST, RTM_ENUM_RANGE, TARGET, RTM_BEST_PROTOCOL, RESULT) \
    X(RtmGetEnumDests, CALLER, A(DEST_ENUM), BATCH, RESULT) \
    X(RtmReleaseDests, CALLER, 1, STRUCTURE(RTM_DEST_INFO, .DestHandle = MAYBE(DEST))) \
    X(RtmCreateRouteEnum, CALLER, MAYBE(DEST), UCAST, RTM_ENUM_START, NULL, RTM_MATCH_OWNER | RTM_MATCH_NEIGHBOUR, STRUCTURE(RTM_ROUTE_INFO, .RouteOwner = MAYBE(ENTITY), .Neighbour = MAYBE(HOP)), 0, RESULT) \
    X(RtmGetEnumRoutes, CALLER, A(ROUTE_ENUM), BATCH, RESULT) \
    X(RtmReleaseRoutes, CALLER, 1, ARRAY(A(ROUTE))) \
    X(RtmCreateNextHopEnum, CALLER, RTM_ENUM_RANGE, TARGET, RESULT) \
    X(RtmGetEnumNextHops, CALLER, A(HOP_ENUM), BATCH, RESULT) \
    X(RtmReleaseNextHops, CALLER, 1, ARRAY(A(HOP))) \
    X(RtmDeleteEnumHandle, CALLER, ONE_OF(DEST_ENUM, ENUM_KINDS)) \
    X(RtmRegisterForChangeNotification, CALLER, UCAST, RTM_CHANGE_TYPE_ALL, NULL, RESULT) \
    X(RtmGetChangedDests, CALLER, A(NOTIFY), BATCH, RESULT) \
    X(RtmReleaseChangedDests, CALLER, A(NOTIFY), 1, STRUCTURE(RTM_DEST_INFO, .DestHandle = MAYBE(DEST))) \
    X(RtmIgnoreChangedDests, CALLER, A(NOTIFY), 1, ARRAY(A(DEST))) \
    X(RtmGetChangeStatus, CALLER, A(NOTIFY), A(DEST), RESULT) \
    X(RtmMarkDestForChangeNotification, CALLER, A(NOTIFY), A(DEST), TRUE) \
    X(RtmIsMarkedForChangeNotification, CALLER, A(NOTIFY), A(DEST), RESULT) \
    X(RtmDeregisterFromChangeNotification, CALLER, A(NOTIFY)) \
    X(RtmCreateRouteList, CALLER, RESULT) \
    X(RtmInsertInRouteList, CALLER, MAYBE(LIST), 1, ARRAY(A(ROUTE))) \
    X(RtmDeleteRouteList, CALLER, A(LIST)) \
    X(RtmCreateRouteListEnum, CALLER, A(LIST), RESULT) \
    X(RtmGetListEnumRoutes, CALLER, A(LIST_ENUM), BATCH, RESULT) \
    X(RtmReferenceHandles, CALLER, 1, ARRAY(ONE_OF(ROUTE, COUNTED_KINDS))) \
    X(RtmDereferenceHandles, CALLER, 1, ARRAY(ONE_OF(ROUTE, COUNTED_KINDS))) \
    X(RtmConvertNetAddressToIpv6AddressAndLength, TARGET, RESULT, NEEDED(SECOND), 16) \
    X(RtmConvertIpv6AddressAndLengthToNetAddress, RESULT, (IN6_ADDR){0}, 0, 16)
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
    scene.of[KIND_ROUTE] = ADD(HERE, .hops = {scene.of[KIND_HOP]}, .list = scene.of[KIND_LIST]);
    scene.of[KIND_DEST] = dest_of(scene.of[KIND_ROUTE]);
    ADD("0.0.0.0/0");
    OK(RtmReferenceHandles(self, 1, &self));
    self = real_self;
    family = real_family;
    return scene;
}

struct probe probe_of(const struct scene *scene)
{
    struct probe probe = {.scene = *scene,
                          .registration = scene->of[KIND_ENTITY],
                          .spoiled_kind = KIND_COUNT,
                          .count = 1};

    POISON(probe.output);
    return probe;
}
