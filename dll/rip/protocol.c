/*
 * RIPv2 (RFC 2453) as a routing-protocol DLL. This file is what the router manager calls, in the
 * order in which it does. docs/rip.md has a guide to the others.
 */
#include "block.h"
#include "interface.h"
#include "log.h"
#include "router.h"

#include <string.h>

enum {
    INFO_VERSION = 1,
    SETTINGS_PAUSE_MS = 200,
    STOPPING_PAUSE_MS = 1000,
};

static void enter(void)
{
    AcquireSRWLockExclusive(&router.lock);
}

static DWORD leave(DWORD result)
{
    ReleaseSRWLockExclusive(&router.lock);
    return result;
}

static DWORD take_settings(const uint8_t *block, ULONG size)
{
    Settings given;

    const Fault fault = block_read(SCOPE_PROTOCOL, block, size, &given);
    if (fault) {
        log_line(LOG_ERRORS, "bad settings: %s", fault);
        return ERROR_INVALID_PARAMETER;
    }
    settings_fill_defaults(&given);
    router.settings = given;
    log_set_level((LogLevel)router.settings.log_level);
    return NO_ERROR;
}

static DWORD take_interface_settings(ULONG index, const uint8_t *block, ULONG size,
                                     InterfaceSettings *settings)
{
    Settings given;

    const Fault fault = block_read(SCOPE_INTERFACE, block, size, &given);
    if (fault) {
        log_line(LOG_ERRORS, "bad settings for interface %lu: %s", index, fault);
        return ERROR_INVALID_PARAMETER;
    }
    *settings = given.interfaces;
    return NO_ERROR;
}

static DWORD give_block(Scope scope, const Settings *settings, PVOID buffer, PULONG buffer_size,
                        PULONG version, PULONG size, PULONG count)
{
    uint8_t block[MAX_BLOCK_SIZE];
    const ULONG block_size = (ULONG)block_write(scope, settings, block);

    if (!buffer_size)
        return ERROR_INVALID_PARAMETER;
    const bool fits = buffer && *buffer_size >= block_size;
    *buffer_size = block_size;
    if (!fits)
        return ERROR_INSUFFICIENT_BUFFER;

    memcpy(buffer, block, block_size);
    if (version)
        *version = INFO_VERSION;
    if (size)
        *size = block_size;
    if (count)
        *count = 1;
    return NO_ERROR;
}

static DWORD WINAPI start_protocol(HANDLE message_event, PSUPPORT_FUNCTIONS support, LPVOID info,
                                   ULONG version, ULONG size, ULONG count)
{
    (void)message_event, (void)version, (void)count;
    if (!support || !support->ValidateRoute)
        return ERROR_INVALID_PARAMETER;
    enter();
    if (router.worker)
        return leave(ERROR_CAN_NOT_COMPLETE);
    if (take_settings(info, size))
        return leave(ERROR_INVALID_PARAMETER);

    router.manager = *support;
    const DWORD error = router_start();
    if (error)
        log_line(LOG_ERRORS, "cannot start: error %lu", error);
    return leave(error ? ERROR_CAN_NOT_COMPLETE : NO_ERROR);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the manager's prototype
static DWORD WINAPI add_interface(LPWSTR name, ULONG index, NET_INTERFACE_TYPE type, DWORD media,
                                  WORD access, WORD connection, PVOID info, ULONG version,
                                  ULONG size, ULONG count)
{
    InterfaceSettings settings;

    (void)name, (void)type, (void)access, (void)connection, (void)version, (void)count;
    enter();
    if (!router.worker)
        return leave(ERROR_CAN_NOT_COMPLETE);
    if (interface_find(index) || take_interface_settings(index, info, size, &settings))
        return leave(ERROR_INVALID_PARAMETER);

    Interface *adapter = interface_add(index);
    if (!adapter)
        return leave(ERROR_NOT_ENOUGH_MEMORY);
    adapter->settings = settings;
    adapter->loopback = media == IF_TYPE_SOFTWARE_LOOPBACK;
    return leave(NO_ERROR);
}

static DWORD WINAPI interface_status(ULONG index, BOOL active, DWORD type, PVOID info)
{
    (void)active; /* the list of addresses already tells us this */
    enter();
    Interface *adapter = interface_find(index);
    if (!adapter)
        return leave(ERROR_INVALID_PARAMETER);

    switch (type) {
    case RIS_INTERFACE_ENABLED:
    case RIS_INTERFACE_DISABLED:
        adapter->enabled = type == RIS_INTERFACE_ENABLED;
        break;
    case RIS_INTERFACE_MEDIA_PRESENT:
    case RIS_INTERFACE_MEDIA_ABSENT:
        adapter->unplugged = type == RIS_INTERFACE_MEDIA_ABSENT;
        break;
    case RIS_INTERFACE_ADDRESS_CHANGE:
        if (!info)
            return leave(ERROR_INVALID_PARAMETER);
        if (!interface_bind(adapter, info))
            return leave(ERROR_NOT_ENOUGH_MEMORY);
        break;
    default:
        return leave(ERROR_INVALID_PARAMETER);
    }
    interface_refresh(adapter);
    return leave(NO_ERROR);
}

static DWORD WINAPI start_complete(void)
{
    enter();
    if (!router.worker)
        return leave(ERROR_CAN_NOT_COMPLETE);
    router_begin();
    return leave(NO_ERROR);
}

static DWORD WINAPI get_global_info(PVOID info, PULONG info_size, PULONG version, PULONG size,
                                    PULONG count)
{
    enter();
    if (!router.worker)
        return leave(ERROR_CAN_NOT_COMPLETE);
    return leave(
        give_block(SCOPE_PROTOCOL, &router.settings, info, info_size, version, size, count));
}

static DWORD WINAPI set_global_info(PVOID info, ULONG version, ULONG size, ULONG count)
{
    (void)version, (void)count;
    enter();
    if (!router.worker)
        return leave(ERROR_CAN_NOT_COMPLETE);
    if (take_settings(info, size))
        return leave(ERROR_INVALID_PARAMETER);
    /* The interfaces' new blocks may follow: a key may be moving from the defaults to them. */
    router_pause(SETTINGS_PAUSE_MS);
    router_update_now();
    return leave(NO_ERROR);
}

static DWORD WINAPI get_interface_info(ULONG index, PVOID info, PULONG info_size, PULONG version,
                                       PULONG size, PULONG count)
{
    enter();
    const Interface *adapter = interface_find(index);
    if (!adapter)
        return leave(ERROR_INVALID_PARAMETER);
    return leave(give_block(SCOPE_INTERFACE, &(Settings){.interfaces = adapter->settings}, info,
                            info_size, version, size, count));
}

static DWORD WINAPI set_interface_info(ULONG index, PVOID info, ULONG version, ULONG size,
                                       ULONG count)
{
    (void)version, (void)count;
    enter();
    Interface *adapter = interface_find(index);
    if (!adapter || take_interface_settings(index, info, size, &adapter->settings))
        return leave(ERROR_INVALID_PARAMETER);
    if (router.pause_ends != 0)
        router_pause(SETTINGS_PAUSE_MS);
    interface_refresh(adapter);
    router_update_now(); /* the other links may have a new cost to announce */
    return leave(NO_ERROR);
}

/* We never have a message: our settings change only on request, and we stop at once. */
// NOLINTNEXTLINE(readability-non-const-parameter): the manager's prototype
static DWORD WINAPI get_event_message(ROUTING_PROTOCOL_EVENTS *event, MESSAGE *message)
{
    (void)event, (void)message;
    return ERROR_NO_MORE_ITEMS;
}

static DWORD WINAPI delete_interface(ULONG index)
{
    enter();
    Interface *adapter = interface_find(index);
    if (!adapter)
        return leave(ERROR_INVALID_PARAMETER);
    /*
     * The others may be next, and must not say first that this one's routes are lost. One with no
     * link has none, and a machine whose containers come and go would otherwise be paused for ever.
     */
    if (router.settings.restart_ms != 0 && interface_has_link(adapter))
        router_pause(STOPPING_PAUSE_MS);
    interface_delete(adapter);
    return leave(NO_ERROR);
}

static DWORD WINAPI stop_protocol(void)
{
    enter();
    if (!router.worker || router.stopping)
        return leave(ERROR_CAN_NOT_COMPLETE);
    router_stop();
    return leave(NO_ERROR);
}

__declspec(dllexport) DWORD WINAPI
    RegisterProtocol(PMPR_ROUTING_CHARACTERISTICS routing, PMPR_SERVICE_CHARACTERISTICS service);

DWORD WINAPI RegisterProtocol(PMPR_ROUTING_CHARACTERISTICS routing,
                              PMPR_SERVICE_CHARACTERISTICS service)
{
    const DWORD announced = routing->fSupportedFunctionality;

    if (routing->dwProtocolId != MS_IP_RIP || routing->dwVersion < MS_ROUTER_VERSION ||
        !(announced & RF_ROUTING))
        return ERROR_NOT_SUPPORTED;

    *routing = (MPR_ROUTING_CHARACTERISTICS){
        .dwVersion = MS_ROUTER_VERSION,
        .dwProtocolId = MS_IP_RIP,
        .fSupportedFunctionality = announced & (RF_ROUTING | RF_ADD_ALL_INTERFACES),
        .pfnStartProtocol = start_protocol,
        .pfnAddInterface = add_interface,
        .pfnInterfaceStatus = interface_status,
        .pfnStartComplete = start_complete,
        .pfnGetGlobalInfo = get_global_info,
        .pfnSetGlobalInfo = set_global_info,
        .pfnGetInterfaceInfo = get_interface_info,
        .pfnSetInterfaceInfo = set_interface_info,
        .pfnGetEventMessage = get_event_message,
        .pfnDeleteInterface = delete_interface,
        .pfnStopProtocol = stop_protocol,
    };
    /* No services. Without Microsoft's extensions, C can reach the field only through this type. */
    ((MPR40_SERVICE_CHARACTERISTICS *)service)->fSupportedFunctionality = 0;
    return NO_ERROR;
}
