#include "proc_text.h"

#include <stdlib.h>
#include <string.h>

#include "lib/wire/table.h"

#define BLANKS " \t"
#define HEX_DIGITS "0123456789abcdefABCDEF"

/* As in Linux's route.h, ipv6_route.h, if_addr.h and if_arp.h. */
#define ROUTE_REJECT 0x00000200U
#define ROUTE_ANYCAST 0x00100000U
#define ROUTE_CACHE 0x01000000U
#define ROUTE_LOCAL 0x80000000U
#define ADDRESS_DUPLICATE 0x08U
#define ADDRESS_DEPRECATED 0x20U
#define ADDRESS_TENTATIVE 0x40U
#define ADDRESS_PERMANENT 0x80U
#define ARP_COMPLETE 0x02U
#define ARP_PERMANENT 0x04U
#define ARP_PROXY 0x08U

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

    *address = (struct helper_address){.address = next_ipv6(&fields)};
    address->interface_index = next_number(&fields, 16);
    address->subnet_length = next_ipv6_length(&fields);
    skip(&fields, 1);

    const uint32_t flags = next_number(&fields, 16);

    address->tentative = (flags & ADDRESS_TENTATIVE) != 0;
    address->flags = (uint8_t)((flags & ADDRESS_DEPRECATED ? HELPER_DEPRECATED : 0) |
                               (flags & ADDRESS_DUPLICATE ? HELPER_DUPLICATE : 0));
    /* The file says whether an address expires, which tells its origin, but not when. */
    address->valid_seconds = flags & ADDRESS_PERMANENT ? HELPER_FOREVER : 1;
    address_guess_origins(address);
    address->valid_seconds = address->preferred_seconds = HELPER_FOREVER;
    return !fields.failed;
}

uint8_t proc_parse_mac(const char *text, uint8_t *mac, uint8_t capacity)
{
    uint8_t length = 0;

    for (; length < capacity && strspn(text, HEX_DIGITS) == 2; text += 2 + (text[2] == ':'))
        mac[length++] = (uint8_t)strtoul(text, NULL, 16);
    return length;
}

static struct prefix next_dotted_ipv4(struct fields *fields)
{
    uint8_t bytes[IPV4_BYTES] = {0};
    size_t length;
    const char *at = next_field(fields, &length);

    for (size_t i = 0; i < IPV4_BYTES && !fields->failed; i++) {
        char *end;

        bytes[i] = (uint8_t)strtoul(at, &end, 10);
        fields->failed |= end == at || (i + 1 < IPV4_BYTES ? *end != '.' : end != fields->at);
        at = end + 1;
    }
    return address_from_bytes(FAMILY_IPV4, bytes);
}

/* The file does not say how fresh an entry is, nor whether an incomplete one has failed. */
bool proc_parse_neighbour(const char *line, struct helper_neighbour *neighbour,
                          char link[LINK_NAME_BYTES])
{
    struct fields fields = {line, false};
    size_t length;

    *neighbour = (struct helper_neighbour){.address = next_dotted_ipv4(&fields)};
    skip(&fields, 1);

    const uint32_t flags = next_number(&fields, 16);
    const char *mac = next_field(&fields, &length);

    neighbour->state = NUD_INCOMPLETE;
    if (flags & ARP_COMPLETE) {
        neighbour->state = flags & ARP_PERMANENT ? NUD_PERMANENT : NUD_REACHABLE;
        neighbour->mac_length = proc_parse_mac(mac, neighbour->mac, sizeof neighbour->mac);
    }
    skip(&fields, 1);
    next_name(&fields, link);
    return !fields.failed && !(flags & ARP_PROXY);
}

static uint64_t next_count(struct fields *fields)
{
    size_t length;
    char *end;
    const uint64_t count = strtoull(next_field(fields, &length), &end, 10);

    fields->failed |= end != fields->at;
    return count;
}

static void next_traffic(struct fields *fields, struct helper_traffic *traffic)
{
    traffic->bytes = next_count(fields);
    traffic->packets = next_count(fields);
    traffic->errors = next_count(fields);
    traffic->drops = next_count(fields);
}

/* No link's name has a colon. */
bool proc_parse_traffic(const char *line, struct helper_link *link)
{
    const char *name = line + strspn(line, BLANKS);
    const size_t length = strcspn(name, ":");

    if (name[length] != ':' || length >= sizeof link->linux_name)
        return false;

    struct fields fields = {name + length + 1, false};

    memset(link->linux_name, 0, sizeof link->linux_name);
    memcpy(link->linux_name, name, length);
    next_traffic(&fields, &link->in);
    skip(&fields, 3);
    link->multicast_in = next_count(&fields);
    next_traffic(&fields, &link->out);
    return !fields.failed;
}
