/* Checks, stores and applies settings. Blocks are little-endian, like every machine with Windows.
 */
#include "settings.h"

#include <string.h>

enum {
    DEFAULT_TIMEOUT_MS = 180 * 1000,
    FIXED_PART_END = offsetof(struct settings, iface.auth.password) + PASSWORD_SIZE,
};

/* A record is its kind, and then as much of a union record as that kind uses. */
enum record_kind {
    RECORD_KEY = 1,
    RECORD_NO_AUTH = 2,
    RECORD_RULE = 3,
    RECORD_MULTIPATH = 4,
    RECORD_RESTART = 5,
    RECORD_MAX_ROUTES = 6,
    RECORD_KINDS,
};

union record {
    struct key key;
    struct rule rule;
    uint32_t number;
};

static const size_t record_sizes[RECORD_KINDS] = {
    [RECORD_KEY] = sizeof(struct key),      [RECORD_RULE] = sizeof(struct rule),
    [RECORD_MULTIPATH] = sizeof(uint32_t),  [RECORD_RESTART] = sizeof(uint32_t),
    [RECORD_MAX_ROUTES] = sizeof(uint32_t),
};

_Static_assert(offsetof(struct settings, iface) == 24 && FIXED_PART_END == 24 + IFACE_FIXED_SIZE &&
                   sizeof(struct key) == 44 && sizeof(struct rule) == 24,
               "the stored layout");
_Static_assert(FIXED_PART_END + (MAX_KEYS + 4) * (4 + sizeof(union record)) +
                       DIRECTION_COUNT * MAX_RULES * (4 + sizeof(struct rule)) <=
                   MAX_BLOCK_SIZE,
               "the largest block fits");

static uint32_t value_or(uint32_t value, uint32_t fallback)
{
    return value ? value : fallback;
}

bool settings_add_key(struct settings *settings, const struct key *key, struct problem *problem)
{
    struct auth *auth = &settings->iface.auth;

    if (key->id > UINT8_MAX)
        return fail(problem, "a key's id must be from 0 to 255");
    if (key->algorithm < KEYED_MD5 || key->algorithm > LAST_ALGORITHM)
        return fail(problem,
                    "a key's algorithm must be 1 (md5), 2 (hmac-sha-256) or 3 (hmac-sha-1)");
    if (key->size == 0 || key->size > digest_size(key))
        return fail(problem, "a key must have 1 to 16 bytes for md5, 1 to 20 for hmac-sha-1, or 1 "
                             "to 32 for hmac-sha-256");
    if (auth_find_key(auth, key->id))
        return fail(problem, "two keys have the same id");
    if (auth->key_count == MAX_KEYS)
        return fail(problem, "there may be at most 4 keys");

    struct key *added = &auth->keys[auth->key_count++];
    *added = (struct key){key->id, key->algorithm, key->size, {0}};
    memcpy(added->secret, key->secret, key->size);
    return true;
}

bool settings_add_rule(struct settings *settings, const struct rule *rule, struct problem *problem)
{
    if (rule->direction >= DIRECTION_COUNT || rule->permit > 1)
        return fail(problem, "a filter's direction must be 0 (in) or 1 (out), and its action 0 "
                             "(deny) or 1 (permit)");
    if (rule->length > rule->shortest || rule->shortest > rule->longest || rule->longest > 32)
        return fail(problem, "a filter's lengths must be in order: the prefix's, ge, le, 32");
    if (rule->address & ~mask_of_length((uint8_t)rule->length))
        return fail(problem, "a filter's prefix has bits set beyond its length");

    struct filter *filter = &settings->iface.filters[rule->direction];
    if (filter->count == MAX_RULES)
        return fail(problem, "a filter may have at most 256 rules");
    filter->rules[filter->count++] = *rule;
    return true;
}

bool settings_check_values(const struct settings *settings, struct problem *problem)
{
    const struct iface_settings *iface = &settings->iface;
    const uint32_t timers[] = {settings->update_ms, settings->timeout_ms, settings->garbage_ms,
                               settings->trigger_ms, settings->restart_ms};

    for (size_t i = 0; i < COUNT_OF(timers); i++) {
        if (timers[i] != 0 && (timers[i] < SHORTEST_TIMER_MS || timers[i] > LONGEST_TIMER_MS))
            return fail(problem, "timers are in milliseconds, from 50 to a day");
    }
    if (settings->sources > ALL_SOURCES)
        return fail(problem, "the sources must be a sum of 1 (RIP), 2 (connected), 4 (static), 8 "
                             "(other) and 16 (imported)");
    if (settings->log_level > LOG_ROUTES)
        return fail(problem,
                    "the log level must be 1 (errors), 2 (links and bad packets) or 3 (routes)");
    if (settings->paths > MAX_PATHS)
        return fail(problem, "multipath takes from 1 to 8 paths");
    if (iface->mode > MODE_OFF)
        return fail(problem, "the mode must be 1 (active), 2 (listen) or 3 (off)");
    if (iface->cost >= RIP_INFINITY)
        return fail(problem, "the cost must be from 1 to 15");
    if (iface->max_routes > HIGHEST_MAX_ROUTES)
        return fail(problem, "max-routes must be from 1 to 100000000");
    if (iface->auth.key_count > 0 && auth_has_password(&iface->auth))
        return fail(problem, "there may be a password or keys, but not both");
    if (iface->no_auth && auth_is_set(&iface->auth))
        return fail(problem, "'authentication none' cannot go with a password or a key");
    return true;
}

bool settings_check(const struct settings *settings, struct problem *problem)
{
    if (!settings_check_values(settings, problem))
        return false;
    /* An offer that was heard as a longer restart began would be stale by its end. */
    if (settings->restart_ms >= value_or(settings->timeout_ms, DEFAULT_TIMEOUT_MS) / 2)
        return fail(problem, "a graceful restart must take less than half the timeout");
    return true;
}

static size_t fixed_part_start(enum scope scope)
{
    return scope == SCOPE_PROTOCOL ? 0 : offsetof(struct settings, iface);
}

static bool take_record(enum scope scope, enum record_kind kind, union record *record,
                        struct settings *settings, struct problem *problem)
{
    if (kind == RECORD_KEY)
        return settings_add_key(settings, &record->key, problem);
    if (kind == RECORD_RULE) {
        record->rule.address = ntohl(record->rule.address);
        return settings_add_rule(settings, &record->rule, problem);
    }
    if (kind == RECORD_NO_AUTH) {
        if (settings->iface.no_auth)
            return fail(problem, "the block has a record that is given twice");
        settings->iface.no_auth = 1;
        return true;
    }
    uint32_t *setting = kind == RECORD_MULTIPATH ? &settings->paths : &settings->restart_ms;
    if (kind == RECORD_MAX_ROUTES)
        setting = &settings->iface.max_routes;
    else if (scope != SCOPE_PROTOCOL)
        return fail(problem, "the block has a record that is only for the protocol");
    if (record->number == 0 || *setting != 0)
        return fail(problem, "the block has a record that is 0, or is given twice");
    *setting = record->number;
    return true;
}

bool block_read(enum scope scope, const uint8_t *block, size_t size, struct settings *settings,
                struct problem *problem)
{
    const size_t fixed = FIXED_PART_END - fixed_part_start(scope);

    if (!block && size > 0)
        return fail(problem, "the block has a size but no bytes");
    /* The fixed part is numbers and then a password, which alone may be cut short. */
    if (size < fixed - PASSWORD_SIZE && size % sizeof(uint32_t) != 0)
        return fail(problem, "the block ends inside a 32-bit field");
    memset(settings, 0, sizeof *settings);
    if (size > 0)
        memcpy((uint8_t *)settings + fixed_part_start(scope), block, size < fixed ? size : fixed);

    for (size_t at = fixed; at < size;) {
        uint32_t kind = 0;
        union record record;

        memcpy(&kind, block + at, size - at < sizeof kind ? size - at : sizeof kind);
        /* To skip a record of an unknown kind could leave out a key or a filter. */
        if (kind == 0 || kind >= RECORD_KINDS)
            return fail(problem, "the block is too long, or has a record of an unknown kind");
        if (size - at < sizeof kind + record_sizes[kind])
            return fail(problem, "the block ends inside a record");
        memcpy(&record, block + at + sizeof kind, record_sizes[kind]);
        if (!take_record(scope, (enum record_kind)kind, &record, settings, problem))
            return false;
        at += sizeof kind + record_sizes[kind];
    }
    return settings_check(settings, problem);
}

static uint8_t *write_record(uint8_t *end, uint32_t kind, const void *record)
{
    memcpy(end, &kind, sizeof kind);
    memcpy(end + sizeof kind, record, record_sizes[kind]);
    return end + sizeof kind + record_sizes[kind];
}

size_t block_write(enum scope scope, const struct settings *settings, uint8_t block[MAX_BLOCK_SIZE])
{
    const struct iface_settings *iface = &settings->iface;
    const size_t fixed = FIXED_PART_END - fixed_part_start(scope);
    uint8_t *end = block + fixed;

    memcpy(block, (const uint8_t *)settings + fixed_part_start(scope), fixed);
    for (size_t i = 0; i < iface->auth.key_count; i++)
        end = write_record(end, RECORD_KEY, &iface->auth.keys[i]);
    if (iface->no_auth)
        end = write_record(end, RECORD_NO_AUTH, &iface->no_auth);
    for (size_t direction = 0; direction < DIRECTION_COUNT; direction++) {
        for (size_t i = 0; i < iface->filters[direction].count; i++) {
            struct rule rule = iface->filters[direction].rules[i];

            rule.address = htonl(rule.address);
            end = write_record(end, RECORD_RULE, &rule);
        }
    }
    if (settings->paths)
        end = write_record(end, RECORD_MULTIPATH, &settings->paths);
    if (settings->restart_ms)
        end = write_record(end, RECORD_RESTART, &settings->restart_ms);
    if (iface->max_routes)
        end = write_record(end, RECORD_MAX_ROUTES, &iface->max_routes);
    return (size_t)(end - block);
}

void settings_fill_defaults(struct settings *settings)
{
    settings->update_ms = value_or(settings->update_ms, 30 * 1000);
    settings->timeout_ms = value_or(settings->timeout_ms, DEFAULT_TIMEOUT_MS);
    settings->garbage_ms = value_or(settings->garbage_ms, 120 * 1000);
    settings->trigger_ms = value_or(settings->trigger_ms, 5 * 1000);
    settings->sources = value_or(settings->sources, SOURCE_RIP | SOURCE_CONNECTED | SOURCE_STATIC);
    settings->log_level = value_or(settings->log_level, LOG_EVENTS);
    settings->iface.cost = value_or(settings->iface.cost, 1);
}

void settings_inherit(const struct iface_settings *own, bool named,
                      const struct iface_settings *defaults, struct network_settings *network)
{
    network->mode =
        (enum mode)value_or(own->mode, value_or(defaults->mode, named ? MODE_ACTIVE : MODE_OFF));
    network->max_routes =
        value_or(own->max_routes, value_or(defaults->max_routes, DEFAULT_MAX_ROUTES));
    network->cost = value_or(own->cost, defaults->cost);
    network->auth = own->no_auth || auth_is_set(&own->auth) ? own->auth : defaults->auth;
    memcpy(network->filters[0], own->filters, sizeof own->filters);
    memcpy(network->filters[1], defaults->filters, sizeof defaults->filters);
}

/* The first rule that matches decides. If none does, only an empty filter permits. */
static bool filter_permits(const struct filter *filter, struct prefix prefix)
{
    for (size_t i = 0; i < filter->count; i++) {
        const struct rule *rule = &filter->rules[i];

        if (prefix.length >= rule->shortest && prefix.length <= rule->longest &&
            prefix_contains((struct prefix){rule->address, (uint8_t)rule->length}, prefix.address))
            return rule->permit;
    }
    return filter->count == 0;
}

bool settings_permit(const struct network_settings *network, enum direction direction,
                     struct prefix prefix)
{
    return filter_permits(&network->filters[0][direction], prefix) &&
           filter_permits(&network->filters[1][direction], prefix);
}

/* Each step of changing a key keeps the key that packets were being signed with. */
static bool auth_can_follow(const struct auth *before, const struct auth *after)
{
    if (before->key_count == 0)
        return memcmp(before, after, sizeof *before) == 0;

    const struct key *kept = auth_find_key(after, before->keys[0].id);
    return kept && memcmp(kept, &before->keys[0], sizeof *kept) == 0;
}

/* A filter's unused rules are zero, so filters can be compared whole. */
bool settings_can_follow(const struct network_settings *before,
                         const struct network_settings *after)
{
    return before->mode == after->mode && before->cost == after->cost &&
           before->max_routes <= after->max_routes &&
           auth_can_follow(&before->auth, &after->auth) &&
           memcmp(before->filters, after->filters, sizeof before->filters) == 0;
}
