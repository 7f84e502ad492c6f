/* rtmctl relies on these checks: it indexes tables by the enums, and prints the texts. */
#include "lib/wire/control.h"

#include <assert.h>
#include <string.h>

static_assert(sizeof(struct control_change) <= sizeof(struct control_link) &&
                  sizeof(struct control_link) <= WIRE_MAX_BODY,
              "the largest record fits");

/* The start of the year 10000, which a date has no room for. */
static const uint64_t END_OF_TIME_US = UINT64_C(253402300800000000);

const char *control_check_request(const struct frame *frame)
{
    const struct prefix *prefix = &((const struct control_request *)frame)->prefix;

    if (frame->kind != CONTROL_REQUEST || frame_bytes(frame) != sizeof(struct control_request) ||
        frame->code < CONTROL_STATUS || frame->code > CONTROL_MONITOR)
        return "an unknown kind of message";
    if (frame->code == CONTROL_WHY)
        return address_is_valid(prefix) ? NULL : "a bad address";
    return prefix->family == FAMILY_ANY || prefix_is_valid(prefix) ? NULL : "a bad prefix";
}

static bool is_within(uint32_t value, uint32_t first, uint32_t last)
{
    return value >= first && value <= last;
}

static bool is_source(const struct control_source *source)
{
    return is_within(source->origin, CONTROL_FROM_PROCESS, CONTROL_FROM_IP_HELPER) &&
           IS_ENDED(source->name);
}

static bool is_route(const struct control_route *route)
{
    if (!prefix_is_valid(&route->prefix) || !is_source(&route->source) ||
        !IS_ENDED(route->reason) || !is_within(route->type, ROUTE_UNICAST, ROUTE_UNREACHABLE) ||
        route->state > CONTROL_OVERRULED ||
        (route->state == CONTROL_BEATEN && !is_source(&route->winner)))
        return false;
    for (uint32_t i = 0; i < route->nexthop_count; i++) {
        if (!nexthop_is_valid(&route->nexthops[i].nexthop) || !IS_ENDED(route->nexthops[i].link))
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
        return prefix_is_valid(&change->route.prefix);
    default:
        return false;
    }
}

/* `offset` is where the route begins in its record. */
static bool has_its_nexthops(const struct control_route *route, size_t offset, size_t size)
{
    return route->nexthop_count <= MAX_NEXTHOPS && size == offset + control_route_size(route);
}

static bool is_sound(const struct control_record *record, size_t size)
{
    switch (record->kind) {
    case CONTROL_RUN:
        return size == sizeof record->run && IS_ENDED(record->run.version);
    case CONTROL_TABLE:
        return size == sizeof record->table && is_source(&record->table.source);
    case CONTROL_ROUTE:
        return has_its_nexthops(&record->route, 0, size) && is_route(&record->route) &&
               record->route.state != 0;
    case CONTROL_VERDICT:
        return size == sizeof record->verdict &&
               is_within(record->verdict.fate, CONTROL_FORWARDED, CONTROL_NO_ROUTE);
    case CONTROL_CHANGE:
        return has_its_nexthops(&record->change.route, offsetof(struct control_change, route),
                                size) &&
               is_change(&record->change);
    case CONTROL_LINK:
        return size == sizeof record->link && IS_ENDED(record->link.link.linux_name) &&
               IS_ENDED(record->link.link.alias) && IS_ENDED(record->link.link.description) &&
               is_source(&record->link.program);
    case CONTROL_ADDRESS:
        return size == sizeof record->address &&
               address_is_valid(&record->address.address.address) && IS_ENDED(record->address.link);
    case WIRE_LOST:
        return size == sizeof record->lost;
    default:
        return size == 0;
    }
}

static bool is_expected(const struct control_reader *reader, uint8_t kind)
{
    if (!reader->has_begun && reader->command != CONTROL_SHOW)
        return kind == (reader->command == CONTROL_WHY ? CONTROL_VERDICT : CONTROL_RUN);
    if (kind == WIRE_END)
        return true;
    if (reader->command == CONTROL_MONITOR)
        return kind == CONTROL_CHANGE || kind == WIRE_LOST;
    if (reader->command == CONTROL_STATUS)
        return kind == CONTROL_TABLE || kind == CONTROL_LINK || kind == CONTROL_ADDRESS;
    return kind == CONTROL_ROUTE;
}

const char *control_read(struct control_reader *reader, const struct frame *frame,
                         struct control_record *record)
{
    if (!is_expected(reader, frame->kind))
        return "a record that does not belong there";
    if (frame->size > sizeof record->link)
        return "a record that is too long";
    memset(record, 0, sizeof *record);
    record->kind = frame->kind;
    memcpy(&record->link, frame_body(frame), frame->size); /* the largest of the union */
    if (!is_sound(record, frame->size))
        return "a malformed record";
    reader->has_begun = true;
    return NULL;
}
