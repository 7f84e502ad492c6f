/* The export of rtmsettings.h. It touches nothing of the running router. */
#include "block.h"
#include "describe.h"

#include <stdio.h>

enum {
    PROTOCOL_ID = 8 /* MS_IP_RIP */
};

_Static_assert(MAX_BLOCK_SIZE <= RTM_SETTINGS_MAX_BLOCK, "a manager has room for any block");

/* An interface inherits when its link opens, so its block never depends on the protocol's. */
static Scope scope_of(const RTM_SETTINGS_SCOPE *scope)
{
    return scope->Kind == RTM_SETTINGS_INTERFACE ? SCOPE_INTERFACE : SCOPE_PROTOCOL;
}

static int32_t report(Fault fault, uint32_t line, RTM_SETTINGS_FAULT *result)
{
    if (!fault)
        return 1;
    result->Line = line;
    snprintf(result->Message, sizeof result->Message, "%s", fault);
    return 0;
}

static int32_t RTM_SETTINGS_CALL parse(const RTM_SETTINGS_SCOPE *scope,
                                       const RTM_SETTINGS_LINE *lines, uint32_t count,
                                       uint8_t *block, uint32_t *size, RTM_SETTINGS_FAULT *result)
{
    Settings settings;
    uint32_t line;

    const Fault fault = words_read(scope_of(scope), lines, count, &settings, &line);
    if (!fault)
        *size = (uint32_t)block_write(scope_of(scope), &settings, block);
    return report(fault, line, result);
}

static int32_t RTM_SETTINGS_CALL check(const RTM_SETTINGS_SCOPE *scope, const uint8_t *block,
                                       uint32_t size, RTM_SETTINGS_FAULT *result)
{
    Settings settings;

    return report(block_read(scope_of(scope), block, size, &settings), 0, result);
}

static void RTM_SETTINGS_CALL describe(const RTM_SETTINGS_SCOPE *scope, const uint8_t *block,
                                       uint32_t size, RTM_SETTINGS_WRITER write, void *context)
{
    Settings settings;

    if (!block_read(scope_of(scope), block, size, &settings))
        describe_settings(&settings, &(Writer){write, context});
}

#ifdef _WIN32
__declspec(dllexport)
#endif
    const RTM_PROTOCOL_SETTINGS *RTM_SETTINGS_CALL RtmGetProtocolSettings(uint32_t protocol_id);

const RTM_PROTOCOL_SETTINGS *RTM_SETTINGS_CALL RtmGetProtocolSettings(uint32_t protocol_id)
{
    static const RTM_PROTOCOL_SETTINGS functions = {
        .Version = RTM_SETTINGS_VERSION,
        .Families = RTM_SETTINGS_IPV4,
        .Parse = parse,
        .Check = check,
        .Describe = describe,
    };

    return protocol_id == PROTOCOL_ID ? &functions : NULL;
}
