/* Registers, starts and stops one protocol, and keeps the data that it has been given. */
#include "rtmhost/proto/protocol.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "lib/text/wide.h"
#include "rtmhost/config/loader.h"

enum {
    NEWEST_VERSION = 0x600,
    CHARACTERISTICS_SIZE = 512, /* DLLs built with newer headers fill in longer structures */
    INFO_PADDING = 256,         /* some protocols read past the size that they are told */
    FIRST_GUESS = 256,
    SIZE_ATTEMPTS = 4, /* the data may grow between asking its size and fetching it */
    MAX_INFO_SIZE = 16 * 1024 * 1024,
};

struct protocol *_Atomic protocols;

struct info_buffer info_buffer_of(const struct data *data)
{
    const struct bytes *info = &data->block;
    uint8_t *copy = allocate_zeroed(info->count + INFO_PADDING);

    if (info->count > 0)
        memcpy(copy, info->at, info->count);
    return (struct info_buffer){bytes_copy(info), copy, data->revision};
}

bool info_buffer_is_current(const struct info_buffer *buffer, const struct data *data)
{
    return bytes_equal(&buffer->original, &data->block) && buffer->revision >= data->revision;
}

void info_buffer_free(struct info_buffer *buffer)
{
    ARRAY_CLEAR(&buffer->original);
    free(buffer->copy);
    buffer->copy = NULL;
}

void info_buffer_replace(struct info_buffer *buffer, struct info_buffer next)
{
    info_buffer_free(buffer);
    *buffer = next;
}

void protocol_say(const struct protocol *protocol, enum severity severity, const char *format, ...)
{
    char text[sizeof(struct problem)];
    va_list arguments;

    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    log_line(severity, "rtmhost: %s: %s", protocol->title.text, text);
}

DWORD protocol_check(const struct protocol *protocol, DWORD status, const char *call,
                     const char *interface)
{
    if (status != NO_ERROR) {
        const struct narrow reason = error_text(status);
        protocol_say(protocol, LOG_ERROR, "%s failed%s%s (%s)", call, interface ? " for " : "",
                     interface ? interface : "", reason.text);
    }
    return status;
}

bool protocol_is_live(const struct protocol *protocol)
{
    const enum protocol_phase phase = protocol->phase;
    return phase != PHASE_IDLE && phase != PHASE_STOPPED;
}

static const char *missing_function(const MPR_ROUTING_CHARACTERISTICS *calls)
{
    if (!calls->pfnStartProtocol)
        return "StartProtocol";
    if (!calls->pfnStopProtocol)
        return "StopProtocol";
    return calls->pfnGetEventMessage ? NULL : "GetEventMessage";
}

static PREGISTER_PROTOCOL find_entry(const struct protocol_config *config, struct problem *problem)
{
    if (!config->module) {
        fail(problem, "%s", config->load_failure);
        return NULL;
    }
    loader_warn_of_wine_copies();

    /* The DLL may load others as it starts, and another protocol has set the search path since. */
    loader_search_beside(config->dll);

    const PREGISTER_PROTOCOL entry = loader_find_entry(config->module);
    if (!entry)
        fail(problem, "it does not export RegisterProtocol, so it is not a routing protocol");
    return entry;
}

static bool register_protocol(struct protocol *protocol, struct problem *problem)
{
    const PREGISTER_PROTOCOL entry = find_entry(protocol->config, problem);
    union {
        MPR_ROUTING_CHARACTERISTICS routing;
        MPR40_SERVICE_CHARACTERISTICS service; /* all that MPR50's version holds */
        uint8_t room[CHARACTERISTICS_SIZE];
    } offers[2];
    MPR_ROUTING_CHARACTERISTICS *routing = &offers[0].routing;
    MPR40_SERVICE_CHARACTERISTICS *service = &offers[1].service;

    if (!entry)
        return false;
    memset(offers, 0, sizeof offers);
    routing->dwVersion = service->dwVersion = MS_ROUTER_VERSION;
    routing->dwProtocolId = service->dwProtocolId = protocol->id;
    routing->fSupportedFunctionality =
        RF_ROUTING | RF_DEMAND_UPDATE_ROUTES | RF_ADD_ALL_INTERFACES | RF_MULTICAST;

    const DWORD status = WATCHED(&protocol->watch, "RegisterProtocol", NULL,
                                 entry(routing, (MPR_SERVICE_CHARACTERISTICS *)service));
    if (status != NO_ERROR) {
        const struct narrow reason = error_text(status);
        return fail(problem, "it refused to register (%s); is %" PRIu32 " its protocol id?",
                    reason.text, protocol->id);
    }
    if (routing->dwVersion > NEWEST_VERSION)
        return fail(problem, "it needs router version 0x%lx, and the newest known is 0x%x",
                    routing->dwVersion, NEWEST_VERSION);
    if (missing_function(routing))
        return fail(problem, "it registered without a %s function", missing_function(routing));
    protocol->calls = *routing;
    return true;
}

static bool start(struct protocol *protocol, SUPPORT_FUNCTIONS *support)
{
    const struct data *data = &protocol->config->data;
    struct problem problem;

    if (!register_protocol(protocol, &problem)) {
        protocol_say(protocol, LOG_ERROR, "%s", problem.text);
        return false;
    }
    protocol->info = info_buffer_of(data);
    return CALL(protocol, "StartProtocol", NULL,
                protocol->calls.pfnStartProtocol(protocol->event, support, protocol->info.copy, 1,
                                                 (ULONG)data->block.count, 1)) == NO_ERROR;
}

void protocol_start(struct protocol *protocol, SUPPORT_FUNCTIONS *support)
{
    protocol->failed = !start(protocol, support);
    protocol->phase = protocol->failed ? PHASE_STOPPED : PHASE_STARTING;
}

void protocol_complete_start(struct protocol *protocol)
{
    protocol->phase = PHASE_RUNNING;
    if (!protocol->calls.pfnStartComplete ||
        CALL(protocol, "StartComplete", NULL, protocol->calls.pfnStartComplete()) == NO_ERROR)
        protocol_say(protocol, LOG_INFO, "started");
    else
        protocol->failed = true;
}

DWORD protocol_set_info(struct protocol *protocol, const struct interface *interface,
                        struct info_buffer *current, const struct data *data)
{
    const MPR_ROUTING_CHARACTERISTICS *calls = &protocol->calls;
    const char *name = interface ? interface->name.text : NULL;
    const ULONG size = (ULONG)data->block.count;

    if (info_buffer_is_current(current, data))
        return NO_ERROR;
    if (interface ? !calls->pfnSetInterfaceInfo : !calls->pfnSetGlobalInfo) {
        if (bytes_equal(&current->original, &data->block))
            return NO_ERROR;
        protocol_say(protocol, LOG_ERROR, "it cannot take new data%s%s while it runs",
                     name ? " for " : "", name ? name : "");
        return ERROR_NOT_SUPPORTED;
    }

    struct info_buffer offered = info_buffer_of(data);
    const DWORD status =
        CALL(protocol, interface ? "SetInterfaceInfo" : "SetGlobalInfo", name,
             interface ? calls->pfnSetInterfaceInfo(interface->index, offered.copy, 1, size, 1)
                       : calls->pfnSetGlobalInfo(offered.copy, 1, size, 1));

    if (status == NO_ERROR)
        info_buffer_replace(current, offered);
    else
        info_buffer_free(&offered);
    return status;
}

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

        /* Some protocols set only the structure's size, and leave the buffer's as it was. */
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

DWORD protocol_get_info(struct protocol *protocol, const struct interface *interface,
                        struct bytes *info)
{
    if (interface ? !protocol->calls.pfnGetInterfaceInfo : !protocol->calls.pfnGetGlobalInfo)
        return ERROR_CALL_NOT_IMPLEMENTED;
    return CALL(protocol, interface ? "GetInterfaceInfo" : "GetGlobalInfo",
                interface ? interface->name.text : NULL, fetch_info(protocol, interface, info));
}

void protocol_stop(struct protocol *protocol)
{
    const DWORD status =
        WATCHED(&protocol->watch, "StopProtocol", NULL, protocol->calls.pfnStopProtocol());

    if (status == ERROR_PROTOCOL_STOP_PENDING) {
        protocol->phase = PHASE_STOPPING;
        return;
    }
    if (protocol_check(protocol, status, "StopProtocol", NULL) == NO_ERROR)
        protocol_say(protocol, LOG_INFO, "stopped");
    else
        protocol->failed = true;
    protocol->phase = PHASE_STOPPED;
}
