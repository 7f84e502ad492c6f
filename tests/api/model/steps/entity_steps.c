/* Registration, entity events and methods. */
#include <string.h>

#include "api/model/steps.h"

enum {
    RECORD_HEADER = offsetof(RTM_ENTITY_METHOD_OUTPUT, OutputData),
    METHOD_DATA = 4, /* the bytes that a long method writes */
};

static DWORD WINAPI on_event(RTM_ENTITY_HANDLE handle, RTM_EVENT_TYPE type, PVOID first,
                             PVOID second)
{
    struct entity *recipient = (struct entity *)object_with(ENTITY, handle);

    HOLDS(recipient && recipient->is.live && recipient->has_callback);
    SAME(clock_on_library_thread(), type == RTM_ROUTE_EXPIRED || type == RTM_CHANGE_NOTIFICATION);
    if (type == RTM_ROUTE_EXPIRED)
        return on_expiry(recipient, first, second);
    if (type == RTM_CHANGE_NOTIFICATION)
        on_change(recipient, first, second);
    else
        recipient->heard = (struct entity_event){recipient->heard.count + 1, type, first,
                                                 *(const RTM_ENTITY_INFO *)second};
    return ERROR_NOT_SUPPORTED;
}

static void check_others_heard(const struct entity *subject, RTM_EVENT_TYPE type)
{
    for (uint32_t i = 0; i < model.counts[ENTITY]; i++) {
        struct entity *other = entity_at(i);

        SAME(other->heard.count, other != subject && other->is.live && other->has_callback);
        if (other->heard.count > 0) {
            SAME(other->heard.type, type);
            IS(other->heard.subject, subject);
            check_entity_info(&other->heard.info, subject);
        }
        other->heard.count = 0;
    }
}

static struct invocation {
    const struct entity *caller, *callee;
    const RTM_ENTITY_METHOD_INPUT *input;
} invocation;

static void WINAPI short_method(RTM_ENTITY_HANDLE caller, RTM_ENTITY_HANDLE callee,
                                // cppcheck-suppress constParameter
                                RTM_ENTITY_METHOD_INPUT *input, RTM_ENTITY_METHOD_OUTPUT *output)
{
    IS(caller, invocation.caller);
    IS(callee, invocation.callee);
    HOLDS(input == invocation.input && output->MethodStatus == 0 && output->OutputSize == 0);
    output->MethodStatus = ~output->MethodType;
}

static void WINAPI long_method(RTM_ENTITY_HANDLE caller, RTM_ENTITY_HANDLE callee,
                               RTM_ENTITY_METHOD_INPUT *input, RTM_ENTITY_METHOD_OUTPUT *output)
{
    short_method(caller, callee, input, output);
    output->OutputSize = METHOD_DATA;
    memset((uint8_t *)output + RECORD_HEADER, 0, METHOD_DATA);
}

static DWORD judge_registration(const struct entity *newcomer)
{
    uint32_t slots = 0;

    for (uint32_t i = 0; i < model.counts[ENTITY]; i++) {
        const struct entity *other = entity_at(i);

        if (other->is.live && other->seat == newcomer->seat)
            return ERROR_ALREADY_EXISTS;
        slots += other->is.live && other->has_slot;
    }
    return newcomer->has_slot && slots == MAX_SLOTS ? ERROR_NO_SYSTEM_RESOURCES : NO_ERROR;
}

/* It may have been given the slot of an entity that left. */
static void check_slots_are_empty(const struct entity *newcomer)
{
    for (uint32_t i = 0; i < model.counts[DEST] && newcomer->has_slot; i++) {
        if (dest_at(i)->had_slot_written)
            SAME((uintptr_t)*slot_of(newcomer, dest_at(i)), 0);
    }
}

void register_entity(uint32_t seat, bool with_slot)
{
    const uint64_t tag = roll();
    struct entity plan = {.seat = seat, .has_slot = with_slot};
    struct {
        UINT count;
        RTM_ENTITY_EXPORT_METHOD methods[MAX_METHODS];
    } exported = {0};
    RTM_REGN_PROFILE profile;
    HANDLE handle = NULL;

    plan.info = (RTM_ENTITY_INFO){7, model.family, {{{1 + plan.seat % 3, plan.seat / 3}}}};
    plan.has_callback = !one_in(3);
    plan.method_count = exported.count = one_in(4) ? MAX_METHODS : below(4);
    for (uint32_t i = 0; i < plan.method_count; i++)
        plan.methods[i] = exported.methods[i] = one_in(2) ? short_method : long_method;

    SAY("RtmRegisterEntity(protocol %u, instance %u, %u methods, callback %d, slot %d)",
        plan.info.EntityId.EntityProtocolId, plan.info.EntityId.EntityInstanceId, plan.method_count,
        plan.has_callback, plan.has_slot);
    if (!GIVES(judge_registration(&plan),
               RtmRegisterEntity(&plan.info, exported.count ? (void *)&exported : NULL,
                                 plan.has_callback ? on_event : NULL, plan.has_slot, &profile,
                                 &handle)))
        return;

    struct entity *entity = (struct entity *)object_new(ENTITY, NULL, handle, tag);

    plan.is = entity->is;
    *entity = plan;
    HOLDS(profile.MaxNextHopsInRoute == MAX_HOPS && profile.MaxHandlesInEnum == MAX_BATCH);
    HOLDS(profile.ViewsSupported == BOTH_VIEWS && profile.NumberOfViews == VIEWS);
    check_others_heard(entity, RTM_ENTITY_REGISTERED);
    check_slots_are_empty(entity);
}

void step_register(void)
{
    const uint32_t seat = below(setting.entities);

    register_entity(seat, !one_in(setting.entities + 2));
}

/* The routes go in no stated order, so any of them that is in a view may be the one held there. */
static void adopt_held_routes(struct dest *dest, const struct entity *leaver, RTM_VIEW_SET views)
{
    HANDLE caller = handle_of(witness());
    RTM_DEST_INFO info;

    for (uint32_t view = 0; view < VIEWS; view++) {
        if (!(views & 1U << view) || !dest->held[view])
            continue;
        SUCCEEDS(RtmGetDestInfo(caller, dest->is.handle, RTM_BEST_PROTOCOL, 1U << view, &info));

        struct route *held = (struct route *)object_with(ROUTE, info.ViewInfo->HoldRoute);

        HOLDS(held && held->is.owner == leaver && held->dest == dest);
        HOLDS(is_in_views(held, 1U << view));
        dest->held[view] = held;
        SUCCEEDS(RtmReleaseDestInfo(caller, &info));
    }
}

static void leave_dest(struct dest *dest, const struct entity *leaver)
{
    const RTM_VIEW_SET holding_nothing = ~held_views(dest);
    uint32_t *locks = dest->locks[leaver->seat];

    dest->lock_count -= locks[0] + locks[1];
    locks[0] = locks[1] = 0;
    dest->slots[leaver->seat] = NULL;
    dest->slot_addresses[leaver->seat] = NULL;
    for (uint32_t i = dest->route_count; i > 0; i--) {
        if (dest->routes[i - 1]->is.owner == leaver)
            route_delete(dest->routes[i - 1]);
    }
    adopt_held_routes(dest, leaver, holding_nothing);
}

static void end_possession(struct object *object)
{
    if (object->kind == HOP)
        ((struct hop *)object)->shared_locks = 0;
    else if (object->kind == CURSOR)
        cursor_ended((struct cursor *)object);
    else if (object->kind == SUBSCRIPTION)
        subscription_ended((struct subscription *)object);
    object->live = false;
}

void deregister(struct entity *entity)
{
    RTM_ENTITY_INFO info;

    SAY("RtmDeregisterEntity(%s)", entity->is.name);
    entity->is.live = false;
    SUCCEEDS(RtmDeregisterEntity(entity->is.handle));
    GIVES(ERROR_INVALID_HANDLE, RtmGetEntityInfo(entity->is.handle, entity->is.handle, &info));
    check_others_heard(entity, RTM_ENTITY_DEREGISTERED);
    if (!witness()) {
        SAME(clock_library_threads(), 0);
        return;
    }
    for (enum kind kind = HOP; kind < KINDS; kind++) {
        for (uint32_t i = 0; i < model.counts[kind]; i++) {
            if (object_at(kind, i)->owner == entity)
                end_possession(object_at(kind, i));
        }
    }
    model.order++;
    model.simultaneous = true;
    for (uint32_t i = 0; i < model.counts[DEST]; i++)
        leave_dest(dest_at(i), entity);
    model.simultaneous = false;
}

void step_deregister(void)
{
    struct entity *entity = any_caller();

    if (one_in(4) || live_count(ENTITY) > 1)
        deregister(entity);
}

void step_list_entities(void)
{
    const struct entity *caller = any_caller();
    const UINT total = live_count(ENTITY);
    const UINT capacity = below(total + 2);
    HANDLE handles[MAX_ENTITIES + 1] = {0};
    RTM_ENTITY_INFO infos[MAX_ENTITIES + 1];
    UINT count = capacity;
    UINT written = 0;

    SAY("RtmGetRegisteredEntities(%s, capacity %u)", caller->is.name, capacity);
    GIVES(capacity < total ? ERROR_INSUFFICIENT_BUFFER : NO_ERROR,
          RtmGetRegisteredEntities(caller->is.handle, &count, handles, infos));
    for (uint32_t i = 0; i < model.counts[ENTITY] && written < capacity; i++) {
        if (entity_at(i)->is.live) {
            IS(handles[written], entity_at(i));
            check_entity_info(&infos[written++], entity_at(i));
            receive(caller, &entity_at(i)->is);
        }
    }
    SAME(count, capacity == 0 ? total : written);
    IS(handles[written], NULL);
}

void step_get_methods(void)
{
    const struct entity *caller = any_caller();
    const struct entity *callee = any_caller();
    const UINT total = callee->method_count;
    const UINT capacity = below(total + 2);
    const UINT written = capacity < total ? capacity : total;
    RTM_ENTITY_EXPORT_METHOD methods[MAX_METHODS + 1] = {0};
    UINT count = capacity;

    SAY("RtmGetEntityMethods(%s, %s, capacity %u)", caller->is.name, callee->is.name, capacity);
    GIVES(capacity > 0 && capacity < total ? ERROR_INSUFFICIENT_BUFFER : NO_ERROR,
          RtmGetEntityMethods(caller->is.handle, callee->is.handle, &count, methods));
    SAME(count, capacity == 0 ? total : written);
    for (uint32_t i = 0; i <= written; i++)
        HOLDS(methods[i] == (i < written ? callee->methods[i] : NULL));
}

void step_invoke_methods(void)
{
    const struct entity *caller = any_caller();
    const struct entity *callee = (struct entity *)any_object(ENTITY, NULL);
    RTM_ENTITY_METHOD_INPUT input = {one_in(3) ? METHOD_TYPE_ALL_METHODS : (DWORD)roll(), 0, {0}};
    RTM_ENTITY_METHOD_OUTPUT output[MAX_METHODS + 2];
    uint8_t expected[sizeof output] = {0};
    const UINT capacity = below(one_in(2) ? 64 : MAX_METHODS * sizeof *output + 1);
    DWORD result = callee->is.live ? NO_ERROR : ERROR_INVALID_HANDLE;
    UINT size = capacity;
    UINT used = 0;

    if (callee->is.live && callee->blocks_methods)
        caller = callee; /* anyone else would wait */
    for (uint32_t i = 0; i < callee->method_count && result == NO_ERROR; i++) {
        const uint32_t data = callee->methods[i] == long_method ? METHOD_DATA : 0;
        const uint32_t header[] = {1U << i, ~(1U << i), data};

        if (!(input.MethodType & 1U << i))
            continue;
        memcpy(expected + used, header, sizeof header);
        if (used + RECORD_HEADER + data > capacity)
            result = ERROR_INSUFFICIENT_BUFFER;
        else
            used += RECORD_HEADER + data;
    }
    SAY("RtmInvokeMethod(%s, %s, methods %#x, %u bytes)", caller->is.name, callee->is.name,
        input.MethodType, capacity);
    invocation = (struct invocation){caller, callee, &input};
    GIVES(result, RtmInvokeMethod(caller->is.handle, callee->is.handle, &input, &size, output));
    invocation.input = NULL;
    if (callee->is.live) {
        SAME(size, used);
        HOLDS(memcmp((const uint8_t *)output, expected, used) == 0);
    }
}

void step_block_methods(void)
{
    struct entity *caller = any_caller();
    const DWORD flag = below(3);

    SAY("RtmBlockMethods(%s, %u)", caller->is.name, flag);
    if (GIVES(flag <= RTM_BLOCK_METHODS ? NO_ERROR : ERROR_INVALID_PARAMETER,
              RtmBlockMethods(caller->is.handle, NULL, 0, flag)))
        caller->blocks_methods = flag == RTM_BLOCK_METHODS;
}
