#include "rtm/call/call.h"

#include "rtm/debug/tables.h"
#include "rtm/mirror/mirror.h"

/* To the group manager a bad handle or another's interface is an invalid parameter. */
static const struct {
    DWORD rtm;
    DWORD mgm; /* if it differs */
} errors[] = {
    [STATUS_NOT_FOUND] = {ERROR_NOT_FOUND, 0},
    [STATUS_END] = {ERROR_NO_MORE_ITEMS, 0},
    [STATUS_SHORT_BUFFER] = {ERROR_INSUFFICIENT_BUFFER, 0},
    [STATUS_MORE_DATA] = {ERROR_MORE_DATA, 0},
    [STATUS_BAD_HANDLE] = {ERROR_INVALID_HANDLE, ERROR_INVALID_PARAMETER},
    [STATUS_BAD_VALUE] = {ERROR_INVALID_PARAMETER, 0},
    [STATUS_NOT_OWNER] = {ERROR_ACCESS_DENIED, ERROR_INVALID_PARAMETER},
    [STATUS_UNKNOWN_VIEW] = {ERROR_NOT_SUPPORTED, 0},
    [STATUS_DUPLICATE] = {ERROR_ALREADY_EXISTS, 0},
    [STATUS_NOT_LOCKED] = {ERROR_NOT_LOCKED, 0},
    [STATUS_DEADLOCK] = {ERROR_POSSIBLE_DEADLOCK, 0},
    [STATUS_LIMIT] = {ERROR_NO_SYSTEM_RESOURCES, ERROR_CAN_NOT_COMPLETE},
    [STATUS_OUT_OF_MEMORY] = {ERROR_NOT_ENOUGH_MEMORY, 0},
};

NOINLINE DWORD call_error(enum status status, bool is_mgm)
{
    const DWORD error = is_mgm && errors[status].mgm ? errors[status].mgm : errors[status].rtm;

    assert(status > STATUS_AGAIN);
    /* Some clients ignore the result and read the last error. */
    os_set_last_error(error);
    return error;
}

void call_register(struct call *call, const char *source, const struct table_name *name,
                   const struct registration *request)
{
    /* RTMv1's IPX routes are for neither the kernel nor a snapshot. */
    const bool is_ip = family_address_size(name->family) > 0;
    struct table *table = NULL;

    CALL_CHECK(call, !os_process_is_exiting(), STATUS_LIMIT, "the process is exiting");
    if (!call_ok(call))
        return;
    call->status = is_ip ? mirror_open_table(name, request, &table) : table_open(name, &table);
    if (call->status == STATUS_LIMIT)
        call->status =
            REFUSE(STATUS_LIMIT, "%s names a new table, but the process has its limit of %d tables",
                   source, MAX_TABLES);
    if (!call_ok(call))
        return;
    call->table = table;
    call->status = entity_register(table, request, &call->caller);
    if (call->status == STATUS_LIMIT)
        call->status =
            REFUSE(STATUS_LIMIT,
                   "ReserveOpaquePointer is TRUE, but all %d opaque slots of the table are taken",
                   MAX_OPAQUE_SLOTS);
    if (call_ok(call) && is_ip)
        debug_follow_table(table);
}

void call_announce(const struct call *call)
{
    entity_announce(call->table, call->caller);
    if (debug_dump_is_on()) {
        table_step_out(call->table);
        debug_watchdog_adjust();
        table_step_in(call->table);
    }
}

DWORD call_end_departure(const struct call *call)
{
    const DWORD result = call_end(call);

    debug_dump_after_departure();
    debug_watchdog_adjust();
    return result;
}
