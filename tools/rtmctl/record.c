/* The rest of rtmctl relies on these checks: it indexes tables by the enums, and prints the texts.
 */
#include "record.h"

#include <string.h>

/* The start of the year 10000, which a date has no room for. */
static const uint64_t END_OF_TIME_US = UINT64_C(253402300800000000);

#define IS_ENDED(text) (memchr(text, '\0', sizeof(text)) != NULL)

struct prefix prefix_from_wire(const struct control_prefix *prefix)
{
    struct prefix result = {
        .family = prefix->address_size == IPV4_BYTES ? FAMILY_IPV4 : FAMILY_IPV6,
        .length = prefix->length,
    };

    memcpy(result.bytes, prefix->address, address_size(result.family));
    return result;
}

struct control_prefix prefix_to_wire(const struct prefix *prefix)
{
    struct control_prefix result = {.address_size = address_size(prefix->family),
                                    .length = prefix->length};

    memcpy(result.address, prefix->bytes, sizeof result.address);
    return result;
}

static bool is_within(uint32_t value, uint32_t first, uint32_t last)
{
    return value >= first && value <= last;
}

static bool is_prefix(const struct control_prefix *prefix)
{
    if (!is_address_size(prefix->address_size) || prefix->length > prefix->address_size * 8)
        return false;

    const struct prefix network = without_host_bits(prefix_from_wire(prefix));

    return memcmp(network.bytes, prefix->address, sizeof network.bytes) == 0;
}

static bool is_source(const struct control_source *source)
{
    return is_within(source->origin, CONTROL_FROM_PROCESS, CONTROL_FROM_IP_HELPER) &&
           IS_ENDED(source->name);
}

static bool is_path(const struct control_path *path)
{
    return (path->path.gateway_size == 0 || is_address_size(path->path.gateway_size)) &&
           IS_ENDED(path->link);
}

static bool is_route(const struct control_route *route)
{
    if (!is_prefix(&route->prefix) || !is_source(&route->source) || !IS_ENDED(route->reason) ||
        !is_within(route->verb, MIRROR_FORWARD, MIRROR_UNREACHABLE) ||
        route->state > CONTROL_FOREIGN ||
        (route->state == CONTROL_BEATEN && !is_source(&route->winner)))
        return false;
    for (uint32_t i = 0; i < route->path_count; i++) {
        if (!is_path(&route->paths[i]))
            return false;
    }
    return true;
}

static bool is_change(const struct control_change *change)
{
    if (change->utc_us >= END_OF_TIME_US)
        return false;
    switch (change->event) {
    case CONTROL_OFFERED:
    case CONTROL_WITHDRAWN:
        return is_route(&change->route);
    case CONTROL_SETTLED:
        return is_route(&change->route) && change->route.state != 0;
    case CONTROL_REMOVED:
        return is_prefix(&change->route.prefix);
    default:
        return false;
    }
}

/* `offset` is where the route begins in its record. */
static bool has_its_paths(const struct control_route *route, size_t offset, size_t size)
{
    return route->path_count <= MIRROR_MAX_PATHS && size == offset + route_size(route);
}

static bool is_sound(const struct record *record, size_t size)
{
    switch (record->kind) {
    case CONTROL_END:
        return size == 0;
    case CONTROL_RUN:
        return size == sizeof record->run && IS_ENDED(record->run.version);
    case CONTROL_TABLE:
        return size == sizeof record->table && is_source(&record->table.source) &&
               (record->table.address_size == 0 || is_address_size(record->table.address_size));
    case CONTROL_ROUTE:
        return has_its_paths(&record->route, 0, size) && is_route(&record->route) &&
               record->route.state != 0;
    case CONTROL_VERDICT:
        return size == sizeof record->verdict &&
               is_within(record->verdict.fate, CONTROL_FORWARDED, CONTROL_NO_ROUTE);
    case CONTROL_CHANGE:
        return has_its_paths(&record->change.route, offsetof(struct control_change, route), size) &&
               is_change(&record->change);
    case CONTROL_LOST:
        return size == sizeof record->lost;
    }
    return false;
}

static bool is_expected(const struct record_reader *reader, uint32_t kind)
{
    if (!reader->has_begun && reader->command != CONTROL_SHOW)
        return kind == (reader->command == CONTROL_WHY ? CONTROL_VERDICT : CONTROL_RUN);
    if (kind == CONTROL_END)
        return true;
    if (reader->command == CONTROL_MONITOR)
        return kind == CONTROL_CHANGE || kind == CONTROL_LOST;
    return kind == (reader->command == CONTROL_STATUS ? CONTROL_TABLE : CONTROL_ROUTE);
}

size_t record_read(struct record_reader *reader, const uint8_t *bytes, size_t size,
                   struct record *record)
{
    struct control_header header;

    if (reader->fault || size < sizeof header)
        return 0;
    memcpy(&header, bytes, sizeof header);
    if (!is_expected(reader, header.kind))
        reader->fault = "a record that does not belong there";
    else if (header.size > sizeof record->change)
        reader->fault = "a record that is too long";
    if (reader->fault || size - sizeof header < header.size)
        return 0;

    memset(record, 0, sizeof *record);
    record->kind = (enum control_kind)header.kind;
    memcpy(&record->change, bytes + sizeof header, header.size); /* the largest of the union */
    if (!is_sound(record, header.size)) {
        reader->fault = "a malformed record";
        return 0;
    }
    reader->has_begun = true;
    return sizeof header + header.size;
}
