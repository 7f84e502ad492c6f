/* Puts the answers of iface/ in the client's stream. */
#include "rtm-run/iphelper/helper.h"

struct link_range {
    const struct link *first;
    const struct link *end;
    enum helper_status status;
};

static struct ifaces *ifaces_of(const struct client *client)
{
    return client->helper->table.ifaces;
}

static struct link_range selected(const struct client *client, const union helper_item *item)
{
    const struct links *links = &client->helper->table.kernel->links;
    const struct link *link = links_find(links, item->selection.index);

    if (item->selection.index == 0)
        return (struct link_range){links->at, links->at + links->count, HELPER_DONE};
    return link ? (struct link_range){link, link + 1, HELPER_DONE}
                : (struct link_range){.status = HELPER_NO_INTERFACE};
}

static bool selects_family(const union helper_item *item, enum family family)
{
    return item->selection.family == FAMILY_ANY || item->selection.family == family;
}

static enum helper_status put_links(struct client *client, const union helper_item *item,
                                    bool counts)
{
    const struct link_range range = selected(client, item);

    for (const struct link *link = range.first; link != range.end; link++) {
        struct helper_link shown = iface_describe(link);

        for (enum family family = 0; link->interface && family < FAMILY_COUNT; family++)
            shown.metrics[family] = link->interface->families[family].metric;
        if (counts)
            iface_count_traffic(ifaces_of(client), link, &shown);
        put_item(client->stream, HELPER_LINK, &shown);
    }
    return range.status;
}

enum helper_status list_links(struct client *client, const union helper_item *item)
{
    return put_links(client, item, false);
}

enum helper_status count_traffic(struct client *client, const union helper_item *item)
{
    return put_links(client, item, true);
}

enum helper_status set_link(struct client *client, const union helper_item *item)
{
    struct link *link = links_find(&client->helper->table.kernel->links, item->link.index);

    if (!link)
        return HELPER_NO_INTERFACE;

    const bool switches_dhcp =
        ((item->link.flags ^ iface_describe(link).flags) & HELPER_LINK_DHCP) != 0;
    const enum helper_status status = iface_set(ifaces_of(client), link, &item->link);

    return status == HELPER_DONE && switches_dhcp
               ? address_follow_dhcp(ifaces_of(client), item->link.index)
               : status;
}

enum helper_status release_lease(struct client *client, const union helper_item *item)
{
    return address_use_lease(ifaces_of(client), item->selection.index, false);
}

enum helper_status renew_lease(struct client *client, const union helper_item *item)
{
    return address_use_lease(ifaces_of(client), item->selection.index, true);
}

static void put_address(const struct client *client, const struct link *link,
                        const struct link_address *address)
{
    const struct helper_address shown = address_describe(link, address);

    put_item(client->stream, HELPER_ADDRESS, &shown);
}

enum helper_status list_addresses(struct client *client, const union helper_item *item)
{
    const struct link_range range = selected(client, item);

    for (const struct link *link = range.first; link != range.end; link++) {
        for (uint32_t i = 0; i < link->address_count; i++) {
            if (selects_family(item, link->addresses[i].own.family))
                put_address(client, link, &link->addresses[i]);
        }
    }
    return range.status;
}

enum helper_status create_address(struct client *client, const union helper_item *item)
{
    const enum helper_status status = address_create(ifaces_of(client), item->address);
    const struct link *link =
        links_find(&client->helper->table.kernel->links, item->address.interface_index);
    const struct link_address *made = link ? address_find(link, &item->address.address) : NULL;

    if (status != HELPER_DONE)
        return status;
    if (made)
        put_address(client, link, made);
    return made ? HELPER_DONE : HELPER_NO_ROW;
}

/* The kernel's event for new lifetimes is no news to the links, so the listeners are told here. */
enum helper_status set_address(struct client *client, const union helper_item *item)
{
    const enum helper_status status = address_set(ifaces_of(client), item->address);
    const struct link *link =
        links_find(&client->helper->table.kernel->links, item->address.interface_index);
    const struct link_address *found = link ? address_find(link, &item->address.address) : NULL;

    if (status == HELPER_DONE && found) {
        const struct helper_address shown = address_describe(link, found);

        if (shown.flags & HELPER_ADDRESS_OF_RUN)
            subscribers_tell(&client->helper->table.subscribers, HELPER_ADDRESS, HELPER_ALTERED,
                             &shown);
    }
    return status;
}

enum helper_status delete_address(struct client *client, const union helper_item *item)
{
    return address_delete(ifaces_of(client), &item->address);
}

enum helper_status list_servers(struct client *client, const union helper_item *item)
{
    const struct link_range range = selected(client, item);

    for (const struct link *link = range.first; link != range.end; link++) {
        for (uint32_t i = 0; link->iface && i < SERVER_LISTS; i++) {
            const struct helper_servers *servers = &link->iface->servers[i];

            if (servers->index != 0 && selects_family(item, servers->family))
                put_item(client->stream, HELPER_SERVERS, servers);
        }
    }
    return range.status;
}

static void finish_servers(struct dns_waiter *waiter, enum helper_status status)
{
    struct client *client = OWNER_OF(waiter, struct client, dns_waiter);

    client->awaits_dns = false;
    put_end(client->stream, status);
    stream_flush(client->stream);
}

enum helper_status set_servers(struct client *client, const union helper_item *item)
{
    client->dns_waiter.done = finish_servers;

    const enum helper_status status =
        dns_set(ifaces_of(client), &item->servers, &client->dns_waiter);

    client->awaits_dns = status == HELPER_PENDING;
    return status;
}

static void put_neighbour(const struct helper_neighbour *neighbour, void *stream)
{
    put_item(stream, HELPER_NEIGHBOUR, neighbour);
}

enum helper_status list_neighbours(struct client *client, const union helper_item *item)
{
    const enum helper_status status = selected(client, item).status;

    return status == HELPER_DONE ? neighbours_visit(&item->selection, put_neighbour, client->stream)
                                 : status;
}

enum helper_status solicit_neighbour(struct client *client, const union helper_item *item)
{
    return neighbour_solicit(ifaces_of(client), &item->neighbour);
}

enum helper_status flush_neighbours(struct client *client, const union helper_item *item)
{
    const enum helper_status status = selected(client, item).status;

    return status == HELPER_DONE ? neighbours_flush(ifaces_of(client), &item->selection) : status;
}
