/* The items of which answers and changes consist, whether they come from a run or from /proc. */
#ifndef IPHLPAPI_ITEM_H
#define IPHLPAPI_ITEM_H

#include <stdbool.h>

#include "lib/wire/helper.h"

enum {
    IPV4_BYTES = 4,
    IPV6_BYTES = 16,
};

/* Only as many bytes as item_size gives for its kind may be there. */
union item {
    struct helper_route route;
    struct helper_best best;
    struct helper_interface interface;
    struct helper_address address;
};

/* 0 for a kind that has no items. */
size_t item_size(enum helper_kind kind);
/* Whether its sizes and lengths are possible ones. */
bool item_is_sound(enum helper_kind kind, const union item *item);
uint8_t item_address_size(enum helper_kind kind, const union item *item);

/* These order two items by their keys, for qsort. */
int route_order(const void *first, const void *second);
int interface_order(const void *first, const void *second);
int address_order(const void *first, const void *second);

static inline int number_order(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

bool is_zero(const uint8_t *bytes, size_t size);
struct helper_prefix host_prefix(const uint8_t *address, uint8_t size);
/* The first `length` bits of an address. */
struct helper_prefix prefix_cut(struct helper_prefix address, uint8_t length);
/* False if it is too long, or has host bits. */
bool prefix_is_sound(const struct helper_prefix *prefix);
bool prefix_equal(const struct helper_prefix *a, const struct helper_prefix *b);
bool prefix_covers(const struct helper_prefix *prefix, const struct helper_prefix *address);
bool is_link_local(const struct helper_prefix *address);

/* An address of zeros leaves the path on its link. */
void path_set_gateway(struct mirror_path *path, const struct helper_prefix *gateway);
struct helper_prefix path_gateway(const struct mirror_path *path);

#endif
