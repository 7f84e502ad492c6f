/* Registration, and what entities learn of each other. */
#include "core/access/registration.h"
#include "rtm/debug/dump.h"
#include "rtm/debug/events.h"
#include "rtm/debug/tables.h"
#include "rtm/debug/worker.h"
#include "rtm/mirror/mirror.h"
#include "rtm/v2/addresses.h"
#include "rtm/v2/infos.h"

static bool deliver_event(client_function callback, const struct event *event)
{
    /* Entity events run inside a call, whose success must leave the last error alone. */
    const uint32_t last_error = os_last_error();
    struct debug_watch watch;

    debug_watch_event(&watch, event);

    const DWORD answer =
        ((RTM_EVENT_CALLBACK)callback)(to_handle(event->recipient), (RTM_EVENT_TYPE)event->type,
                                       to_handle(event->subject), (PVOID)event->context);

    debug_watch_end_event(&watch, answer);
    os_set_last_error(last_error);
    return answer == ERROR_NOT_SUPPORTED;
}

static enum status copy_methods(const RTM_ENTITY_EXPORT_METHODS *exported,
                                struct registration *request)
{
    if (!exported)
        return STATUS_OK;

    const RTM_ENTITY_EXPORT_METHOD *methods = exported->Methods;

    request->method_count = exported->NumMethods;
    if (request->method_count > MAX_METHODS)
        return STATUS_BAD_COUNT;
    for (uint32_t i = 0; i < request->method_count; i++)
        request->methods[i] = (client_function)methods[i];
    return STATUS_OK;
}

DWORD WINAPI RtmRegisterEntity(PRTM_ENTITY_INFO RtmEntityInfo,
                               PRTM_ENTITY_EXPORT_METHODS ExportMethods,
                               RTM_EVENT_CALLBACK EventCallback, BOOL ReserveOpaquePointer,
                               PRTM_REGN_PROFILE RtmRegProfile, PRTM_ENTITY_HANDLE RtmRegHandle)
{
    TRACE_CALL(RtmRegisterEntity, RtmEntityInfo, ExportMethods, EventCallback, ReserveOpaquePointer,
               RtmRegProfile, RtmRegHandle);
    if (!RtmEntityInfo || !RtmRegProfile || !RtmRegHandle)
        return report(STATUS_NULL_POINTER);

    const struct table_name name = {RtmEntityInfo->RtmInstanceId, RtmEntityInfo->AddressFamily,
                                    family_address_size(RtmEntityInfo->AddressFamily)};
    struct registration request = {
        .id = RtmEntityInfo->EntityId.EntityId,
        .protocol = RtmEntityInfo->EntityId.EntityProtocolId,
        .listener = {(client_function)EventCallback, deliver_event},
        .wants_opaque_slot = ReserveOpaquePointer != FALSE,
    };
    enum status status =
        name.address_size ? copy_methods(ExportMethods, &request) : STATUS_BAD_FAMILY;
    struct table *table = NULL;
    struct entity *entity = NULL;

    if (status == STATUS_OK)
        status = mirror_open_table(&name, &table);
    if (status != STATUS_OK)
        return report(status);
    status = entity_register(table, &request, &entity);
    if (status == STATUS_LIMIT)
        DEBUG_MISUSE("ReserveOpaquePointer is TRUE, but all %d opaque slots of the table are taken",
                     MAX_OPAQUE_SLOTS);
    if (status == STATUS_OK) {
        *RtmRegProfile = (RTM_REGN_PROFILE){ROUTE_MAX_HOPS, MAX_BATCH, VIEWS_REAL, VIEW_COUNT};
        *RtmRegHandle = to_handle(slot_handle(&entity->slot));
        debug_follow_table(table);
        entity_announce(table, entity);
    }
    table_unlock(table);
    debug_worker_adjust();
    return report(status);
}

DWORD WINAPI RtmDeregisterEntity(RTM_ENTITY_HANDLE RtmRegHandle)
{
    TRACE_CALL(RtmDeregisterEntity, RtmRegHandle);
    debug_dump_before_departure();

    struct call call = call_begin(RtmRegHandle);

    if (call_ok(&call))
        call.status = entity_deregister(call.table, call.caller);

    const DWORD result = call_end(&call);

    debug_dump_after_departure();
    debug_worker_adjust();
    return result;
}

DWORD WINAPI RtmGetRegisteredEntities(RTM_ENTITY_HANDLE RtmRegHandle, PUINT NumEntities,
                                      PRTM_ENTITY_HANDLE EntityHandles,
                                      PRTM_ENTITY_INFO EntityInfos)
{
    TRACE_CALL(RtmGetRegisteredEntities, RtmRegHandle, NumEntities, EntityHandles, EntityInfos);
    struct call call = call_begin(RtmRegHandle);

    call_require(&call, NumEntities);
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
    call_check(&call, capacity >= total, STATUS_SHORT_BUFFER);
    return call_end(&call);
}

DWORD WINAPI RtmGetEntityInfo(RTM_ENTITY_HANDLE RtmRegHandle, RTM_ENTITY_HANDLE EntityHandle,
                              PRTM_ENTITY_INFO EntityInfo)
{
    TRACE_CALL(RtmGetEntityInfo, RtmRegHandle, EntityHandle, EntityInfo);
    struct call call = call_begin(RtmRegHandle);
    const struct entity *entity = call_entity(&call, EntityHandle);

    call_require(&call, EntityInfo);
    if (call_ok(&call))
        write_entity_info(call.table, entity, EntityInfo);
    return call_end(&call);
}
