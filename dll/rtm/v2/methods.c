/* The methods that entities export to each other, and blocking them. */
#include <string.h>

#include "core/base/callout.h"
#include "rtm/v2/checks.h"

enum {
    RECORD_HEADER_SIZE = offsetof(RTM_ENTITY_METHOD_OUTPUT, OutputData),
};

/* The caller's buffer. Records follow each other unpadded, so they may be misaligned. */
struct method_output {
    uint8_t *buffer;
    uint32_t capacity;
    uint32_t used;
};

static CHOICE_TYPE(blocking, {RTM_RESUME_METHODS, "RESUME_METHODS"},
                   {RTM_BLOCK_METHODS, "BLOCK_METHODS"});
static const struct debug_type arg_method_bits = {debug_show_flags, sizeof(DWORD),
                                                  &(const struct debug_name){0, NULL}};

/* `latest` is the last state in which the callee still serves for this call. */
static struct entity *call_callee(struct call *call, RTM_ENTITY_HANDLE EntityHandle,
                                  enum entity_state latest)
{
    struct entity *callee = call_object(call, KIND_ENTITY, NAMED(EntityHandle));

    CALL_CHECK(call, callee->state <= latest, STATUS_BAD_HANDLE, "EntityHandle %s has deregistered",
               SHOWN(call, EntityHandle));
    return callee;
}

static struct callout_subject methods_of(const struct entity *entity)
{
    return (struct callout_subject){.client = entity->serial, .method = true};
}

/* False if the caller may run a method now. True if it stepped out to wait, and must ask again. */
static bool wait_if_blocked(const struct call *call, const struct entity *callee)
{
    struct monitor *monitor = &call->table->monitor;

    /* A thread inside a method must be able to finish it, for the blocker waits for that. */
    if (!callee->methods_blocked || call->caller == callee ||
        callout_runs_on_this_thread(monitor, methods_of(callee)))
        return false;
    return (DEBUG_IS_ON() &&
            debug_watch_wait(call->table, debug_word("entity %s to resume its methods",
                                                     debug_entity(callee->slot.id).chars))) ||
           monitor_wait(monitor, (struct wait_terms){0});
}

DWORD WINAPI RtmGetEntityMethods(RTM_ENTITY_HANDLE RtmRegHandle, RTM_ENTITY_HANDLE EntityHandle,
                                 PUINT NumMethods, PRTM_ENTITY_EXPORT_METHOD ExptMethods)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(handle, EntityHandle), IN_OUT_ARG(number, NumMethods),
               ARG(pointer, ExptMethods));
    struct call call = call_begin(RtmRegHandle);
    const struct entity *entity = call_callee(&call, EntityHandle, ENTITY_LEAVING);

    call_require(&call, NAMED(NumMethods));
    if (call_ok(&call))
        call_require_array(&call, NAMED(ExptMethods), "NumMethods", *NumMethods);
    if (!call_ok(&call))
        return call_end(&call);

    const UINT capacity = *NumMethods;

    for (UINT i = 0; i < capacity && i < entity->method_count; i++)
        ExptMethods[i] = (RTM_ENTITY_EXPORT_METHOD)entity->methods[i];
    if (capacity > 0 && capacity < entity->method_count)
        call_expect(&call, false, STATUS_SHORT_BUFFER);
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

    if (room < RECORD_HEADER_SIZE)
        return REFUSE(STATUS_SHORT_BUFFER,
                      "*OutputSize %u leaves no room for the output of method %u", output->capacity,
                      index);
    callee->pins++;
    callout_begin(&call->table->monitor, &callout, methods_of(callee));
    memcpy(record, &header, RECORD_HEADER_SIZE);
    if (DEBUG_IS_ON())
        debug_watch_begin(&watch, debug_export_or("callback"),
                          debug_word("method %u of the entity", index));
    method(call->registration, callee_handle, input, (void *)record);
    if (DEBUG_IS_ON())
        debug_watch_end(&watch);
    memcpy(&header, record, RECORD_HEADER_SIZE);
    os_set_last_error(last_error);
    callout_end(&call->table->monitor, &callout);
    entity_unpin(call->table, callee);

    if (header.OutputSize > room - RECORD_HEADER_SIZE)
        return REFUSE(STATUS_SHORT_BUFFER,
                      "method %u wrote %u bytes of data where *OutputSize left room for %u", index,
                      (uint32_t)header.OutputSize, room - RECORD_HEADER_SIZE);
    output->used += RECORD_HEADER_SIZE + header.OutputSize;
    return STATUS_OK;
}

DWORD WINAPI RtmInvokeMethod(RTM_ENTITY_HANDLE RtmRegHandle, RTM_ENTITY_HANDLE EntityHandle,
                             PRTM_ENTITY_METHOD_INPUT Input, PUINT OutputSize,
                             PRTM_ENTITY_METHOD_OUTPUT Output)
{
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(handle, EntityHandle), IN_ARG(method_bits, Input),
               IN_OUT_ARG(number, OutputSize), ARG(pointer, Output));
    struct call call = call_begin(RtmRegHandle);
    struct entity *callee = call_callee(&call, EntityHandle, ENTITY_ACTIVE);

    call_require(&call, NAMED(Input));
    call_require(&call, NAMED(OutputSize));
    call_require(&call, NAMED(Output));
    if (!call_ok(&call))
        return call_end(&call);

    struct method_output output = {(uint8_t *)Output, *OutputSize, 0};
    uint32_t remaining = Input->MethodType & methods_present(callee);

    DOUBT(remaining == 0,
          "Input->MethodType 0x%x names none of the %u methods of entity %s, so none ran",
          (uint32_t)Input->MethodType, callee->method_count, debug_entity(callee->slot.id).chars);
    /* Either entity may leave while a method runs, or while we wait for one. */
    while (remaining != 0 && call_ok(&call)) {
        call_find_caller(&call);
        callee = call_callee(&call, EntityHandle, ENTITY_ACTIVE);
        if (!call_ok(&call) || wait_if_blocked(&call, callee))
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
    TRACE_CALL(ARG(caller, RtmRegHandle), ARG(pointer, TargetHandle), ARG(number, TargetType),
               ARG(blocking, BlockingFlag));
    struct call call = call_begin(RtmRegHandle);

    /* Blocking for one target is documented as not implemented. */
    DOUBT(TargetHandle, "TargetHandle is ignored: methods are blocked or resumed for every target");
    CALL_CHECK(&call, BlockingFlag == RTM_BLOCK_METHODS || BlockingFlag == RTM_RESUME_METHODS,
               STATUS_BAD_VALUE,
               "BlockingFlag %u is neither RTM_BLOCK_METHODS nor RTM_RESUME_METHODS",
               (uint32_t)BlockingFlag);
    if (!call_ok(&call))
        return call_end(&call);
    call.caller->methods_blocked = BlockingFlag == RTM_BLOCK_METHODS;
    if (call.caller->methods_blocked)
        callouts_await(&call.table->monitor, methods_of(call.caller));
    else
        monitor_wake(&call.table->monitor);
    return call_end(&call);
}
