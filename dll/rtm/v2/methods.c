/* The methods that entities export to each other. */
#include "core/access/methods.h"

#include <string.h>

#include "rtm/call/call.h"

enum {
    RECORD_HEADER_SIZE = offsetof(RTM_ENTITY_METHOD_OUTPUT, OutputData),
};

/* The caller's buffer. Records follow each other unpadded, so they may be misaligned. */
struct method_output {
    uint8_t *buffer;
    uint32_t capacity;
    uint32_t used;
};

static struct entity *call_callee(struct call *call, RTM_ENTITY_HANDLE handle)
{
    struct entity *callee = call_entity(call, handle);

    if (call_ok(call))
        call_check(call, callee->state == ENTITY_ACTIVE, STATUS_DELETED_OBJECT);
    return callee;
}

DWORD WINAPI RtmGetEntityMethods(RTM_ENTITY_HANDLE RtmRegHandle, RTM_ENTITY_HANDLE EntityHandle,
                                 PUINT NumMethods, PRTM_ENTITY_EXPORT_METHOD ExptMethods)
{
    TRACE_CALL(RtmGetEntityMethods, RtmRegHandle, EntityHandle, NumMethods, ExptMethods);
    struct call call = call_begin(RtmRegHandle);
    const struct entity *entity = call_entity(&call, EntityHandle);

    if (call_ok(&call))
        call_check(&call, entity->state != ENTITY_GONE, STATUS_DELETED_OBJECT);
    call_require(&call, NumMethods);
    if (call_ok(&call))
        call_require_array(&call, ExptMethods, *NumMethods);
    if (!call_ok(&call))
        return call_end(&call);

    const UINT capacity = *NumMethods;

    for (UINT i = 0; i < capacity && i < entity->method_count; i++)
        ExptMethods[i] = (RTM_ENTITY_EXPORT_METHOD)entity->methods[i];
    if (capacity > 0 && capacity < entity->method_count)
        call_fail(&call, STATUS_SHORT_BUFFER);
    else
        *NumMethods = entity->method_count;
    return call_end(&call);
}

/* Bit i is set if the entity has a method i. */
static uint32_t methods_present(const struct entity *entity)
{
    uint32_t present = 0;

    for (uint32_t i = 0; i < entity->method_count; i++)
        present |= entity->methods[i] ? UINT32_C(1) << i : 0;
    return present;
}

/* Steps out of the table for as long as the method runs. */
static enum status run_method(const struct call *call, struct entity *callee, uint32_t index,
                              RTM_ENTITY_METHOD_INPUT *input, struct method_output *output)
{
    const RTM_ENTITY_EXPORT_METHOD method = (RTM_ENTITY_EXPORT_METHOD)callee->methods[index];
    HANDLE callee_handle = to_handle(slot_handle(&callee->slot));
    const uint32_t last_error = os_last_error();
    const uint32_t room = output->capacity - output->used;
    uint8_t *record = output->buffer + output->used;
    RTM_ENTITY_METHOD_OUTPUT header = {.MethodType = UINT32_C(1) << index};
    struct debug_watch watch;
    struct callout callout;

    if (room < RECORD_HEADER_SIZE) {
        DEBUG_MISUSE("*OutputSize %u leaves no room for the output of method %u", output->capacity,
                     index);
        return STATUS_SHORT_BUFFER;
    }
    callout_begin(call->table, &callout, (struct callout_subject){callee, 0, true});
    memcpy(record, &header, RECORD_HEADER_SIZE);
    debug_watch_begin(&watch, "method %u of the entity", index);
    method(to_handle(call->registration), callee_handle, input, (void *)record);
    debug_watch_end(&watch);
    memcpy(&header, record, RECORD_HEADER_SIZE);
    os_set_last_error(last_error);
    callout_end(call->table, &callout);

    if (header.OutputSize > room - RECORD_HEADER_SIZE) {
        DEBUG_MISUSE("method %u wrote %u bytes of data where *OutputSize left room for %u", index,
                     (uint32_t)header.OutputSize, room - RECORD_HEADER_SIZE);
        return STATUS_SHORT_BUFFER;
    }
    output->used += RECORD_HEADER_SIZE + header.OutputSize;
    return STATUS_OK;
}

DWORD WINAPI RtmInvokeMethod(RTM_ENTITY_HANDLE RtmRegHandle, RTM_ENTITY_HANDLE EntityHandle,
                             PRTM_ENTITY_METHOD_INPUT Input, PUINT OutputSize,
                             PRTM_ENTITY_METHOD_OUTPUT Output)
{
    TRACE_CALL(RtmInvokeMethod, RtmRegHandle, EntityHandle, Input, OutputSize, Output);
    struct call call = call_begin(RtmRegHandle);
    struct entity *callee = call_callee(&call, EntityHandle);

    call_require(&call, Input);
    call_require(&call, OutputSize);
    call_require(&call, Output);
    if (!call_ok(&call))
        return call_end(&call);

    struct method_output output = {(uint8_t *)Output, *OutputSize, 0};
    uint32_t remaining = Input->MethodType & methods_present(callee);

    /* Either entity may leave while a method runs, or while we wait for one. */
    while (remaining != 0 && call_ok(&call)) {
        call_find_caller(&call);
        callee = call_callee(&call, EntityHandle);
        if (!call_ok(&call) || methods_wait_if_blocked(call.table, call.caller, callee))
            continue;
        call.status = run_method(&call, callee, (uint32_t)__builtin_ctz(remaining), Input, &output);
        remaining &= remaining - 1;
    }
    *OutputSize = output.used;
    return call_end(&call);
}

DWORD WINAPI RtmBlockMethods(RTM_ENTITY_HANDLE RtmRegHandle, HANDLE TargetHandle, UCHAR TargetType,
                             DWORD BlockingFlag)
{
    TRACE_CALL(RtmBlockMethods, RtmRegHandle, TargetHandle, TargetType, BlockingFlag);
    struct call call = call_begin(RtmRegHandle);

    /* Blocking for one target is documented as not implemented. */
    (void)TargetHandle;
    (void)TargetType;
    call_check(&call, BlockingFlag == RTM_BLOCK_METHODS || BlockingFlag == RTM_RESUME_METHODS,
               STATUS_BAD_VALUE);
    if (call_ok(&call) && BlockingFlag == RTM_BLOCK_METHODS)
        methods_block(call.table, call.caller);
    else if (call_ok(&call))
        methods_resume(call.table, call.caller);
    return call_end(&call);
}
