#include "machine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host_text.h"
#include "iphlpapi/base/wine.h"
#include "lib/wire/table.h"

static int name_against_link(const void *name, const void *link)
{
    return strcmp(name, ((const struct link *)link)->state->linux_name);
}

static int name_order(const void *first, const void *second)
{
    return name_against_link(((const struct link *)first)->state->linux_name, second);
}

/* A link begins with its index. */
static int index_order(const void *first, const void *second)
{
    return order_numbers(*(const uint32_t *)first, *(const uint32_t *)second);
}

struct link *machine_link_named(const struct machine *machine, const char *name)
{
    return bsearch(name, machine->by_name, machine->links.count, sizeof(struct link),
                   name_against_link);
}

const struct helper_link *machine_link(const struct machine *machine, uint32_t index)
{
    return bsearch(&index, machine->links.block, machine->links.count, sizeof(struct helper_link),
                   index_order);
}

enum helper_status machine_read_links(struct machine *machine, enum link_detail detail)
{
    if (machine->by_name && machine->detail >= detail)
        return HELPER_DONE;
    machine_free(machine);
    *machine = (struct machine){
        .links = rows_of(HELPER_LINK), .detail = detail, .addresses = rows_of(HELPER_ADDRESS)};
    if (!sys_links_read(detail, &machine->links) || !machine->links.block)
        return HELPER_UNREADABLE;
    if (!machine->links.incomplete)
        machine->by_name = os_alloc(machine->links.count * sizeof(struct link));
    if (!machine->by_name)
        return HELPER_TOO_MANY;
    rows_sort(&machine->links, index_order);
    for (uint32_t i = 0; i < machine->links.count; i++)
        machine->by_name[i].state = rows_at(&machine->links, i);
    qsort(machine->by_name, machine->links.count, sizeof(struct link), name_order);
    return HELPER_DONE;
}

static bool was_renamed(const struct link *link)
{
    char first[LINK_NAME_BYTES];

    return wine_link_name(link->state->index, first) && strcmp(first, link->state->linux_name) != 0;
}

/* Of several links with the subnet's route, a renamed one is taken. The file is sorted. */
static struct link *link_with_subnet(const struct machine *machine, const struct prefix *subnet)
{
    struct link *found = NULL;
    struct proc_route parsed;
    struct text text;

    if (!text_open(&text, "/proc/net/route", TEXT_BYTES))
        return NULL;
    for (const char *line; (line = text_line(&text)) != NULL;) {
        if (!proc_parse_ipv4_route(line, &parsed) || nexthop_has_gateway(&parsed.route.nexthop))
            continue;
        if (memcmp(parsed.route.prefix.bytes, subnet->bytes, IPV4_BYTES) > 0)
            break;
        if (prefix_equal(&parsed.route.prefix, subnet) && !(found && was_renamed(found)))
            found = machine_link_named(machine, parsed.link);
    }
    text_close(&text);
    return found;
}

static struct link *only_renamed_link(const struct machine *machine)
{
    struct link *found = NULL;

    for (uint32_t i = 0; i < machine->links.count; i++) {
        if (!was_renamed(&machine->by_name[i]))
            continue;
        if (found)
            return NULL;
        found = &machine->by_name[i];
    }
    return found;
}

/*
 * Wine gives an address to the first link that it ever saw under the name of the address's link.
 * If it saw none, as after a rename or for a label such as eth0:1, the address has no interface.
 */
static struct link *owner_of(const struct machine *machine, const struct helper_address *address)
{
    char name[LINK_NAME_BYTES];

    if (wine_link_name(address->interface_index, name))
        return machine_link_named(machine, name);

    const struct prefix subnet = prefix_cut(address->address, address->subnet_length);
    struct link *link = link_with_subnet(machine, &subnet);

    return link ? link : only_renamed_link(machine);
}

static void take_ipv4(struct machine *machine, struct helper_address address)
{
    struct link *link = owner_of(machine, &address);

    if (!link)
        return;
    address.interface_index = link->state->index;
    address.valid_seconds = address.preferred_seconds = HELPER_FOREVER;
    memcpy(&address.context, address.address.bytes, sizeof address.context);
    address_guess_origins(&address);
    rows_add(&machine->addresses, &address);
    if (!link->has_ipv4)
        memcpy(link->first_ipv4, address.address.bytes, IPV4_BYTES);
    link->has_ipv4 = true;
}

/* No file of Linux's says which link has which IPv4 address. */
static bool read_ipv4_addresses(struct machine *machine)
{
    struct rows wines = rows_of(HELPER_ADDRESS);
    const bool is_read = wine_ipv4_addresses(&wines);

    for (uint32_t i = 0; i < wines.count; i++)
        take_ipv4(machine, *(const struct helper_address *)rows_at(&wines, i));
    rows_free(&wines);
    return is_read;
}

static bool read_ipv6_addresses(struct machine *machine)
{
    struct text text;
    struct helper_address address;

    if (!text_open(&text, PROC_IPV6_ADDRESSES, TEXT_BYTES))
        return false;
    for (const char *line; (line = text_line(&text)) != NULL;) {
        if (proc_parse_ipv6_address(line, &address) &&
            machine_link(machine, address.interface_index))
            rows_add(&machine->addresses, &address);
    }
    text_close(&text);
    return true;
}

enum helper_status machine_read(struct machine *machine, enum family family)
{
    const enum helper_status status = machine_read_links(machine, LINK_NAMES);

    if (status != HELPER_DONE)
        return status;
    for (enum family each = 0; each < FAMILY_COUNT; each++) {
        if (machine->has_addresses[each] || !machine_shows(family, each))
            continue;
        if (!(each == FAMILY_IPV4 ? read_ipv4_addresses : read_ipv6_addresses)(machine))
            return HELPER_UNREADABLE;
        machine->has_addresses[each] = true;
    }
    return machine->addresses.incomplete ? HELPER_TOO_MANY : HELPER_DONE;
}

void machine_free(struct machine *machine)
{
    os_free(machine->by_name);
    rows_free(&machine->links);
    rows_free(&machine->addresses);
}

/* IPv6 can be loaded later, but never unloaded. */
bool machine_has_ipv6(void)
{
    static atomic_bool has_ipv6;

    if (!has_ipv6 && os_path_exists(PROC_IPV6_ADDRESSES))
        has_ipv6 = true;
    return has_ipv6;
}

bool machine_forwards(const char *name, enum family family)
{
    char path[OS_MAX_PATH];

    snprintf(path, sizeof path, "/proc/sys/net/%s/conf/%s/forwarding",
             family == FAMILY_IPV4 ? "ipv4" : "ipv6", name);
    return text_number(path) != 0;
}

struct helper_interface machine_interface(const struct helper_link *link, enum family family)
{
    struct helper_interface interface = {
        .index = link->index,
        .family = (uint8_t)family,
        .connected = (link->flags & HELPER_LINK_CONNECTED) != 0,
        .forwarding = machine_forwards(link->linux_name, family),
        .automatic_metric = true,
        .mtu = link->mtu,
    };

    memcpy(interface.linux_name, link->linux_name, sizeof interface.linux_name);
    return interface;
}

void machine_interfaces(const struct machine *machine, enum family family, struct rows *interfaces)
{
    for (enum family each = 0; each < FAMILY_COUNT; each++) {
        for (uint32_t i = 0; i < machine->links.count && machine_shows(family, each); i++) {
            const struct helper_interface interface =
                machine_interface(rows_at(&machine->links, i), each);

            rows_add(interfaces, &interface);
        }
    }
}

void machine_neighbours(const struct machine *machine, uint32_t index, struct rows *neighbours)
{
    struct helper_neighbour neighbour;
    char name[LINK_NAME_BYTES];
    struct text text;

    if (!text_open(&text, "/proc/net/arp", TEXT_BYTES))
        return;
    for (const char *line; (line = text_line(&text)) != NULL;) {
        const struct link *link =
            proc_parse_neighbour(line, &neighbour, name) ? machine_link_named(machine, name) : NULL;

        if (!link || (index != 0 && link->state->index != index))
            continue;
        neighbour.interface_index = link->state->index;
        rows_add(neighbours, &neighbour);
    }
    text_close(&text);
}
