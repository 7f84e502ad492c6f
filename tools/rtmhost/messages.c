/* Fetches a protocol's messages with GetEventMessage, and acts on each. */
#include "messages.h"

#include <inttypes.h>

#include "bindings.h"
#include "own_routes.h"
#include "registry.h"
#include "state.h"

enum {
    MESSAGES_PER_TURN = 256, /* so that an endless queue cannot starve the others */
    FIRST_GUESS = 256,
    SIZE_ATTEMPTS = 4, /* the data may grow between asking its size and fetching it */
    MAX_INFO_SIZE = 16 * 1024 * 1024,
    MESSAGE_ROOM = 512,
};

static DWORD fetch_info(const struct protocol *protocol, const struct interface *interface,
                        struct bytes *info)
{
    DWORD status = ERROR_INSUFFICIENT_BUFFER;
    ULONG capacity = FIRST_GUESS;

    for (size_t i = 0;
         i < SIZE_ATTEMPTS && status == ERROR_INSUFFICIENT_BUFFER && capacity <= MAX_INFO_SIZE;
         i++) {
        uint8_t *buffer = allocate_zeroed((size_t)capacity + 1);
        ULONG size = capacity;
        ULONG version = 0;
        ULONG item_size = 0;
        ULONG count = 0;

        status = interface ? protocol->calls.pfnGetInterfaceInfo(interface->index, buffer, &size,
                                                                 &version, &item_size, &count)
                           : protocol->calls.pfnGetGlobalInfo(buffer, &size, &version, &item_size,
                                                              &count);

        /*
         * Some protocols report only the structure's size, and leave the buffer's size as it was.
         */
        if (size == capacity && item_size > 0 && count <= 1)
            size = item_size;
        if (status == NO_ERROR && size > capacity)
            status = ERROR_INSUFFICIENT_BUFFER;
        if (status == NO_ERROR)
            bytes_append(info, buffer, size);
        free(buffer);
        capacity = size;
    }
    return status;
}

static void save(const struct protocol *protocol, const struct interface *interface)
{
    const char *call = interface ? "GetInterfaceInfo" : "GetGlobalInfo";
    const char *name = interface ? interface->name.text : NULL;
    struct bytes info = {0};
    struct problem problem;

    if (interface ? !protocol->calls.pfnGetInterfaceInfo : !protocol->calls.pfnGetGlobalInfo)
        protocol_say(protocol, "it asked for its data to be saved, but has no %s", call);
    else if (!protocol_check(protocol, fetch_info(protocol, interface, &info), call, name))
        return;
    else if (!registry_save(protocol->family, protocol->id, interface, &info, &problem))
        protocol_say(protocol, "cannot save its data: %s", problem.text);
    else
        protocol_say(protocol, "saved its %s data in the registry", name ? name : "global");
    LIST_CLEAR(&info);
}

static const struct interface *interface_in_message(const struct protocol *protocol, uint32_t index)
{
    if (bindings_include(protocol, index))
        return interfaces_find(&state.interfaces, index);
    protocol_say(protocol, "it sent a message about interface %" PRIu32 ", which it does not have",
                 index);
    return NULL;
}

static void finish_update(const struct protocol *protocol, const UPDATE_COMPLETE_MESSAGE *update)
{
    const struct interface *interface = interface_in_message(protocol, update->InterfaceIndex);

    if (!interface || update->UpdateType == DEMAND_UPDATE_SERVICES ||
        !protocol_check(protocol, update->UpdateStatus, "the autostatic update",
                        interface->name.text))
        return;
    if (own_routes_make_autostatic(protocol->family, protocol->id, interface->index))
        protocol_say(protocol, "its routes over %s are now autostatic", interface->name.text);
    else
        protocol_say(protocol, "its routes over %s cannot be read", interface->name.text);
}

static void handle(struct protocol *protocol, ROUTING_PROTOCOL_EVENTS kind, const MESSAGE *body)
{
    const struct interface *interface = NULL;

    switch (kind) {
    case ROUTER_STOPPED:
        protocol_say(protocol, protocol->phase == PHASE_STOPPING ? "stopped" : "stopped by itself");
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
        protocol_say(protocol, "it sent a message of the unknown kind %d", (int)kind);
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

        const DWORD status = protocol->calls.pfnGetEventMessage(&kind, &received.body);
        if (status == ERROR_NO_MORE_ITEMS ||
            !protocol_check(protocol, status, "GetEventMessage", NULL))
            return;
        handle(protocol, kind, &received.body);
    }
    SetEvent(protocol->event);
}
