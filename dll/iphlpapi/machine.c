#include "machine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "convert.h"
#include "lib/os/fifo.h"
#include "wine.h"

enum {
    TEXT_BYTES = 16 << 10
};

/* A file of the host, read line by line. */
struct text {
    struct os_fifo file;
    struct inbox unread;
    uint8_t bytes[TEXT_BYTES];
};

static bool text_open(struct text *text, const char *path)
{
    text->unread = (struct inbox){.bytes = text->bytes, .capacity = TEXT_BYTES};
    return os_fifo_open(path, OS_FIFO_BLOCKING_READING, &text->file);
}

/* NULL at the end. */
static const char *text_line(struct text *text)
{
    struct inbox *unread = &text->unread;
    uint8_t *end;

    while (!(end = memchr(&text->bytes[unread->start], '\n', unread->end - unread->start))) {
        if (!wire_fill(unread, &text->file))
            return NULL;
    }

    const char *line = (const char *)&text->bytes[unread->start];

    *end = '\0';
    unread->start = (uint32_t)(end + 1 - text->bytes);
    return line;
}

static int name_order(const void *first, const void *second)
{
    return strcmp(((const struct link *)first)->name, ((const struct link *)second)->name);
}

static struct link *link_named(const struct machine *machine, const char name[LINK_NAME_BYTES])
{
    struct link key = {0};

    memcpy(key.name, name, sizeof key.name);
    return bsearch(&key, machine->links, machine->link_count, sizeof key, name_order);
}

const struct link *machine_link(const struct machine *machine, uint32_t index)
{
    for (uint32_t i = 0; i < machine->link_count; i++) {
        if (machine->links[i].index == index)
            return &machine->links[i];
    }
    return NULL;
}

static struct link link_of(const MIB_IF_ROW2 *row)
{
    struct link link = {
        .index = row->InterfaceIndex,
        .mtu = row->Mtu,
        .connected = row->OperStatus == IfOperStatusUp &&
                     row->MediaConnectState != MediaConnectStateDisconnected,
        .is_loopback = row->Type == IF_TYPE_SOFTWARE_LOOPBACK,
    };

    WideCharToMultiByte(CP_UTF8, 0, row->Alias, -1, link.name, sizeof link.name - 1, NULL, NULL);
    return link;
}

/*
 * Wine goes on listing a deleted link, with no MTU. If its name is used again, the old entry shows
 * the new link's state, and comes before the new one.
 */
static bool take_links(struct machine *machine, const MIB_IF_TABLE2 *table)
{
    machine->links = os_alloc((table->NumEntries + 1) * sizeof *machine->links);
    if (!machine->links)
        return false;
    for (uint32_t i = 0; i < table->NumEntries; i++) {
        const struct link link = link_of(table->Table + i);
        uint32_t at = 0;

        while (at < machine->link_count && name_order(&machine->links[at], &link) != 0)
            at++;
        if (link.mtu != 0) {
            machine->links[at] = link;
            machine->link_count += at == machine->link_count;
        }
    }
    qsort(machine->links, machine->link_count, sizeof *machine->links, name_order);
    return true;
}

/* Wine may give the address to a deleted link, so the link is found by its name. */
static void take_ipv4(struct machine *machine, const MIB_IF_TABLE2 *links,
                      const MIB_UNICASTIPADDRESS_ROW *row)
{
    const MIB_IF_ROW2 *owner = links->Table;

    while (owner < links->Table + links->NumEntries && owner->InterfaceIndex != row->InterfaceIndex)
        owner++;
    if (owner == links->Table + links->NumEntries)
        return;

    const struct link named = link_of(owner);
    struct link *link = link_named(machine, named.name);

    if (!link)
        return;

    const union helper_item item = {.address = {.address = address_from_socket(&row->Address),
                                                .subnet_length = row->OnLinkPrefixLength,
                                                .interface_index = link->index}};

    rows_add(&machine->addresses, &item);
    if (!link->has_ipv4)
        memcpy(link->first_ipv4, item.address.address.bytes, IPV4_BYTES);
    link->has_ipv4 = true;
}

/* Unlike Wine, the file says which are tentative. */
static void read_ipv6_addresses(struct machine *machine)
{
    struct text text;
    union helper_item item;

    machine->has_ipv6 = text_open(&text, PROC_IPV6_ADDRESSES);
    if (!machine->has_ipv6)
        return;
    for (const char *line; (line = text_line(&text)) != NULL;) {
        if (proc_parse_ipv6_address(line, &item.address))
            rows_add(&machine->addresses, &item);
    }
    os_fifo_close(&text.file);
}

enum helper_status machine_read(struct machine *machine)
{
    const struct wine *wine = wine_open();
    MIB_IF_TABLE2 *links;
    MIB_UNICASTIPADDRESS_TABLE *ipv4;
    enum helper_status status = HELPER_UNREADABLE;

    *machine = (struct machine){.addresses = rows_of(HELPER_ADDRESS)};
    if (!wine || wine->get_if_table(&links) != NO_ERROR)
        return status;
    if (take_links(machine, links) && wine->get_address_table(AF_INET, &ipv4) == NO_ERROR) {
        for (uint32_t i = 0; i < ipv4->NumEntries; i++)
            take_ipv4(machine, links, ipv4->Table + i);
        wine->free_table(ipv4);
        read_ipv6_addresses(machine);
        status = machine->addresses.incomplete ? HELPER_TOO_MANY : HELPER_DONE;
    }
    wine->free_table(links);
    return status;
}

void machine_free(struct machine *machine)
{
    os_free(machine->links);
    rows_free(&machine->addresses);
}

struct helper_interface machine_interface(const struct link *link, enum family family)
{
    struct helper_interface interface = {
        .index = link->index,
        .family = (uint8_t)family,
        .connected = link->connected,
        .automatic_metric = true,
        .mtu = link->mtu,
    };
    char path[OS_MAX_PATH];
    struct text text;

    snprintf(path, sizeof path, "/proc/sys/net/%s/conf/%s/forwarding",
             family == FAMILY_IPV4 ? "ipv4" : "ipv6", link->name);
    if (text_open(&text, path)) {
        const char *line = text_line(&text);

        interface.forwarding = line && strcmp(line, "0") != 0;
        os_fifo_close(&text.file);
    }
    return interface;
}

static bool is_wanted(const struct machine *machine, enum family wanted, enum family family)
{
    return (wanted == FAMILY_ANY || wanted == family) &&
           (family == FAMILY_IPV4 || machine->has_ipv6);
}

void machine_interfaces(const struct machine *machine, enum family family, struct rows *interfaces)
{
    for (enum family each = 0; each < FAMILY_COUNT; each++) {
        for (uint32_t i = 0; i < machine->link_count && is_wanted(machine, family, each); i++)
            rows_add(interfaces, &(union helper_item){
                                     .interface = machine_interface(&machine->links[i], each)});
    }
}

static bool read_routes(const struct machine *machine, const char *path,
                        bool (*parse)(const char *line, struct proc_route *parsed),
                        struct rows *routes)
{
    struct text text;
    struct proc_route parsed;

    if (!text_open(&text, path))
        return false;
    for (const char *line; (line = text_line(&text)) != NULL;) {
        const struct link *link = parse(line, &parsed) ? link_named(machine, parsed.link) : NULL;

        if (!link)
            continue;
        parsed.route.nexthop.interface_index = link->index;
        if (parsed.route.prefix.family == FAMILY_IPV4)
            memcpy(parsed.route.link_address, link->first_ipv4, IPV4_BYTES);
        rows_add(routes, &(union helper_item){.route = parsed.route});
    }
    os_fifo_close(&text.file);
    return true;
}

/* Linux may have one key at several metrics. The best stands for them all. */
static void keep_one_of_each_key(struct rows *routes)
{
    uint32_t kept = 0;

    rows_sort(routes, route_order);
    for (uint32_t i = 0; i < routes->count; i++) {
        const struct helper_route *route = rows_at(routes, i);
        struct helper_route *last = kept > 0 ? rows_at(routes, kept - 1) : NULL;

        if (!last || route_order(last, route) != 0)
            memmove(rows_at(routes, kept++), route, sizeof *route);
        else if (route->metric < last->metric)
            last->metric = route->metric;
    }
    routes->count = kept;
}

enum helper_status machine_routes(const struct machine *machine, enum family family,
                                  struct rows *routes)
{
    if (is_wanted(machine, family, FAMILY_IPV4) &&
        !read_routes(machine, "/proc/net/route", proc_parse_ipv4_route, routes))
        return HELPER_UNREADABLE;
    if (is_wanted(machine, family, FAMILY_IPV6) &&
        !read_routes(machine, "/proc/net/ipv6_route", proc_parse_ipv6_route, routes))
        return HELPER_UNREADABLE;
    keep_one_of_each_key(routes);
    return routes->incomplete ? HELPER_TOO_MANY : HELPER_DONE;
}
