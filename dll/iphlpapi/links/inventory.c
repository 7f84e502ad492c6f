#include "inventory.h"

#include <string.h>

#include "iphlpapi/machine/resolver.h"
#include "lib/wire/table.h"

enum {
    ALIGNMENT = 8
};

/* Best first within its family. Those that tie stay in the table's order, which qsort would lose.
 */
static void insert_gateway(struct rows *gateways, const union helper_item *item)
{
    uint32_t position = gateways->count;

    rows_add(gateways, item);
    for (; position > 0 && !gateways->incomplete; position--) {
        struct helper_route *earlier = rows_at(gateways, position - 1);

        if (earlier->prefix.family != item->family || earlier->metric <= item->route.metric)
            break;
        earlier[1] = *earlier;
        *earlier = item->route;
    }
}

static DWORD add_gateways(struct inquiry *inquiry, enum family family, struct rows *gateways)
{
    struct helper_message question = helper_question(HELPER_LIST_PREFIX, HELPER_PREFIX);
    struct rows defaults = rows_of(HELPER_ROUTE);

    question.item.prefix.family = (uint8_t)family;

    const DWORD error = inquire(inquiry, &question, &defaults);

    for (uint32_t i = 0; i < defaults.count; i++) {
        const union helper_item *item = rows_at(&defaults, i);

        if (nexthop_has_gateway(&item->route.nexthop) &&
            item->route.nexthop.gateway.family == family)
            insert_gateway(gateways, item);
    }
    rows_free(&defaults);
    return gateways->incomplete ? ERROR_NOT_ENOUGH_MEMORY : error;
}

/* Programs take an adapter's first prefix for its subnet, which sorts before what it implies. */
static int row_order(const void *first, const void *second)
{
    return prefix_order(&((const struct helper_route *)first)->prefix,
                        &((const struct helper_route *)second)->prefix);
}

static void add_rows(struct rows *to, const struct helper_route *rows, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        rows_add(to, &rows[i]);
}

static DWORD derive_prefixes(struct inventory *inventory)
{
    struct helper_route rows[MAX_IMPLIED_ROWS];

    for (uint32_t i = 0; i < inventory->addresses.count; i++) {
        const struct helper_address *own = rows_at(&inventory->addresses, i);
        const struct helper_route subnet = {.prefix = prefix_cut(own->address, own->subnet_length),
                                            .nexthop.interface_index = own->interface_index};

        rows_add(&inventory->prefixes, &subnet);
        add_rows(&inventory->prefixes, rows, rows_implied_by_address(own, rows));
    }
    for (uint32_t i = 0; i < inventory->links.count; i++) {
        const struct helper_link *link = rows_at(&inventory->links, i);

        for (enum family each = 0; each < FAMILY_COUNT; each++) {
            if (machine_shows(inventory->family, each))
                add_rows(&inventory->prefixes, rows, rows_implied_by_link(link->index, each, rows));
        }
    }
    rows_sort(&inventory->prefixes, row_order);
    return inventory->prefixes.incomplete ? ERROR_NOT_ENOUGH_MEMORY : NO_ERROR;
}

static DWORD read_parts(struct inquiry *inquiry, struct inventory *inventory)
{
    const uint32_t parts = inventory->parts;
    const uint32_t index = inventory->index;
    DWORD error = inquire_about(inquiry, HELPER_LIST_LINKS, FAMILY_ANY, index, &inventory->links);

    if (error != NO_ERROR || (inventory->family == FAMILY_IPV6 && !machine_has_ipv6()))
        return error;
    if (parts & WITH_ADDRESSES)
        error = inquire_about(inquiry, HELPER_LIST_ADDRESSES, inventory->family, index,
                              &inventory->addresses);
    if (error == NO_ERROR && (parts & WITH_SERVERS))
        error = inquire_about(inquiry, HELPER_LIST_SERVERS, FAMILY_ANY, index, &inventory->servers);
    for (enum family each = 0; each < FAMILY_COUNT; each++) {
        if (error == NO_ERROR && (parts & WITH_GATEWAYS) && machine_shows(inventory->family, each))
            error = add_gateways(inquiry, each, &inventory->gateways);
    }
    if (error == NO_ERROR && (parts & WITH_RESOLVER))
        resolver_read(&inventory->resolver);
    return error == NO_ERROR && (parts & WITH_PREFIXES) ? derive_prefixes(inventory) : error;
}

static void merge_servers(enum family family, const struct helper_servers *from,
                          struct helper_servers *to)
{
    for (uint32_t i = 0; i < from->count; i++) {
        if (family == FAMILY_ANY || from->at[i].family == family)
            servers_add(to, &from->at[i]);
    }
    if (!to->domain[0])
        memcpy(to->domain, from->domain, sizeof to->domain);
}

struct helper_servers inventory_servers(const struct inventory *inventory,
                                        const struct helper_link *link,
                                        enum helper_name_service service)
{
    struct helper_servers found = {0};

    for (uint32_t i = 0; i < inventory->servers.count; i++) {
        const struct helper_servers *servers = rows_at(&inventory->servers, i);

        if ((!link || servers->index == link->index) && servers->service == service)
            merge_servers(inventory->family, servers, &found);
    }
    if (service == HELPER_DNS && (!link || !(link->flags & HELPER_LINK_OF_RUN)))
        merge_servers(inventory->family, &inventory->resolver, &found);
    return found;
}

bool inventory_uses_dhcp(const struct inventory *inventory, const struct helper_link *link)
{
    for (uint32_t i = 0; i < inventory->addresses.count && !(link->flags & HELPER_LINK_OF_RUN);
         i++) {
        const struct helper_address *own = rows_at(&inventory->addresses, i);

        if (own->interface_index == link->index && own->address.family == FAMILY_IPV4 &&
            own->prefix_origin == HELPER_ORIGIN_DHCP)
            return true;
    }
    return (link->flags & HELPER_LINK_DHCP) != 0;
}

void *layout_take(struct layout *layout, size_t size)
{
    const size_t start = (layout->size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;

    layout->size = start + size;
    return layout->buffer ? memset(layout->buffer + start, 0, size) : layout->scratch;
}

void *layout_element(struct layout *layout, uint32_t position, size_t size)
{
    return layout->buffer ? memset(layout->buffer + position * size, 0, size) : layout->scratch;
}

static DWORD lay_out(const struct inventory *inventory, layout_writer *write, const void *context,
                     void *buffer, ULONG *size)
{
    struct layout layout = {0};

    write(&layout, inventory, context);
    if (layout.size == 0)
        return ERROR_NO_DATA;
    if (!buffer || *size < layout.size) {
        *size = (ULONG)layout.size;
        return ERROR_BUFFER_OVERFLOW;
    }
    layout.buffer = buffer;
    layout.size = 0;
    write(&layout, inventory, context);
    return NO_ERROR;
}

DWORD inventory_lay_out(const char *call, struct inventory *inventory, layout_writer *write,
                        const void *context, void *buffer, ULONG *size)
{
    struct inquiry inquiry = {.call = call};

    if (!size)
        return refuse(call, "the size's address is NULL");
    inventory->links = rows_of(HELPER_LINK);
    inventory->addresses = rows_of(HELPER_ADDRESS);
    inventory->gateways = rows_of(HELPER_ROUTE);
    inventory->prefixes = rows_of(HELPER_ROUTE);
    inventory->servers = rows_of(HELPER_SERVERS);

    DWORD error = read_parts(&inquiry, inventory);

    inquiry_end(&inquiry);
    if (error == NO_ERROR)
        error = lay_out(inventory, write, context, buffer, size);
    rows_free(&inventory->links);
    rows_free(&inventory->addresses);
    rows_free(&inventory->gateways);
    rows_free(&inventory->prefixes);
    rows_free(&inventory->servers);
    return error;
}
