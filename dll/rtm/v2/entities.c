/* Registration, and what entities learn of each other. */
#include "rtm/debug/leaks.h"
#include "rtm/v2/infos.h"

static const char callback_name[] = "EventCallback";

DEBUG_COLD static void watch_event(struct debug_watch *watch, const struct event *event)
{
    static const char *const types[] = {
        [EVENT_REGISTERED] = "RTM_ENTITY_REGISTERED",
        [EVENT_DEREGISTERED] = "RTM_ENTITY_DEREGISTERED",
        [EVENT_EXPIRED] = "RTM_ROUTE_EXPIRED",
        [EVENT_CHANGE] = "RTM_CHANGE_NOTIFICATION",
    };
    struct table *table = table_lock_by_entity(event->recipient);
    const struct debug_word recipient = debug_handle(table, event->recipient);
    const struct debug_word subject = debug_handle(table, event->subject);

    if (table)
        table_unlock(table);
    debug_log(LOG_CLASS_TRACE, callback_name, "(RtmRegHandle=%s, EventType=%s, Context1=%s)",
              recipient.chars, types[event->type], subject.chars);
    debug_watch_begin(watch, callback_name,
                      debug_word("the %s callback of %s", types[event->type], recipient.chars));
}

static bool deliver_event(client_function callback, const struct event *event)
{
    /* Entity events run inside a call, whose success must leave the last error alone. */
    const uint32_t last_error = os_last_error();
    struct debug_watch watch;

    if (DEBUG_IS_ON())
        watch_event(&watch, event);

    const DWORD answer =
        ((RTM_EVENT_CALLBACK)callback)(to_handle(event->recipient), (RTM_EVENT_TYPE)event->type,
                                       to_handle(event->subject), (PVOID)event->context);

    if (DEBUG_IS_ON()) {
        debug_watch_end(&watch);
        debug_log(LOG_CLASS_TRACE, callback_name, "= %s", debug_error(answer).chars);
    }
    os_set_last_error(last_error);
    return answer == ERROR_NOT_SUPPORTED;
}

static void copy_methods(struct call *call, const RTM_ENTITY_EXPORT_METHODS *exported,
                         struct registration *request)
{
    const RTM_ENTITY_EXPORT_METHOD *methods = exported->Methods;

    request->method_count = exported->NumMethods;
    CALL_CHECK(call, request->method_count <= MAX_METHODS, STATUS_BAD_VALUE,
               "ExportMethods->NumMethods is %u, over the limit of %d methods",
               request->method_count, MAX_METHODS);
    for (uint32_t i = 0; i < request->method_count && call_ok(call); i++)
        request->methods[i] = (client_function)methods[i];
}

DWORD WINAPI RtmRegisterEntity(PRTM_ENTITY_INFO RtmEntityInfo,
                               PRTM_ENTITY_EXPORT_METHODS ExportMethods,
                               RTM_EVENT_CALLBACK EventCallback, BOOL ReserveOpaquePointer,
                               PRTM_REGN_PROFILE RtmRegProfile, PRTM_ENTITY_HANDLE RtmRegHandle)
{
    TRACE_CALL(ARG(entity_info, RtmEntityInfo), IN_ARG(number, ExportMethods),
               ARG(pointer, EventCallback), ARG(bool, ReserveOpaquePointer),
               ARG(pointer, RtmRegProfile), OUT_ARG(handle, RtmRegHandle));
    struct call call = {0};

    call_require(&call, NAMED(RtmEntityInfo));
    call_require(&call, NAMED(RtmRegProfile));
    call_require(&call, NAMED(RtmRegHandle));
    if (!call_ok(&call))
        return call_end(&call);

    const struct table_name name = {RtmEntityInfo->RtmInstanceId, RtmEntityInfo->AddressFamily,
                                    family_address_size(RtmEntityInfo->AddressFamily)};
    struct registration request = {
        .id = RtmEntityInfo->EntityId.EntityId,
        .protocol = RtmEntityInfo->EntityId.EntityProtocolId,
        .listener = {(client_function)EventCallback, deliver_event},
        .wants_opaque_slot = ReserveOpaquePointer != FALSE,
    };

    CALL_CHECK(&call, name.address_size > 0, STATUS_BAD_VALUE,
               "RtmEntityInfo->AddressFamily is %u, neither AF_INET (%d) nor AF_INET6 (%d)",
               name.family, AF_INET, AF_INET6);
    if (call_ok(&call) && ExportMethods)
        copy_methods(&call, ExportMethods, &request);
    call_register(&call, "RtmEntityInfo", &name, &request);
    if (call.status == STATUS_DUPLICATE)
        call.status = REFUSE(
            call.status, "RtmEntityInfo->EntityId %s is already registered with instance %u of %s",
            debug_entity_id(request.id).chars, name.instance, debug_family(name.family).chars);
    if (call_ok(&call)) {
        *RtmRegProfile = (RTM_REGN_PROFILE){ROUTE_MAX_HOPS, MAX_BATCH, VIEWS_REAL, VIEW_COUNT};
        *RtmRegHandle = to_handle(slot_handle(&call.caller->slot));
        call_announce(&call);
    }
    return call_end(&call);
}

DWORD WINAPI RtmDeregisterEntity(RTM_ENTITY_HANDLE RtmRegHandle)
{
    TRACE_CALL(ARG(caller, RtmRegHandle));
    debug_dump_before_departure();

    struct call call = call_begin(RtmRegHandle);

    CALL_CHECK(&call, call.caller->state == ENTITY_ACTIVE, STATUS_BAD_HANDLE,
               "RtmRegHandle %s was already deregistered", SHOWN(&call, RtmRegHandle));
    if (DEBUG_IS_ON() && call_ok(&call))
        debug_report_possessions(call.table, call.caller);
    if (call_ok(&call))
        entity_deregister(call.table, call.caller);
    return call_end_departure(&call);
}

DWORD WINAPI RtmGetRegisteredEntities(RTM_ENTITY_HANDLE RtmRegHandle, PUINT NumEntities,
                                      PRTM_ENTITY_HANDLE EntityHandles,
                                      PRTM_ENTITY_INFO EntityInfos)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), IN_OUT_ARG(number, NumEntities),
               OUT_ARG(handles, EntityHandles), ARG(pointer, EntityInfos));
    struct call call = call_begin(RtmRegHandle);

    call_require(&call, NAMED(NumEntities));
    if (!call_ok(&call))
        return call_end(&call);

    const struct link *entities = &call.table->entities;
    const UINT capacity = *NumEntities;
    UINT total = 0;

    for (struct link *at = entities->next; at != entities; at = at->next, total++) {
        struct entity *entity = CONTAINER_OF(at, struct entity, in_table);

        if (total < capacity && EntityHandles)
            EntityHandles[total] = hand_out_entity(entity);
        if (total < capacity && EntityInfos)
            write_entity_info(call.table, entity, &EntityInfos[total]);
    }
    *NumEntities = capacity > 0 && capacity < total ? capacity : total;
    call_expect(&call, capacity >= total, STATUS_SHORT_BUFFER);
    return call_end(&call);
}

DWORD WINAPI RtmGetEntityInfo(RTM_ENTITY_HANDLE RtmRegHandle, RTM_ENTITY_HANDLE EntityHandle,
                              PRTM_ENTITY_INFO EntityInfo)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(handle, EntityHandle),
               OUT_ARG(entity_info, EntityInfo));
    struct call call = call_begin(RtmRegHandle);
    const struct entity *entity = call_object(&call, KIND_ENTITY, NAMED(EntityHandle));

    call_require(&call, NAMED(EntityInfo));
    if (call_ok(&call))
        write_entity_info(call.table, entity, EntityInfo);
    return call_end(&call);
}
