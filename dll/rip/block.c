/* Reads and writes blocks. Their numbers are little-endian, as every machine that runs this is. */
#include "block.h"

#include "bytes.h"

#include <string.h>

/* The protocol's fixed part. An interface's is the same from the mode on. */
typedef struct {
    uint32_t update_ms;
    uint32_t timeout_ms;
    uint32_t garbage_ms;
    uint32_t trigger_ms;
    uint32_t sources;
    uint32_t log_level;
    uint32_t mode;
    uint32_t cost;
    Password password;
} FixedPart;

/* A record is its kind, and then as much of a Record as the kind uses. */
typedef enum {
    RECORD_KEY = 1,
    RECORD_UNAUTHENTICATED = 2,
    RECORD_RULE = 3,
    RECORD_MULTIPATH = 4,
    RECORD_RESTART = 5,
    RECORD_KINDS,
} RecordKind;

typedef union {
    GivenKey key;
    GivenRule rule; /* its address is in network order, as a manager stores a dotted one */
    uint32_t number;
} Record;

static const size_t record_sizes[RECORD_KINDS] = {
    [RECORD_KEY] = sizeof(GivenKey),
    [RECORD_RULE] = sizeof(GivenRule),
    [RECORD_MULTIPATH] = sizeof(uint32_t),
    [RECORD_RESTART] = sizeof(uint32_t),
};

_Static_assert(sizeof(FixedPart) == 48 && sizeof(GivenKey) == 44 && sizeof(GivenRule) == 24,
               "the stored layout");
_Static_assert(sizeof(FixedPart) + (MAX_KEYS + 3) * (4 + sizeof(Record)) +
                       DIRECTION_COUNT * MAX_RULES * (4 + sizeof(GivenRule)) <=
                   MAX_BLOCK_SIZE,
               "the largest block fits");

static size_t fixed_start(Scope scope)
{
    return scope == SCOPE_PROTOCOL ? 0 : offsetof(FixedPart, mode);
}

static Fault take_number(Scope scope, uint32_t number, uint32_t *setting)
{
    if (scope != SCOPE_PROTOCOL)
        return "the block has a record that is only for the protocol";
    if (number == 0 || *setting != 0)
        return "the block has a record that is 0, or is given twice";
    *setting = number;
    return NULL;
}

static Fault take_record(Scope scope, RecordKind kind, Record *record, Settings *settings)
{
    switch (kind) {
    case RECORD_KEY:
        return settings_add_key(&settings->interfaces, &record->key);
    case RECORD_RULE:
        record->rule.address = read32((const uint8_t *)&record->rule.address);
        return settings_add_rule(&settings->interfaces, &record->rule);
    case RECORD_MULTIPATH:
        return take_number(scope, record->number, &settings->paths);
    case RECORD_RESTART:
        return take_number(scope, record->number, &settings->restart_ms);
    default:
        if (settings->interfaces.unauthenticated)
            return "the block has a record that is given twice";
        settings->interfaces.unauthenticated = true;
        return NULL;
    }
}

static Fault read_records(Scope scope, const uint8_t *bytes, size_t size, Settings *settings)
{
    Fault fault = NULL;

    while (size > 0 && !fault) {
        uint32_t kind = 0;
        Record record;

        memcpy(&kind, bytes, size < sizeof kind ? size : sizeof kind);
        if (kind == 0 || kind >= RECORD_KINDS)
            return "the block is too long, or has a record of an unknown kind";
        const size_t whole = sizeof kind + record_sizes[kind];
        if (size < whole)
            return "the block ends inside a record";

        memcpy(&record, bytes + sizeof kind, record_sizes[kind]);
        fault = take_record(scope, (RecordKind)kind, &record, settings);
        bytes += whole;
        size -= whole;
    }
    return fault;
}

Fault block_read(Scope scope, const uint8_t *block, size_t size, Settings *settings)
{
    const size_t whole = sizeof(FixedPart) - fixed_start(scope);
    FixedPart fixed = {0};

    if (!block && size > 0)
        return "the block has a size but no bytes";
    /* The fixed part is numbers and then a password, which alone may be cut short. */
    if (size < whole - sizeof(Password) && size % sizeof(uint32_t) != 0)
        return "the block ends inside a 32-bit field";
    if (size > 0)
        memcpy((uint8_t *)&fixed + fixed_start(scope), block, size < whole ? size : whole);

    *settings = (Settings){
        .update_ms = fixed.update_ms,
        .timeout_ms = fixed.timeout_ms,
        .garbage_ms = fixed.garbage_ms,
        .trigger_ms = fixed.trigger_ms,
        .sources = fixed.sources,
        .log_level = fixed.log_level,
        .interfaces = {fixed.mode, fixed.cost, .authentication.password = fixed.password},
    };
    const Fault fault =
        size > whole ? read_records(scope, block + whole, size - whole, settings) : NULL;
    return fault ? fault : settings_check(settings);
}

static uint8_t *write_record(uint8_t *end, uint32_t kind, const Record *record)
{
    memcpy(end, &kind, sizeof kind);
    memcpy(end + sizeof kind, record, record_sizes[kind]);
    return end + sizeof kind + record_sizes[kind];
}

static uint8_t *write_interface_records(uint8_t *end, const InterfaceSettings *settings)
{
    for (size_t i = 0; i < settings->authentication.key_count; i++) {
        const Key *key = &settings->authentication.keys[i];
        Record record = {.key = {key->id, key->algorithm, key->size, {0}}};

        memcpy(record.key.secret, key->secret, sizeof key->secret);
        end = write_record(end, RECORD_KEY, &record);
    }
    if (settings->unauthenticated)
        end = write_record(end, RECORD_UNAUTHENTICATED, &(Record){.number = 0});
    for (uint32_t direction = 0; direction < DIRECTION_COUNT; direction++) {
        for (size_t i = 0; i < settings->filters[direction].count; i++) {
            const Rule *rule = &settings->filters[direction].rules[i];
            Record record = {
                .rule = {direction, rule->permit, 0, rule->length, rule->shortest, rule->longest}};

            write32((uint8_t *)&record.rule.address, rule->address);
            end = write_record(end, RECORD_RULE, &record);
        }
    }
    return end;
}

size_t block_write(Scope scope, const Settings *settings, uint8_t block[MAX_BLOCK_SIZE])
{
    const FixedPart fixed = {
        .update_ms = settings->update_ms,
        .timeout_ms = settings->timeout_ms,
        .garbage_ms = settings->garbage_ms,
        .trigger_ms = settings->trigger_ms,
        .sources = settings->sources,
        .log_level = settings->log_level,
        .mode = settings->interfaces.mode,
        .cost = settings->interfaces.cost,
        .password = settings->interfaces.authentication.password,
    };
    const size_t whole = sizeof fixed - fixed_start(scope);

    memcpy(block, (const uint8_t *)&fixed + fixed_start(scope), whole);
    uint8_t *end = write_interface_records(block + whole, &settings->interfaces);
    if (settings->paths)
        end = write_record(end, RECORD_MULTIPATH, &(Record){.number = settings->paths});
    if (settings->restart_ms)
        end = write_record(end, RECORD_RESTART, &(Record){.number = settings->restart_ms});
    return (size_t)(end - block);
}
