/* Checks settings, fills in their defaults, and lets an interface inherit. */
#include "settings.h"

#include "log.h"

#include <string.h>

enum {
    DEFAULT_TIMEOUT_MS = 180 * 1000
};

static uint32_t value_or(uint32_t value, uint32_t fallback)
{
    return value ? value : fallback;
}

Fault settings_add_key(InterfaceSettings *settings, const GivenKey *given)
{
    Authentication *authentication = &settings->authentication;
    Key key = {(uint8_t)given->id, (uint8_t)given->algorithm, (uint8_t)given->size, {0}};

    if (given->id > UINT8_MAX)
        return "a key's id must be from 0 to 255";
    if (given->algorithm != KEYED_MD5 && given->algorithm != HMAC_SHA_256)
        return "a key's algorithm must be 1 (md5) or 2 (hmac-sha-256)";
    if (given->size == 0 || given->size > digest_size(&key))
        return "a key must have 1 to 16 bytes for md5, or 1 to 32 for hmac-sha-256";
    if (authentication_key(authentication, key.id))
        return "two keys have the same id";
    if (authentication->key_count == MAX_KEYS)
        return "there may be at most 4 keys";
    memcpy(key.secret, given->secret, key.size);
    authentication->keys[authentication->key_count++] = key;
    return NULL;
}

Fault settings_add_rule(InterfaceSettings *settings, const GivenRule *given)
{
    if (given->direction >= DIRECTION_COUNT || given->permit > 1)
        return "a filter's direction must be 0 (in) or 1 (out), and its action 0 (deny) or 1 "
               "(permit)";
    if (given->length > given->shortest || given->shortest > given->longest || given->longest > 32)
        return "a filter's lengths must be in order: the prefix's, ge, le, 32";
    if (given->address & ~mask_of_length((uint8_t)given->length))
        return "a filter's prefix has bits set beyond its length";

    Filter *filter = &settings->filters[given->direction];
    if (filter->count == MAX_RULES)
        return "a filter may have at most 256 rules";
    filter->rules[filter->count++] =
        (Rule){given->address, (uint8_t)given->length, (uint8_t)given->shortest,
               (uint8_t)given->longest, given->permit == 1};
    return NULL;
}

static Fault check_interface(const InterfaceSettings *settings)
{
    const Authentication *authentication = &settings->authentication;

    if (settings->mode > MODE_OFF)
        return "the mode must be 1 (active), 2 (listen) or 3 (off)";
    if (settings->cost >= RIP_INFINITY)
        return "the cost must be from 1 to 15";
    if (authentication->key_count > 0 && password_is_set(&authentication->password))
        return "there may be a password or keys, but not both";
    if (settings->unauthenticated && authentication_is_set(authentication))
        return "'authentication none' cannot go with a password or a key";
    return NULL;
}

Fault settings_check_values(const Settings *settings)
{
    const uint32_t timers[] = {settings->update_ms, settings->timeout_ms, settings->garbage_ms,
                               settings->trigger_ms, settings->restart_ms};

    for (size_t i = 0; i < sizeof timers / sizeof *timers; i++) {
        if (timers[i] != 0 && (timers[i] < SHORTEST_TIMER_MS || timers[i] > LONGEST_TIMER_MS))
            return "timers are in milliseconds, from 50 to a day";
    }
    if (settings->sources >
        (SOURCE_RIP | SOURCE_CONNECTED | SOURCE_STATIC | SOURCE_OTHER | SOURCE_IMPORTED))
        return "the sources must be a sum of 1 (RIP), 2 (connected), 4 (static), 8 (other) "
               "and 16 (imported)";
    if (settings->log_level > LOG_ROUTES)
        return "the log level must be 1 (errors), 2 (links and bad packets) or 3 (routes)";
    if (settings->paths > MAX_PATHS)
        return "multipath takes from 1 to 8 paths";
    return check_interface(&settings->interfaces);
}

Fault settings_check(const Settings *settings)
{
    const Fault fault = settings_check_values(settings);

    /* What was heard at its start would be too old to use by its end. */
    if (!fault && settings->restart_ms >= value_or(settings->timeout_ms, DEFAULT_TIMEOUT_MS) / 2)
        return "a graceful restart must take less than half the timeout";
    return fault;
}

void settings_fill_defaults(Settings *settings)
{
    settings->update_ms = value_or(settings->update_ms, 30 * 1000);
    settings->timeout_ms = value_or(settings->timeout_ms, DEFAULT_TIMEOUT_MS);
    settings->garbage_ms = value_or(settings->garbage_ms, 120 * 1000);
    settings->trigger_ms = value_or(settings->trigger_ms, 5 * 1000);
    settings->sources = value_or(settings->sources, SOURCE_RIP | SOURCE_CONNECTED | SOURCE_STATIC);
    settings->log_level = value_or(settings->log_level, LOG_EVENTS);
    settings->interfaces.mode = value_or(settings->interfaces.mode, MODE_ACTIVE);
    settings->interfaces.cost = value_or(settings->interfaces.cost, 1);
}

uint32_t settings_cost(const InterfaceSettings *own, const InterfaceSettings *defaults)
{
    return value_or(own->cost, defaults->cost);
}

void settings_inherit(const InterfaceSettings *own, const InterfaceSettings *defaults,
                      LinkSettings *link)
{
    const bool has_its_own = own->unauthenticated || authentication_is_set(&own->authentication);

    link->mode = (Mode)value_or(own->mode, defaults->mode);
    link->cost = settings_cost(own, defaults);
    link->authentication = has_its_own ? own->authentication : defaults->authentication;
    memcpy(link->own_filters, own->filters, sizeof link->own_filters);
    memcpy(link->common_filters, defaults->filters, sizeof link->common_filters);
}

bool settings_permit(const LinkSettings *link, Direction direction, Prefix prefix)
{
    return filter_permits(&link->own_filters[direction], prefix) &&
           filter_permits(&link->common_filters[direction], prefix);
}

/* Each step of changing a key keeps the one that was being sent with. */
static bool authentication_can_follow(const Authentication *before, const Authentication *after)
{
    if (before->key_count == 0)
        return memcmp(before, after, sizeof *before) == 0;

    const Key *kept = authentication_key(after, before->keys[0].id);
    return kept && memcmp(kept, &before->keys[0], sizeof *kept) == 0;
}

bool settings_can_follow(const LinkSettings *before, const LinkSettings *after)
{
    return before->mode == after->mode && before->cost == after->cost &&
           authentication_can_follow(&before->authentication, &after->authentication) &&
           filters_equal(before->own_filters, after->own_filters) &&
           filters_equal(before->common_filters, after->common_filters);
}
