/* The exports that make or take a client. */
#include "core/events/route_change.h"
#include "rtm/call/call.h"
#include "rtm/v1/edit.h"

enum {
    MAX_TIME_TO_LIVE = INT32_MAX / 1000,
};

static FLAGS_TYPE(client_flags, {RTM_PROTOCOL_SINGLE_ROUTE, "SINGLE_ROUTE"});

static struct call begin(HANDLE client_handle)
{
    return (struct call){.table = table_lock_by_entity(from_handle(client_handle))};
}

static struct v1_client *call_v1_client(struct call *call, HANDLE handle)
{
    struct v1_client *client =
        call->table ? v1_client_find(call->table, from_handle(handle)) : NULL;

    CALL_CHECK(call, client, STATUS_BAD_HANDLE,
               "ClientHandle is not from RtmRegisterClient, or has been deregistered");
    return client;
}

/* RTMv2 can learn a client's entity from its routes, and deregister it. */
static struct v1_client *call_active_client(struct call *call, HANDLE handle)
{
    struct v1_client *client = call_v1_client(call, handle);

    CALL_CHECK(call, client->entity->state == ENTITY_ACTIVE, STATUS_BAD_HANDLE,
               "the client's entity was deregistered through RtmDeregisterEntity");
    return client;
}

static struct v1_client *read_request(struct call *call, HANDLE handle, const void *Route,
                                      struct v1_request *request)
{
    struct v1_client *client = call_active_client(call, handle);

    call_require(call, NAMED(Route));
    if (!call_ok(call))
        return NULL;
    v1_copy_in(client->clients->family, NAMED(Route), &request->route);
    request->route.header.RR_RoutingProtocol = client->entity->protocol;
    call->status = v1_network_of(client->clients->family, &request->route, &request->network);
    return client;
}

HANDLE WINAPI RtmRegisterClient(DWORD ProtocolFamily, DWORD RoutingProtocol, HANDLE ChangeEvent,
                                DWORD Flags)
{
    TRACE_CALL(ARG(family, ProtocolFamily), ARG(number, RoutingProtocol), ARG(pointer, ChangeEvent),
               ARG(client_flags, Flags));
    struct call call = {0};
    struct v1_client_terms terms = {call_family(&call, ProtocolFamily), RoutingProtocol, 0,
                                    Flags != 0};

    CALL_CHECK(&call, Flags == 0 || Flags == RTM_PROTOCOL_SINGLE_ROUTE, STATUS_BAD_VALUE,
               "Flags is 0x%x, but the only flag is RTM_PROTOCOL_SINGLE_ROUTE", (uint32_t)Flags);
    if (call_ok(&call) && ChangeEvent)
        terms.event = os_event_share(from_handle(ChangeEvent));
    CALL_CHECK(&call, terms.event || !ChangeEvent, STATUS_BAD_VALUE,
               "ChangeEvent is not an open event");

    const object_handle handle = call_ok(&call) ? v1_client_register(&call, &terms) : 0;

    if (call.status == STATUS_DUPLICATE)
        call.status = REFUSE(call.status, "protocol %u has an %s client already", terms.protocol,
                             terms.family->name);
    if (!call_ok(&call) && terms.event)
        os_event_close(terms.event);
    return to_handle(call_end_with(&call, &arg_pointer, handle));
}

DWORD WINAPI RtmDeregisterClient(HANDLE ClientHandle)
{
    TRACE_CALL(ARG(pointer, ClientHandle));
    debug_dump_before_departure();

    struct call call = begin(ClientHandle);
    struct v1_client *client = call_v1_client(&call, ClientHandle);

    if (client)
        v1_deregister(call.table, client);
    return call_end_departure(&call);
}

DWORD WINAPI RtmAddRoute(HANDLE ClientHandle, PVOID Route, DWORD TimeToLive, DWORD *Flags,
                         PVOID CurBestRoute, PVOID PrevBestRoute)
{
    TRACE_CALL(ARG(pointer, ClientHandle), ARG(pointer, Route), ARG(time, TimeToLive),
               OUT_ARG(number, Flags), ARG(pointer, CurBestRoute), ARG(pointer, PrevBestRoute));
    struct call call = begin(ClientHandle);
    const bool needs_timer = TimeToLive != INFINITE && TimeToLive != 0;
    struct v1_request request;
    struct v1_client *client = read_request(&call, ClientHandle, Route, &request);

    CALL_CHECK(&call, !needs_timer || TimeToLive <= MAX_TIME_TO_LIVE, STATUS_BAD_VALUE,
               "TimeToLive %u is over %d: it is in seconds", (uint32_t)TimeToLive,
               MAX_TIME_TO_LIVE);
    while (call_ok(&call)) {
        call.status = v1_add(call.table, client, &request,
                             needs_timer ? TimeToLive * 1000 : LIFETIME_FOREVER);
        if (!call_again(&call))
            break;
        client = call_active_client(&call, ClientHandle);
    }
    if (call_ok(&call))
        v1_message_copy_out(client->clients->family, &client->clients->message, Flags, CurBestRoute,
                            PrevBestRoute);
    if (call_ok(&call) && TimeToLive == 0)
        v1_expire(call.table, client, &request);
    return call_end(&call);
}

DWORD WINAPI RtmDeleteRoute(HANDLE ClientHandle, PVOID Route, DWORD *Flags, PVOID CurBestRoute)
{
    TRACE_CALL(ARG(pointer, ClientHandle), ARG(pointer, Route), OUT_ARG(number, Flags),
               ARG(pointer, CurBestRoute));
    struct call call = begin(ClientHandle);
    struct v1_request request;
    struct v1_client *client = read_request(&call, ClientHandle, Route, &request);

    while (call_ok(&call)) {
        call.status = v1_delete(call.table, client, &request);
        if (!call_again(&call))
            break;
        client = call_active_client(&call, ClientHandle);
    }
    if (call_ok(&call))
        v1_message_copy_out(client->clients->family, &client->clients->message, Flags, CurBestRoute,
                            NULL);
    return call_end(&call);
}

DWORD WINAPI RtmBlockDeleteRoutes(HANDLE ClientHandle, DWORD EnumerationFlags, PVOID CriteriaRoute)
{
    TRACE_CALL(ARG(pointer, ClientHandle), ARG(filter, EnumerationFlags),
               ARG(pointer, CriteriaRoute));
    const DWORD flags = EnumerationFlags & ~(DWORD)(RTM_ONLY_THIS_PROTOCOL | RTM_ONLY_BEST_ROUTES);
    struct call call = begin(ClientHandle);
    struct v1_scan scan = {0};
    bool deleted = false;

    do {
        struct v1_client *client = call_active_client(&call, ClientHandle);

        if (call_ok(&call) && !scan.family)
            v1_scan_start(&call, &scan, client->clients->family, flags, CriteriaRoute);
        if (call_ok(&call))
            call.status = v1_delete_batch(call.table, client, &scan, &deleted);
        if (call_ok(&call) && !scan.finished) {
            table_yield(call.table);
            call.status = STATUS_AGAIN;
        }
    } while (call_again(&call));
    call_expect(&call, deleted, STATUS_END);
    return call_end(&call);
}

DWORD WINAPI RtmDequeueRouteChangeMessage(HANDLE ClientHandle, DWORD *Flags, PVOID CurBestRoute,
                                          PVOID PrevBestRoute)
{
    TRACE_CALL(ARG(pointer, ClientHandle), OUT_ARG(number, Flags), ARG(pointer, CurBestRoute),
               ARG(pointer, PrevBestRoute));
    struct call call = begin(ClientHandle);
    struct v1_client *client = call_v1_client(&call, ClientHandle);
    struct v1_message message;

    CALL_CHECK(&call, client->mailbox.event, STATUS_BAD_HANDLE,
               "the client was registered without a ChangeEvent, and so has no messages");
    if (!call_ok(&call))
        return call_end(&call);
    message.flags = RTM_NO_CHANGE;
    call.status = v1_mailbox_take(&client->mailbox, &message);
    /* At a gap, a client that overlooks the error must not act on its last message again. */
    if (call.status != STATUS_END)
        v1_message_copy_out(client->clients->family, &message, Flags, CurBestRoute, PrevBestRoute);
    call_expect(&call, v1_mailbox_is_empty(&client->mailbox), STATUS_MORE_DATA);
    return call_end(&call);
}
