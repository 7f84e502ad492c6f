/*
 * Wine's lists of adapters, with our metrics and gateways. An adapter's gateways are the next hops
 * of its default routes, best first, and its prefixes are those of its on-link rows. Wine fills
 * the front of the caller's buffer, and the entries for those two go behind that.
 */
#include <stdlib.h>
#include <string.h>

#include "iphlpapi/ask/ask.h"
#include "iphlpapi/ask/convert.h"
#include "iphlpapi/base/wine.h"
#include "iphlpapi/machine/proc_text.h"
#include "lib/os/fifo.h"

enum {
    ALIGNMENT = 8
};

struct address_entry {
    union {
        IP_ADAPTER_GATEWAY_ADDRESS_LH gateway;
        IP_ADAPTER_PREFIX prefix;
    };
    SOCKADDR_INET address;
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

/* Programs take an adapter's first prefix for its subnet, which sorts before what it implies. */
static int adapter_prefix_order(const void *first, const void *second)
{
    const struct helper_route *a = first;
    const struct helper_route *b = second;
    int order = number_order(a->prefix.family, b->prefix.family);

    order = order ? order : number_order(a->flags & HELPER_OF_RUN, b->flags & HELPER_OF_RUN);
    return order ? order : prefix_order(&a->prefix, &b->prefix);
}

static DWORD add_gateways(const char *call, enum family family, struct rows *gateways)
{
    struct helper_message question = helper_question(HELPER_LIST_PREFIX, HELPER_PREFIX);
    struct rows defaults = rows_of(HELPER_ROUTE);

    question.item.prefix.family = (uint8_t)family;

    const DWORD error = ask(call, &question, &defaults);

    for (uint32_t i = 0; i < defaults.count; i++) {
        const union helper_item *item = rows_at(&defaults, i);

        if (nexthop_has_gateway(&item->route.nexthop) &&
            item->route.nexthop.gateway.family == family)
            insert_gateway(gateways, item);
    }
    rows_free(&defaults);
    if (gateways->incomplete)
        return ERROR_NOT_ENOUGH_MEMORY;
    return error == ERROR_NOT_SUPPORTED ? NO_ERROR : error;
}

/* Wine 10 fails the whole call if it is asked for IPv6 prefixes. */
static DWORD add_prefixes(const char *call, ULONG family, struct rows *prefixes)
{
    struct rows table = rows_of(HELPER_ROUTE);
    const DWORD error = ask_for_table(call, HELPER_LIST_ROUTES, (ADDRESS_FAMILY)family, &table);

    for (uint32_t i = 0; i < table.count; i++) {
        const union helper_item *item = rows_at(&table, i);

        if (!nexthop_has_gateway(&item->route.nexthop) && item->route.prefix.length > 0)
            rows_add(prefixes, item);
    }
    rows_free(&table);
    rows_sort(prefixes, adapter_prefix_order);
    if (prefixes->incomplete)
        return ERROR_NOT_ENOUGH_MEMORY;
    return error == ERROR_NOT_SUPPORTED ? NO_ERROR : error;
}

/* How the caller's buffer is shared. */
struct split {
    ULONG ours;
    ULONG wines;
    uint8_t *entries;
};

static struct split split_buffer(void *buffer, ULONG size, size_t entries_size)
{
    struct split split = {.ours = entries_size ? (ULONG)entries_size + ALIGNMENT : 0};

    if (buffer && size > split.ours) {
        split.wines = size - split.ours;
        split.entries = (uint8_t *)buffer + (split.wines + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    }
    return split;
}

static SOCKET_ADDRESS fill_entry(struct address_entry *entry, const struct prefix *address,
                                 uint32_t index)
{
    *entry = (struct address_entry){.address = address_to_socket(address, index)};
    return (SOCKET_ADDRESS){(SOCKADDR *)&entry->address, address->family == FAMILY_IPV4
                                                             ? sizeof(SOCKADDR_IN)
                                                             : sizeof(SOCKADDR_IN6)};
}

/* These two give the first entry that is still free. */
static struct address_entry *link_prefixes(IP_ADAPTER_ADDRESSES *adapter, uint32_t index,
                                           const struct rows *prefixes, struct address_entry *entry)
{
    IP_ADAPTER_PREFIX **link = &adapter->FirstPrefix;

    for (uint32_t i = 0; i < prefixes->count; i++) {
        const struct helper_route *route = rows_at(prefixes, i);

        if (route->nexthop.interface_index != index)
            continue;
        entry->prefix.Address = fill_entry(entry, &route->prefix, index);
        entry->prefix.Length = sizeof entry->prefix;
        entry->prefix.PrefixLength = route->prefix.length;
        *link = &entry->prefix;
        link = &entry->prefix.Next;
        entry++;
    }
    *link = NULL;
    return entry;
}

static struct address_entry *link_gateways(IP_ADAPTER_ADDRESSES *adapter, uint32_t index,
                                           const struct rows *gateways, struct address_entry *entry)
{
    IP_ADAPTER_GATEWAY_ADDRESS_LH **link = &adapter->FirstGatewayAddress;

    for (uint32_t i = 0; i < gateways->count; i++) {
        const struct helper_route *route = rows_at(gateways, i);

        if (route->nexthop.interface_index != index)
            continue;
        entry->gateway.Address = fill_entry(entry, &route->nexthop.gateway, index);
        entry->gateway.Length = sizeof entry->gateway;
        *link = &entry->gateway;
        link = &entry->gateway.Next;
        entry++;
    }
    *link = NULL;
    return entry;
}

/* Without a run nobody can have set one, so it is the automatic metric. */
static ULONG metric_of(const struct rows *interfaces, uint32_t index, enum family family)
{
    const struct helper_interface key = {.index = index, .family = (uint8_t)family};
    const struct helper_interface *found =
        interfaces->count == 0
            ? NULL
            : bsearch(&key, rows_at(interfaces, 0), interfaces->count, sizeof key, interface_order);

    return found ? found->metric : 0;
}

static DWORD correct_addresses(const char *call, IP_ADAPTER_ADDRESSES *adapter,
                               const struct rows *gateways, const struct rows *prefixes,
                               struct address_entry *entry)
{
    struct helper_message question = helper_question(HELPER_LIST_INTERFACES, HELPER_PREFIX);
    struct rows interfaces = rows_of(HELPER_INTERFACE);

    question.item.prefix.family = FAMILY_ANY;

    const DWORD error = ask_only_run(call, &question, &interfaces);
    const bool has_ipv6 = os_path_exists(PROC_IPV6_ADDRESSES);

    rows_sort(&interfaces, interface_order);
    for (; adapter; adapter = adapter->Next) {
        const uint32_t index = adapter->IfIndex ? adapter->IfIndex : adapter->Ipv6IfIndex;

        /* Wine 8 leaves it 0, and programs name an IPv6 route's interface by it. */
        adapter->Ipv6IfIndex = has_ipv6 ? index : 0;
        adapter->Ipv4Enabled = TRUE;
        adapter->Ipv6Enabled = has_ipv6;
        adapter->Ipv4Metric = metric_of(&interfaces, index, FAMILY_IPV4);
        adapter->Ipv6Metric = metric_of(&interfaces, index, FAMILY_IPV6);
        entry = link_gateways(adapter, index, gateways, entry);
        entry = link_prefixes(adapter, index, prefixes, entry);
    }
    rows_free(&interfaces);
    return error;
}

ULONG WINAPI GetAdaptersAddresses(ULONG family, ULONG flags, void *reserved,
                                  IP_ADAPTER_ADDRESSES *adapters, ULONG *size)
{
    const struct wine *wine = wine_open();
    struct rows gateways = rows_of(HELPER_ROUTE);
    struct rows prefixes = rows_of(HELPER_ROUTE);
    DWORD error = wine ? NO_ERROR : ERROR_MOD_NOT_FOUND;

    if (!size)
        return refuse(__func__, "the size's address is NULL");
    if (family != AF_UNSPEC && family != AF_INET && family != AF_INET6)
        return refuse(__func__, "the family is not AF_INET, AF_INET6 or AF_UNSPEC");
    if (error == NO_ERROR && flags & GAA_FLAG_INCLUDE_GATEWAYS && family != AF_INET6)
        error = add_gateways(__func__, FAMILY_IPV4, &gateways);
    if (error == NO_ERROR && flags & GAA_FLAG_INCLUDE_GATEWAYS && family != AF_INET)
        error = add_gateways(__func__, FAMILY_IPV6, &gateways);
    if (error == NO_ERROR && flags & GAA_FLAG_INCLUDE_PREFIX)
        error = add_prefixes(__func__, family, &prefixes);

    struct split split = split_buffer(
        adapters, *size, ((size_t)gateways.count + prefixes.count) * sizeof(struct address_entry));

    if (error == NO_ERROR)
        error = wine->get_adapters_addresses(
            family, flags & ~(ULONG)(GAA_FLAG_INCLUDE_GATEWAYS | GAA_FLAG_INCLUDE_PREFIX), reserved,
            adapters, &split.wines);
    if (error == ERROR_BUFFER_OVERFLOW)
        *size = split.wines + split.ours;
    if (error == NO_ERROR)
        error = correct_addresses(__func__, adapters, &gateways, &prefixes,
                                  (struct address_entry *)split.entries);
    rows_free(&prefixes);
    rows_free(&gateways);
    return error;
}

static void set_gateway_text(IP_ADDR_STRING *text, const uint8_t *address)
{
    char words[OS_ADDRESS_TEXT] = "";

    *text = (IP_ADDR_STRING){.IpMask = {"255.255.255.255"}};
    os_address_text(address, IPV4_BYTES, words);
    memcpy(text->IpAddress.String, words, sizeof text->IpAddress.String);
}

static void correct_info(IP_ADAPTER_INFO *adapter, const struct rows *gateways,
                         IP_ADDR_STRING *entry)
{
    static const uint8_t none[IPV4_BYTES];

    for (; adapter; adapter = adapter->Next) {
        IP_ADDR_STRING *last = NULL;

        set_gateway_text(&adapter->GatewayList, none);
        for (uint32_t i = 0; i < gateways->count; i++) {
            const struct helper_route *route = rows_at(gateways, i);

            if (route->nexthop.interface_index != adapter->Index)
                continue;
            if (last)
                last->Next = entry++;
            last = last ? last->Next : &adapter->GatewayList;
            set_gateway_text(last, route->nexthop.gateway.bytes);
        }
    }
}

/* Each adapter has room for its first gateway. */
static size_t count_further(const struct rows *gateways)
{
    size_t count = 0;

    for (uint32_t i = 0; i < gateways->count; i++) {
        const struct helper_route *route = rows_at(gateways, i);
        bool is_further = false;

        for (uint32_t j = 0; j < i && !is_further; j++) {
            const struct helper_route *earlier = rows_at(gateways, j);

            is_further = earlier->nexthop.interface_index == route->nexthop.interface_index;
        }
        count += is_further;
    }
    return count;
}

ULONG WINAPI GetAdaptersInfo(IP_ADAPTER_INFO *adapters, ULONG *size)
{
    const struct wine *wine = wine_open();
    struct rows gateways = rows_of(HELPER_ROUTE);

    if (!size)
        return refuse(__func__, "the size's address is NULL");
    if (!wine)
        return ERROR_MOD_NOT_FOUND;

    DWORD error = add_gateways(__func__, FAMILY_IPV4, &gateways);
    struct split split =
        split_buffer(adapters, *size, count_further(&gateways) * sizeof(IP_ADDR_STRING));

    if (error == NO_ERROR)
        error = wine->get_adapters_info(adapters, &split.wines);
    if (error == ERROR_BUFFER_OVERFLOW)
        *size = split.wines + split.ours;
    if (error == NO_ERROR)
        correct_info(adapters, &gateways, (IP_ADDR_STRING *)split.entries);
    rows_free(&gateways);
    return error;
}
