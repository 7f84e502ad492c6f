#include "machine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host_text.h"
#include "iphlpapi/base/wine.h"
#include "lib/net/win32_socket.h"

static int name_order(const void *first, const void *second)
{
    return strcmp(((const struct link *)first)->name, ((const struct link *)second)->name);
}

struct link *machine_link_named(const struct machine *machine, const char name[LINK_NAME_BYTES])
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
    struct link *link = machine_link_named(machine, named.name);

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

    machine->has_ipv6 = text_open(&text, PROC_IPV6_ADDRESSES, TEXT_BYTES);
    if (!machine->has_ipv6)
        return;
    for (const char *line; (line = text_line(&text)) != NULL;) {
        if (proc_parse_ipv6_address(line, &item.address))
            rows_add(&machine->addresses, &item);
    }
    text_close(&text);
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
    if (text_open(&text, path, TEXT_BYTES)) {
        const char *line = text_line(&text);

        interface.forwarding = line && strcmp(line, "0") != 0;
        text_close(&text);
    }
    return interface;
}

void machine_interfaces(const struct machine *machine, enum family family, struct rows *interfaces)
{
    for (enum family each = 0; each < FAMILY_COUNT; each++) {
        for (uint32_t i = 0; i < machine->link_count && machine_shows(machine, family, each); i++)
            rows_add(interfaces, &(union helper_item){
                                     .interface = machine_interface(&machine->links[i], each)});
    }
}
