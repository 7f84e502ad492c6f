#include "item.h"

#include <string.h>

size_t item_size(enum helper_kind kind)
{
    switch (kind) {
    case HELPER_ROUTE:
        return sizeof(struct helper_route);
    case HELPER_BEST:
        return sizeof(struct helper_best);
    case HELPER_INTERFACE:
        return sizeof(struct helper_interface);
    case HELPER_ADDRESS:
        return sizeof(struct helper_address);
    default:
        return 0;
    }
}

static bool fits(const struct helper_prefix *prefix)
{
    return is_address_size(prefix->address_size) && prefix->length <= prefix->address_size * 8;
}

static bool route_is_sound(const struct helper_route *route)
{
    return fits(&route->prefix) &&
           (route->path.gateway_size == 0 || is_address_size(route->path.gateway_size));
}

bool item_is_sound(enum helper_kind kind, const union item *item)
{
    switch (kind) {
    case HELPER_ROUTE:
        return route_is_sound(&item->route);
    case HELPER_BEST:
        return route_is_sound(&item->best.route) &&
               (item->best.source.address_size == 0 || fits(&item->best.source));
    case HELPER_INTERFACE:
        return is_address_size(item->interface.address_size);
    case HELPER_ADDRESS:
        return fits(&item->address.address);
    default:
        return false;
    }
}

uint8_t item_address_size(enum helper_kind kind, const union item *item)
{
    if (kind == HELPER_INTERFACE)
        return item->interface.address_size;
    return kind == HELPER_ADDRESS ? item->address.address.address_size
                                  : item->route.prefix.address_size;
}

static int prefix_order(const struct helper_prefix *a, const struct helper_prefix *b)
{
    int order = number_order(a->address_size, b->address_size);

    order = order ? order : memcmp(a->address, b->address, sizeof a->address);
    return order ? order : number_order(a->length, b->length);
}

int route_order(const void *first, const void *second)
{
    const struct helper_route *a = first;
    const struct helper_route *b = second;
    const int order = prefix_order(&a->prefix, &b->prefix);

    return order ? order : memcmp(&a->path, &b->path, sizeof a->path);
}

int interface_order(const void *first, const void *second)
{
    const struct helper_interface *a = first;
    const struct helper_interface *b = second;
    const int order = number_order(a->address_size, b->address_size);

    return order ? order : number_order(a->index, b->index);
}

int address_order(const void *first, const void *second)
{
    const struct helper_address *a = first;
    const struct helper_address *b = second;
    const int order = prefix_order(&a->address, &b->address);

    return order ? order : number_order(a->interface_index, b->interface_index);
}

bool is_zero(const uint8_t *bytes, size_t size)
{
    return size == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
}

struct helper_prefix host_prefix(const uint8_t *address, uint8_t size)
{
    struct helper_prefix prefix = {.address_size = size, .length = (uint8_t)(size * 8)};

    memcpy(prefix.address, address, size);
    return prefix;
}

struct helper_prefix prefix_cut(struct helper_prefix address, uint8_t length)
{
    for (size_t i = length / 8; i < sizeof address.address; i++)
        address.address[i] &= (uint8_t)(i == length / 8 ? 0xFF00 >> length % 8 : 0);
    address.length = length;
    return address;
}

bool prefix_equal(const struct helper_prefix *a, const struct helper_prefix *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

bool prefix_covers(const struct helper_prefix *prefix, const struct helper_prefix *address)
{
    const struct helper_prefix cut = prefix_cut(*address, prefix->length);

    return prefix_equal(prefix, &cut);
}

bool prefix_is_sound(const struct helper_prefix *prefix)
{
    return fits(prefix) && prefix_covers(prefix, prefix);
}

bool is_link_local(const struct helper_prefix *address)
{
    static const struct helper_prefix link_local = {IPV6_BYTES, 10, {0xFE, 0x80}};

    return prefix_covers(&link_local, address);
}

void path_set_gateway(struct mirror_path *path, const struct helper_prefix *gateway)
{
    path->gateway_size =
        is_zero(gateway->address, gateway->address_size) ? 0 : gateway->address_size;
    memcpy(path->gateway, gateway->address, sizeof path->gateway);
}

struct helper_prefix path_gateway(const struct mirror_path *path)
{
    return host_prefix(path->gateway, (uint8_t)path->gateway_size);
}
