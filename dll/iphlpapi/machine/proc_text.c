#include "proc_text.h"

#include <stdlib.h>
#include <string.h>

#include "lib/wire/table.h"

#define BLANKS " \t"
#define HEX_DIGITS "0123456789abcdefABCDEF"

/* As in Linux's route.h, ipv6_route.h and if_addr.h. */
#define ROUTE_REJECT 0x00000200U
#define ROUTE_ANYCAST 0x00100000U
#define ROUTE_CACHE 0x01000000U
#define ROUTE_LOCAL 0x80000000U
#define ADDRESS_TENTATIVE 0x40U

/* After a bad field, the others give zeros. */
struct fields {
    const char *at;
    bool failed;
};

/* Gives the next field's start, and its length, which must not be 0. */
static const char *next_field(struct fields *fields, size_t *length)
{
    const char *field = fields->at + strspn(fields->at, BLANKS);

    *length = strcspn(field, BLANKS);
    fields->at = field + *length;
    fields->failed |= *length == 0;
    return field;
}

/* Older kernels print a high metric as a negative number. */
static uint32_t next_number(struct fields *fields, int base)
{
    size_t length;
    char *end;
    const long long number = strtoll(next_field(fields, &length), &end, base);

    fields->failed |= end != fields->at || number < INT32_MIN || number > UINT32_MAX;
    return fields->failed ? 0 : (uint32_t)number;
}

static uint8_t next_ipv6_length(struct fields *fields)
{
    const uint32_t length = next_number(fields, 16);

    fields->failed |= length > IPV6_BYTES * 8;
    return fields->failed ? 0 : (uint8_t)length;
}

/* An IPv4 address is printed as a number of the machine's byte order. */
static struct prefix next_ipv4(struct fields *fields)
{
    const uint32_t address = next_number(fields, 16);

    return address_from_bytes(FAMILY_IPV4, &address);
}

static struct prefix next_ipv6(struct fields *fields)
{
    uint8_t address[IPV6_BYTES] = {0};
    size_t length;
    const char *field = next_field(fields, &length);

    fields->failed |= length != 2 * IPV6_BYTES || strspn(field, HEX_DIGITS) != length;
    for (size_t i = 0; i < IPV6_BYTES && !fields->failed; i++)
        address[i] = (uint8_t)strtoul((const char[]){field[2 * i], field[2 * i + 1], 0}, NULL, 16);
    return address_from_bytes(FAMILY_IPV6, address);
}

static void next_name(struct fields *fields, char name[LINK_NAME_BYTES])
{
    size_t length;
    const char *field = next_field(fields, &length);

    fields->failed |= length >= LINK_NAME_BYTES;
    memset(name, 0, LINK_NAME_BYTES);
    if (!fields->failed)
        memcpy(name, field, length);
}

static void skip(struct fields *fields, uint32_t count)
{
    for (size_t length; count > 0; count--)
        next_field(fields, &length);
}

/* The files do not say who made a route, so one without a gateway counts as the kernel's. */
static struct helper_route kernel_route(const struct prefix *prefix, const struct prefix *gateway,
                                        uint32_t metric)
{
    const struct nexthop nexthop = nexthop_via(gateway, 0);

    return machine_row(prefix, &nexthop, metric, !nexthop_has_gateway(&nexthop));
}

bool proc_parse_ipv4_route(const char *line, struct proc_route *parsed)
{
    struct fields fields = {line, false};

    next_name(&fields, parsed->link);

    struct prefix prefix = next_ipv4(&fields);
    const struct prefix gateway = next_ipv4(&fields);
    const uint32_t flags = next_number(&fields, 16);

    skip(&fields, 2);

    const uint32_t metric = next_number(&fields, 10);

    prefix.length = (uint8_t)__builtin_popcount(next_number(&fields, 16));
    parsed->route = kernel_route(&prefix, &gateway, metric);
    parsed->place = PROC_WITHIN_TABLE;
    return !fields.failed && !(flags & ROUTE_REJECT) && prefix_is_valid(&prefix);
}

/* A kernel without policy routing has its local routes in the main table. They are left out. */
bool proc_parse_ipv6_route(const char *line, struct proc_route *parsed)
{
    static const struct prefix multicast = {FAMILY_IPV6, 8, {0xFF}};
    struct fields fields = {line, false};
    struct prefix prefix = next_ipv6(&fields);

    prefix.length = next_ipv6_length(&fields);
    skip(&fields, 1);

    const uint8_t source_length = next_ipv6_length(&fields);
    const struct prefix gateway = next_ipv6(&fields);
    const uint32_t metric = next_number(&fields, 16);

    skip(&fields, 2);

    const uint32_t flags = next_number(&fields, 16);

    next_name(&fields, parsed->link);
    parsed->route = kernel_route(&prefix, &gateway, metric);
    if (fields.failed || prefix.length > 0 || source_length > 0)
        parsed->place = PROC_WITHIN_TABLE;
    else if ((flags & ROUTE_REJECT) && metric == UINT32_MAX)
        parsed->place = PROC_NO_DEFAULT_ROUTE;
    else
        parsed->place = PROC_DEFAULT_ROUTE;
    return !fields.failed && source_length == 0 && prefix_is_valid(&prefix) &&
           !(flags & (ROUTE_REJECT | ROUTE_ANYCAST | ROUTE_CACHE | ROUTE_LOCAL)) &&
           !prefix_equal(&prefix, &multicast);
}

bool proc_parse_ipv6_address(const char *line, struct helper_address *address)
{
    struct fields fields = {line, false};

    address->address = next_ipv6(&fields);
    address->interface_index = next_number(&fields, 16);
    address->subnet_length = next_ipv6_length(&fields);
    skip(&fields, 1);
    address->tentative = (next_number(&fields, 16) & ADDRESS_TENTATIVE) != 0;
    return !fields.failed;
}
