/* The exports that make or take a client. */
#include "core/events/route_change.h"
#include "rtm/call/call.h"
#include "rtm/debug/dump.h"
#include "rtm/debug/trace.h"
#include "rtm/debug/worker.h"
#include "rtm/v1/edit.h"

enum {
    MAX_TIME_TO_LIVE = INT32_MAX / 1000,
};

/* As api/call.h's frame, for a client instead of an entity. */
struct client_call {
    enum status status;
    object_handle handle;
    struct table *table; /* locked; NULL if the handle leads to none */
    struct v1_client *client;
};

static void find_client(struct client_call *call)
{
    call->client = call->table ? v1_client_find(call->table, call->handle) : NULL;
    call->status = call->client ? STATUS_OK : STATUS_BAD_HANDLE;
    if (!call->client)
        DEBUG_MISUSE("ClientHandle is not from RtmRegisterClient, or has been deregistered");
}

static struct client_call begin(HANDLE client_handle)
{
    struct client_call call = {.handle = from_handle(client_handle)};

    call.table = table_lock_by_entity(call.handle);
    find_client(&call);
    return call;
}

/* RTMv2 can learn a client's entity from its routes, and deregister it. */
static bool may_change_routes(struct client_call *call)
{
    if (call->status == STATUS_OK && call->client->entity->state != ENTITY_ACTIVE) {
        DEBUG_MISUSE("the client's entity was deregistered through RtmDeregisterEntity");
        call->status = STATUS_DELETED_OBJECT;
    }
    return call->status == STATUS_OK;
}

static bool again(struct client_call *call)
{
    if (call->status != STATUS_AGAIN)
        return false;
    find_client(call);
    return may_change_routes(call);
}

static DWORD end(const struct client_call *call)
{
    if (call->table)
        table_unlock(call->table);
    return report(call->status);
}

static enum status read_terms(DWORD family, HANDLE event, DWORD flags,
                              struct v1_client_terms *terms)
{
    terms->family = v1_family_numbered(family);
    terms->single_route = flags == RTM_PROTOCOL_SINGLE_ROUTE;
    if (!terms->family)
        return STATUS_BAD_FAMILY;
    if (flags != 0 && !terms->single_route) {
        DEBUG_MISUSE("Flags is 0x%x, but the only flag is RTM_PROTOCOL_SINGLE_ROUTE",
                     (uint32_t)flags);
        return STATUS_BAD_VALUE;
    }
    terms->event = event ? os_event_share(from_handle(event)) : 0;
    if (event && !terms->event) {
        DEBUG_MISUSE("ChangeEvent is not an open event");
        return STATUS_BAD_VALUE;
    }
    return STATUS_OK;
}

HANDLE WINAPI RtmRegisterClient(DWORD ProtocolFamily, DWORD RoutingProtocol, HANDLE ChangeEvent,
                                DWORD Flags)
{
    TRACE_CALL(RtmRegisterClient, ProtocolFamily, RoutingProtocol, ChangeEvent, Flags);

    struct v1_client_terms terms = {.protocol = RoutingProtocol};
    enum status status = read_terms(ProtocolFamily, ChangeEvent, Flags, &terms);
    object_handle handle = 0;

    if (status == STATUS_OK)
        status = v1_client_register(&terms, &handle);
    if (status == STATUS_DUPLICATE_ENTITY)
        DEBUG_MISUSE("protocol %u has an %s client already", terms.protocol, terms.family->name);
    if (status != STATUS_OK && terms.event)
        os_event_close(terms.event);
    debug_worker_adjust();
    report(status);
    return to_handle(handle);
}

DWORD WINAPI RtmDeregisterClient(HANDLE ClientHandle)
{
    TRACE_CALL(RtmDeregisterClient, ClientHandle);
    debug_dump_before_departure();

    struct client_call call = begin(ClientHandle);

    if (call.status == STATUS_OK)
        v1_deregister(call.table, call.client);

    const DWORD result = end(&call);

    debug_dump_after_departure();
    debug_worker_adjust();
    return result;
}

static bool read_request(struct client_call *call, const void *route, struct v1_request *request)
{
    if (!may_change_routes(call))
        return false;

    const struct v1_family *family = call->client->clients->family;

    if (!route) {
        call->status = STATUS_NULL_POINTER;
        return false;
    }
    v1_copy_in(family, "Route", route, &request->route);
    request->route.header.RR_RoutingProtocol = call->client->entity->protocol;
    if (!v1_network_of(family, &request->route, &request->network))
        call->status = STATUS_BAD_VALUE;
    return call->status == STATUS_OK;
}

static void write_outcome(const struct client_call *call, DWORD *flags, void *current,
                          void *previous)
{
    const struct v1_clients *clients = call->client->clients;

    v1_message_copy_out(clients->family, &clients->message, flags, current, previous);
}

DWORD WINAPI RtmAddRoute(HANDLE ClientHandle, PVOID Route, DWORD TimeToLive, DWORD *Flags,
                         PVOID CurBestRoute, PVOID PrevBestRoute)
{
    TRACE_CALL(RtmAddRoute, ClientHandle, Route, TimeToLive, Flags, CurBestRoute, PrevBestRoute);

    struct client_call call = begin(ClientHandle);
    const bool needs_timer = TimeToLive != INFINITE && TimeToLive != 0;
    struct v1_request request;

    if (!read_request(&call, Route, &request))
        return end(&call);
    if (needs_timer && TimeToLive > MAX_TIME_TO_LIVE) {
        DEBUG_MISUSE("TimeToLive %u is over %d: it is in seconds", (uint32_t)TimeToLive,
                     MAX_TIME_TO_LIVE);
        call.status = STATUS_BAD_VALUE;
        return end(&call);
    }
    do
        call.status = v1_add(call.table, call.client, &request,
                             needs_timer ? TimeToLive * 1000 : LIFETIME_FOREVER);
    while (again(&call));
    if (call.status == STATUS_OK)
        write_outcome(&call, Flags, CurBestRoute, PrevBestRoute);
    if (call.status == STATUS_OK && TimeToLive == 0)
        v1_expire(call.table, call.client, &request);
    return end(&call);
}

DWORD WINAPI RtmDeleteRoute(HANDLE ClientHandle, PVOID Route, DWORD *Flags, PVOID CurBestRoute)
{
    TRACE_CALL(RtmDeleteRoute, ClientHandle, Route, Flags, CurBestRoute);

    struct client_call call = begin(ClientHandle);
    struct v1_request request;

    if (!read_request(&call, Route, &request))
        return end(&call);
    do
        call.status = v1_delete(call.table, call.client, &request);
    while (again(&call));
    if (call.status == STATUS_OK)
        write_outcome(&call, Flags, CurBestRoute, NULL);
    return end(&call);
}

DWORD WINAPI RtmBlockDeleteRoutes(HANDLE ClientHandle, DWORD EnumerationFlags, PVOID CriteriaRoute)
{
    TRACE_CALL(RtmBlockDeleteRoutes, ClientHandle, EnumerationFlags, CriteriaRoute);

    const DWORD flags = EnumerationFlags & ~(DWORD)(RTM_ONLY_THIS_PROTOCOL | RTM_ONLY_BEST_ROUTES);
    struct client_call call = begin(ClientHandle);
    struct v1_scan scan = {0};
    bool deleted = false;

    if (may_change_routes(&call))
        call.status = v1_scan_start(&scan, call.client->clients->family, flags, CriteriaRoute);
    while (call.status == STATUS_OK && !scan.finished) {
        call.status = v1_delete_batch(call.table, call.client, &scan, &deleted);
        if (call.status == STATUS_OK && !scan.finished) {
            table_yield(call.table);
            call.status = STATUS_AGAIN;
        }
        again(&call);
    }
    if (call.status == STATUS_OK && !deleted)
        call.status = STATUS_END;
    return end(&call);
}

DWORD WINAPI RtmDequeueRouteChangeMessage(HANDLE ClientHandle, DWORD *Flags, PVOID CurBestRoute,
                                          PVOID PrevBestRoute)
{
    TRACE_CALL(RtmDequeueRouteChangeMessage, ClientHandle, Flags, CurBestRoute, PrevBestRoute);

    struct client_call call = begin(ClientHandle);
    struct v1_message message;

    if (call.status == STATUS_OK && !call.client->mailbox.event) {
        DEBUG_MISUSE("the client was registered without a ChangeEvent, and so has no messages");
        call.status = STATUS_BAD_HANDLE;
    }
    if (call.status != STATUS_OK)
        return end(&call);

    message.flags = RTM_NO_CHANGE;
    call.status = v1_mailbox_take(&call.client->mailbox, &message);
    if (call.status == STATUS_LIMIT)
        DEBUG_MISUSE("messages were lost here, for want of room in the queue");
    /* At a gap, a client that overlooks the error must not act on its last message again. */
    if (call.status != STATUS_END)
        v1_message_copy_out(call.client->clients->family, &message, Flags, CurBestRoute,
                            PrevBestRoute);
    if (call.status != STATUS_OK || v1_mailbox_is_empty(&call.client->mailbox))
        return end(&call);
    table_unlock(call.table);
    os_set_last_error(ERROR_MORE_MESSAGES);
    return ERROR_MORE_MESSAGES;
}
