/* Registers, starts and stops one protocol, and keeps the data that it has been given. */
#include "protocol.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

#include "../common/output.h"
#include "../common/wide.h"
#include "loader.h"
#include "support.h"

enum {
    NEWEST_VERSION = 0x600,
    CHARACTERISTICS_SIZE = 512, /* DLLs built with newer headers fill in longer structures */
    INFO_PADDING = 256,         /* some protocols read past the size that they are told */
};

struct protocols protocols;

void lent_info_set(struct lent_info *lent, const struct bytes *info)
{
    *lent = (struct lent_info){.copy = allocate_zeroed(info->count + INFO_PADDING)};
    bytes_append(&lent->original, info->at, info->count);
    if (info->count > 0)
        memcpy(lent->copy, info->at, info->count);
}

void lent_info_free(struct lent_info *lent)
{
    LIST_CLEAR(&lent->original);
    free(lent->copy);
}

void lent_info_settle(struct lent_info *current, struct lent_info *offered, bool accepted)
{
    lent_info_free(accepted ? current : offered);
    if (accepted)
        *current = *offered;
}

void protocol_say(const struct protocol *protocol, const char *format, ...)
{
    char text[sizeof(struct problem)];
    va_list arguments;

    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    message("rtmhost: %s: %s", protocol->title, text);
}

bool protocol_check(const struct protocol *protocol, DWORD status, const char *call,
                    const char *interface)
{
    if (status != NO_ERROR) {
        const struct narrow reason = error_text(status);
        protocol_say(protocol, "%s failed%s%s (%s)", call, interface ? " for " : "",
                     interface ? interface : "", reason.text);
    }
    return status == NO_ERROR;
}

bool protocol_is_live(const struct protocol *protocol)
{
    const enum protocol_phase phase = protocol->phase;
    return phase != PHASE_IDLE && phase != PHASE_STOPPED;
}

const struct protocol *protocol_find(uint32_t id)
{
    const struct protocol *found = NULL;

    for (size_t i = 0; i < protocols.count; i++) {
        const struct protocol *protocol = &protocols.at[i];

        if (protocol->id == id && protocol_is_live(protocol) &&
            (!found || protocol->family == FAMILY_IPV4))
            found = protocol;
    }
    return found;
}

void protocol_declare(const struct protocol_config *config)
{
    struct protocol *protocol = &protocols.at[protocols.count++];
    const wchar_t *separator = wcsrchr(config->dll, L'\\');
    const struct narrow dll = to_narrow(separator ? separator + 1 : config->dll);

    protocol->family = config->family;
    protocol->id = config->id;
    (void)snprintf(protocol->title, sizeof protocol->title, "protocol%s %" PRIu32 " (%.100s)",
                   config->family == FAMILY_IPV6 ? "6" : "", config->id,
                   dll.text[0] != '\0' ? dll.text : "no DLL");
}

static const char *missing_function(const MPR_ROUTING_CHARACTERISTICS *calls)
{
    if (!calls->pfnStartProtocol)
        return "StartProtocol";
    if (!calls->pfnStopProtocol)
        return "StopProtocol";
    return calls->pfnGetEventMessage ? NULL : "GetEventMessage";
}

static bool load_and_register(struct protocol *protocol, const wchar_t *dll,
                              struct problem *problem)
{
    const PREGISTER_PROTOCOL entry = loader_load(dll, problem);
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

    const DWORD status = entry(routing, (MPR_SERVICE_CHARACTERISTICS *)service);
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

void protocol_start(struct protocol *protocol, const struct protocol_config *config)
{
    struct problem problem;

    protocol->failed = true;
    if (!load_and_register(protocol, config->dll, &problem)) {
        protocol_say(protocol, "%s", problem.text);
        return;
    }
    protocol->event = CreateEventW(NULL, FALSE, FALSE, NULL);
    if (!protocol_check(protocol, protocol->event ? NO_ERROR : GetLastError(), "CreateEvent", NULL))
        return;
    lent_info_set(&protocol->info, &config->info);

    const DWORD status = protocol->calls.pfnStartProtocol(
        protocol->event, support_functions(), protocol->info.copy, 1, (ULONG)config->info.count, 1);
    if (protocol_check(protocol, status, "StartProtocol", NULL)) {
        protocol->failed = false;
        protocol->phase = PHASE_STARTING;
    }
}

void protocol_complete_start(struct protocol *protocol)
{
    if (protocol->phase != PHASE_STARTING)
        return;
    protocol->phase = PHASE_RUNNING;
    if (!protocol->calls.pfnStartComplete ||
        protocol_check(protocol, protocol->calls.pfnStartComplete(), "StartComplete", NULL))
        protocol_say(protocol, "started");
    else
        protocol->failed = true;
}

void protocol_set_info(struct protocol *protocol, const struct bytes *info)
{
    struct lent_info lent;

    if (bytes_equal(info, &protocol->info.original))
        return;
    if (!protocol->calls.pfnSetGlobalInfo) {
        protocol_say(protocol, "it cannot take new data while it runs");
        return;
    }
    lent_info_set(&lent, info);

    const DWORD status = protocol->calls.pfnSetGlobalInfo(lent.copy, 1, (ULONG)info->count, 1);
    lent_info_settle(&protocol->info, &lent,
                     protocol_check(protocol, status, "SetGlobalInfo", NULL));
}

void protocol_stop(struct protocol *protocol)
{
    const DWORD status = protocol->calls.pfnStopProtocol();

    if (status == ERROR_PROTOCOL_STOP_PENDING) {
        protocol->phase = PHASE_STOPPING;
        return;
    }
    protocol->phase = PHASE_STOPPED;
    if (protocol_check(protocol, status, "StopProtocol", NULL))
        protocol_say(protocol, "stopped");
    else
        protocol->failed = true;
}
