/* Fetches a protocol's messages with GetEventMessage, and acts on each. */
#include "rtmhost/proto/messages.h"

#include <inttypes.h>

#include "rtmhost/config/installed.h"
#include "rtmhost/proto/bindings.h"
#include "rtmhost/routes/own_routes.h"

enum {
    MESSAGES_PER_TURN = 256, /* so that an endless queue cannot starve the orders */
    MESSAGE_ROOM = 512,
};

static void save(struct protocol *protocol, const struct interface *interface)
{
    struct bytes info = {0};
    struct problem problem;
    const DWORD status = protocol_get_info(protocol, interface, &info);

    if (status == ERROR_CALL_NOT_IMPLEMENTED)
        protocol_say(protocol, LOG_ERROR, "it asked for its data to be saved, but has no %s",
                     interface ? "GetInterfaceInfo" : "GetGlobalInfo");
    else if (status != NO_ERROR)
        return;
    else if (!registry_save(protocol->family, protocol->id, interface, &info, &problem))
        protocol_say(protocol, LOG_ERROR, "cannot save its data: %s", problem.text);
    else
        protocol_say(protocol, LOG_INFO, "saved its %s data in the registry",
                     interface ? interface->name.text : "global");
    ARRAY_CLEAR(&info);
}

static const struct interface *interface_in_message(const struct protocol *protocol, uint32_t index)
{
    if (bindings_include(protocol, index))
        return interfaces_find(&protocol->plan.interfaces, index);
    protocol_say(protocol, LOG_WARNING,
                 "it sent a message about interface %" PRIu32 ", which it does not have", index);
    return NULL;
}

static void finish_update(const struct protocol *protocol, const UPDATE_COMPLETE_MESSAGE *update)
{
    const struct interface *interface = interface_in_message(protocol, update->InterfaceIndex);

    if (!interface || update->UpdateType == DEMAND_UPDATE_SERVICES ||
        protocol_check(protocol, update->UpdateStatus, "the autostatic update",
                       interface->name.text) != NO_ERROR)
        return;
    if (own_routes_make_autostatic(protocol->family, protocol->id, interface->index))
        protocol_say(protocol, LOG_INFO, "its routes over %s are now autostatic",
                     interface->name.text);
    else
        protocol_say(protocol, LOG_ERROR, "its routes over %s cannot be read",
                     interface->name.text);
}

static void handle(struct protocol *protocol, ROUTING_PROTOCOL_EVENTS kind, const MESSAGE *body)
{
    const struct interface *interface = NULL;

    switch (kind) {
    case ROUTER_STOPPED:
        if (protocol->phase == PHASE_STOPPING)
            protocol_say(protocol, LOG_INFO, "stopped");
        else
            protocol_say(protocol, LOG_WARNING, "stopped by itself");
        protocol->phase = PHASE_STOPPED;
        break;
    case SAVE_GLOBAL_CONFIG_INFO:
        save(protocol, NULL);
        break;
    case SAVE_INTERFACE_CONFIG_INFO:
        interface = interface_in_message(protocol, body->InterfaceIndex);
        if (interface)
            save(protocol, interface);
        break;
    case UPDATE_COMPLETE:
        finish_update(protocol, &body->UpdateCompleteMessage);
        break;
    default:
        protocol_say(protocol, LOG_WARNING, "it sent a message of the unknown kind %d", (int)kind);
    }
}

void messages_drain(struct protocol *protocol)
{
    for (size_t i = 0; i < MESSAGES_PER_TURN; i++) {
        ROUTING_PROTOCOL_EVENTS kind = (ROUTING_PROTOCOL_EVENTS)-1;
        union {
            uint8_t room[MESSAGE_ROOM];
            MESSAGE body;
        } received = {{0}};

        if (!protocol_is_live(protocol))
            return;

        const DWORD status = WATCHED(&protocol->watch, "GetEventMessage", NULL,
                                     protocol->calls.pfnGetEventMessage(&kind, &received.body));
        if (status == ERROR_NO_MORE_ITEMS ||
            protocol_check(protocol, status, "GetEventMessage", NULL) != NO_ERROR)
            return;
        handle(protocol, kind, &received.body);
    }
    SetEvent(protocol->event);
}
