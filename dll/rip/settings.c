/* Checks the info blocks, and fills in the defaults. */
#include "settings.h"

#include "log.h"

#include <string.h>

_Static_assert(sizeof(InterfaceSettings) == 24 && sizeof(Settings) == 48, "the stored layout");

enum {
    SHORTEST_TIMER_MS = 50, /* anything less was meant as seconds */
    LONGEST_TIMER_MS = 24 * 60 * 60 * 1000,
};

static uint32_t value_or(uint32_t value, uint32_t fallback)
{
    return value ? value : fallback;
}

/* Both blocks are numbers and then a password, which alone may be cut short. */
static Fault check_size(size_t size, size_t whole)
{
    if (size > whole)
        return "the block is too long";
    if (size < whole - sizeof(Password) && size % sizeof(uint32_t) != 0)
        return "the block ends inside a 32-bit field";
    return NULL;
}

static Fault check_interface(const InterfaceSettings *settings)
{
    if (settings->mode > MODE_OFF)
        return "the mode must be 1 (active), 2 (listen) or 3 (off)";
    if (settings->cost >= RIP_INFINITY)
        return "the cost must be from 1 to 15";
    return NULL;
}

static Fault check_protocol(const Settings *settings)
{
    const uint32_t timers[] = {settings->update_ms, settings->timeout_ms, settings->garbage_ms,
                               settings->trigger_ms};

    for (size_t i = 0; i < sizeof timers / sizeof *timers; i++) {
        if (timers[i] < SHORTEST_TIMER_MS || timers[i] > LONGEST_TIMER_MS)
            return "timers are in milliseconds, from 50 to a day";
    }
    if (settings->sources >
        (SOURCE_RIP | SOURCE_CONNECTED | SOURCE_STATIC | SOURCE_OTHER | SOURCE_IMPORTED))
        return "the sources must be a sum of 1 (RIP), 2 (connected), 4 (static), 8 (other) "
               "and 16 (imported)";
    if (settings->log_level > LOG_ROUTES)
        return "the log level must be 1 (errors), 2 (links and bad packets) or 3 (routes)";
    return check_interface(&settings->interface_defaults);
}

Fault settings_parse(const uint8_t *block, size_t size, Settings *settings)
{
    static const InterfaceSettings interface_defaults = {.mode = MODE_ACTIVE, .cost = 1};
    Settings given = {0};

    Fault fault = check_size(size, sizeof given);
    if (fault)
        return fault;
    if (block)
        memcpy(&given, block, size);

    given.update_ms = value_or(given.update_ms, 30 * 1000);
    given.timeout_ms = value_or(given.timeout_ms, 180 * 1000);
    given.garbage_ms = value_or(given.garbage_ms, 120 * 1000);
    given.trigger_ms = value_or(given.trigger_ms, 5 * 1000);
    given.sources = value_or(given.sources, SOURCE_RIP | SOURCE_CONNECTED | SOURCE_STATIC);
    given.log_level = value_or(given.log_level, LOG_EVENTS);
    given.interface_defaults = interface_settings_or(given.interface_defaults, &interface_defaults);

    fault = check_protocol(&given);
    if (!fault)
        *settings = given;
    return fault;
}

Fault interface_settings_parse(const uint8_t *block, size_t size, InterfaceSettings *settings)
{
    InterfaceSettings given = {0};

    Fault fault = check_size(size, sizeof given);
    if (fault)
        return fault;
    if (block)
        memcpy(&given, block, size);

    fault = check_interface(&given);
    if (!fault)
        *settings = given;
    return fault;
}

InterfaceSettings interface_settings_or(InterfaceSettings own, const InterfaceSettings *defaults)
{
    own.mode = value_or(own.mode, defaults->mode);
    own.cost = value_or(own.cost, defaults->cost);
    if (!password_is_set(&own.password))
        own.password = defaults->password;
    return own;
}
