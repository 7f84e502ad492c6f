#include "api/model/audit.h"

#include <string.h>

#include "api/model/records.h"

enum {
    IN_ROTATION = 4,
};

static HANDLE caller(void)
{
    return handle_of(witness());
}

/* The library must count as many references as the model: that many releases work, and no more. */
static void audit_references(const struct object *object, bool outlives_them)
{
    HANDLE handle = object->handle;

    if (object->references > 0 && !outlives_them)
        return;
    for (uint32_t i = 0; i < object->references; i++) {
        if (RtmDereferenceHandles(caller(), 1, &handle) != NO_ERROR)
            fail("%s has %u references, and in the model %u", object->name, i, object->references);
    }
    if (RtmDereferenceHandles(caller(), 1, &handle) != ERROR_INVALID_HANDLE)
        fail("%s has more than the model's %u references", object->name, object->references);
    for (uint32_t i = 0; i < object->references; i++)
        SUCCEEDS(RtmReferenceHandles(caller(), 1, &handle));
}

static void audit_entity(const struct entity *entity)
{
    RTM_ENTITY_INFO info;

    SUCCEEDS(RtmGetEntityInfo(caller(), entity->is.handle, &info));
    check_entity_info(&info, entity);
    SUCCEEDS(RtmReleaseEntityInfo(caller(), &info));
    audit_references(&entity->is, entity->is.live);
}

void audit_hop(const struct hop *hop)
{
    RTM_NEXTHOP_INFO info;

    auditing = hop->is.name;
    memset(&info, UNWRITTEN, sizeof info);
    SUCCEEDS(RtmGetNextHopInfo(caller(), hop->is.handle, &info));
    check_hop_info(&info, hop);
    SUCCEEDS(RtmReleaseNextHopInfo(caller(), &info));
    if (hop->stored)
        check_hop_info(hop->stored, hop);
    audit_references(&hop->is, hop->is.live);
    auditing = NULL;
}

void audit_route(const struct route *route)
{
    HANDLE entity = caller();
    union route_record record;
    RTM_NET_ADDRESS prefix;
    RTM_VIEW_SET best = UNWRITTEN;

    auditing = route->is.name;
    memset(&record, UNWRITTEN, sizeof record);
    memset(&prefix, UNWRITTEN, sizeof prefix);
    SUCCEEDS(RtmGetRouteInfo(entity, route->is.handle, &record.info, &prefix));
    check_route_info(&record.info, route);
    check_address(&prefix, &route->dest->prefix);
    SAME(*(const uint8_t *)(hops_in(&record.info) + route->values.hop_count), UNWRITTEN);
    SUCCEEDS(RtmReleaseRouteInfo(entity, &record.info));
    SUCCEEDS(RtmIsBestRoute(entity, route->is.handle, &best));
    SAME(best, best_in_views(route));
    if (route->stored)
        check_route_info(route->stored, route);
    audit_references(&route->is, route->is.live || is_held(route));
    auditing = NULL;
}

uint32_t routes_in_library(HANDLE dest, HANDLE routes[MAX_ROUTES_ON_DEST + VIEWS])
{
    HANDLE cursor = NULL;
    HANDLE batch[MAX_BATCH];
    uint32_t total = 0;

    SUCCEEDS(RtmCreateRouteEnum(caller(), dest, RTM_VIEW_MASK_ANY, 0, NULL, 0, NULL, 0, &cursor));
    for (UINT count = MAX_BATCH; RtmGetEnumRoutes(caller(), cursor, &count, batch) == NO_ERROR;) {
        HOLDS(total + count <= MAX_ROUTES_ON_DEST + VIEWS);
        memcpy(routes + total, batch, count * sizeof(HANDLE));
        total += count;
        SUCCEEDS(RtmReleaseRoutes(caller(), count, batch));
    }
    SUCCEEDS(RtmDeleteEnumHandle(caller(), cursor));
    return total;
}

static void audit_routes_of(const struct dest *dest)
{
    HANDLE routes[MAX_ROUTES_ON_DEST + VIEWS] = {0};
    const uint32_t held =
        (dest->held[0] != NULL) + (dest->held[1] && dest->held[1] != dest->held[0]);

    SAME(routes_in_library(dest->is.handle, routes), dest->route_count + held);
    for (uint32_t i = 0; i < dest->route_count; i++)
        IS(routes[i], dest->routes[i]);
    for (uint32_t i = 0; i < dest->route_count; i++)
        audit_route(dest->routes[i]);
    for (uint32_t view = 0; view < VIEWS; view++) {
        if (dest->held[view])
            audit_route(dest->held[view]);
    }
}

static void audit_changes_of(const struct dest *dest)
{
    for (uint32_t i = 0; i < model.counts[SUBSCRIPTION]; i++) {
        const struct subscription *subscription = subscription_at(i);
        HANDLE owner = handle_of(subscription->is.owner);
        HANDLE handle = subscription->is.handle;
        BOOL pending = UNWRITTEN;
        BOOL marked = UNWRITTEN;

        SUCCEEDS(RtmGetChangeStatus(owner, handle, dest->is.handle, &pending));
        SUCCEEDS(RtmIsMarkedForChangeNotification(owner, handle, dest->is.handle, &marked));
        if ((uint32_t)pending != (dest->pending >> subscription->seat & 1) ||
            (uint32_t)marked != (dest->marks >> subscription->seat & 1))
            fail("%s has it pending %d, marked %d, and in the model %u, %u", subscription->is.name,
                 pending, marked, dest->pending >> subscription->seat & 1,
                 dest->marks >> subscription->seat & 1);
    }
}

void audit_dest(struct dest *dest)
{
    const struct question question = {witness(), RTM_BEST_PROTOCOL, BOTH_VIEWS};
    RTM_NET_ADDRESS prefix = dest->prefix;
    const bool findable = dest->route_count > 0 || dest->held[0] || dest->held[1];
    union dest_record record;

    auditing = dest->is.name;
    dest->wants_audit = false;
    SUCCEEDS(
        RtmGetDestInfo(caller(), dest->is.handle, question.protocol, question.views, &record.info));
    check_dest_info(&record.info, dest, &question, false);
    SUCCEEDS(RtmReleaseDestInfo(caller(), &record.info));
    if (GIVES(findable ? NO_ERROR : ERROR_NOT_FOUND,
              RtmGetExactMatchDestination(caller(), &prefix, 0, RTM_VIEW_MASK_ANY, &record.info))) {
        IS(record.info.DestHandle, dest);
        SUCCEEDS(RtmReleaseDestInfo(caller(), &record.info));
    }
    audit_changes_of(dest);
    for (uint32_t seat = 0; seat < MAX_ENTITIES; seat++)
        HOLDS(!dest->slot_addresses[seat] || *dest->slot_addresses[seat] == dest->slots[seat]);
    audit_references(&dest->is, findable);
    audit_routes_of(dest);
    auditing = NULL;
}

static void audit_object(struct object *object)
{
    if (object->kind == ENTITY)
        audit_entity((struct entity *)object);
    else if (object->kind == DEST)
        audit_dest((struct dest *)object);
    else if (object->kind == HOP)
        audit_hop((struct hop *)object);
    else if (!object->live) /* a live route is audited with its destination */
        audit_route((struct route *)object);
}

void audit_step(void)
{
    static uint32_t turn;

    turn += IN_ROTATION;
    for (uint32_t i = 0; i < model.counts[DEST]; i++) {
        if (dest_at(i)->wants_audit)
            audit_dest(dest_at(i));
    }
    for (enum kind kind = ENTITY; kind <= HOP; kind++) {
        for (uint32_t i = 0; i < IN_ROTATION && i < model.counts[kind]; i++)
            audit_object(model.objects[kind][(turn + i) % model.counts[kind]]);
    }
}

void audit_everything(void)
{
    for (enum kind kind = ENTITY; kind <= HOP; kind++) {
        for (uint32_t i = 0; i < model.counts[kind]; i++)
            audit_object(model.objects[kind][i]);
    }
}
