/* The functions that a router manager calls, in the order in which it calls them. */
#include "rip.h"

#include <stdlib.h>
#include <string.h>

enum {
    INFO_VERSION = 1,
    SETTINGS_PAUSE_MS = 200,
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

static bool take_settings(const uint8_t *block, ULONG size)
{
    struct settings given;
    struct problem problem;

    if (!block_read(SCOPE_PROTOCOL, block, size, &given, &problem)) {
        log_line(LOG_ERRORS, "bad settings: %s", problem.text);
        return false;
    }
    settings_fill_defaults(&given);
    router.settings = given;
    log_threshold = (enum log_level)given.log_level;
    return true;
}

static bool take_iface_settings(struct iface *iface, const uint8_t *block, ULONG size)
{
    struct settings given;
    struct problem problem;

    if (!block_read(SCOPE_INTERFACE, block, size, &given, &problem)) {
        log_line(LOG_ERRORS, "bad settings for interface %lu: %s", iface->index, problem.text);
        return false;
    }
    iface->settings = given.iface;
    iface->named = size > 0;
    return true;
}

static DWORD give_block(enum scope scope, const struct settings *settings, PVOID buffer,
                        PULONG buffer_size, PULONG version, PULONG size, PULONG count)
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
    if (!take_settings(info, size))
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
    struct iface added = {.index = index, .loopback = media == IF_TYPE_SOFTWARE_LOOPBACK};

    (void)name, (void)type, (void)access, (void)connection, (void)version, (void)count;
    enter();
    if (!router.worker)
        return leave(ERROR_CAN_NOT_COMPLETE);
    if (iface_find(index) || !take_iface_settings(&added, info, size))
        return leave(ERROR_INVALID_PARAMETER);

    struct iface *iface = malloc(sizeof *iface);
    if (!iface)
        return leave(ERROR_NOT_ENOUGH_MEMORY);
    added.next = router.ifaces;
    *iface = added;
    router.ifaces = iface;
    return leave(NO_ERROR);
}

static DWORD WINAPI interface_status(ULONG index, BOOL active, DWORD type, PVOID info)
{
    (void)active; /* the list of addresses already says whether the interface is active */
    enter();
    struct iface *iface = iface_find(index);
    if (!iface)
        return leave(ERROR_INVALID_PARAMETER);

    switch (type) {
    case RIS_INTERFACE_ENABLED:
    case RIS_INTERFACE_DISABLED:
        iface->enabled = type == RIS_INTERFACE_ENABLED;
        break;
    case RIS_INTERFACE_MEDIA_PRESENT:
    case RIS_INTERFACE_MEDIA_ABSENT:
        iface->unplugged = type == RIS_INTERFACE_MEDIA_ABSENT;
        break;
    case RIS_INTERFACE_ADDRESS_CHANGE:
        if (!info)
            return leave(ERROR_INVALID_PARAMETER);
        if (!iface_bind(iface, info))
            return leave(ERROR_NOT_ENOUGH_MEMORY);
        break;
    default:
        return leave(ERROR_INVALID_PARAMETER);
    }
    iface_refresh(iface);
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
    if (!take_settings(info, size))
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
    const struct iface *iface = iface_find(index);
    if (!iface)
        return leave(ERROR_INVALID_PARAMETER);

    /* A tool that writes back what it has read must not start RIP on a link that was left out. */
    struct settings settings = {.iface = iface->settings};
    if (iface_is_left_out(iface))
        settings.iface.mode = MODE_OFF;
    return leave(give_block(SCOPE_INTERFACE, &settings, info, info_size, version, size, count));
}

static DWORD WINAPI set_interface_info(ULONG index, PVOID info, ULONG version, ULONG size,
                                       ULONG count)
{
    (void)version, (void)count;
    enter();
    struct iface *iface = iface_find(index);
    if (!iface || !take_iface_settings(iface, info, size))
        return leave(ERROR_INVALID_PARAMETER);
    if (router.pause_ends != 0)
        router_pause(SETTINGS_PAUSE_MS);
    iface_refresh(iface);
    router_update_now(); /* the other networks may have a new cost to announce */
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
    struct iface *iface = iface_find(index);
    if (!iface)
        return leave(ERROR_INVALID_PARAMETER);
    iface_delete(iface);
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
    /* RIP offers no services. Standard C can reach that field only through this type. */
    ((MPR40_SERVICE_CHARACTERISTICS *)service)->fSupportedFunctionality = 0;
    return NO_ERROR;
}
