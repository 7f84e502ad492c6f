/*
 * All that the lists of adapters show, and the caller's buffer in which such a list is laid out. An
 * inventory costs the same however many routes there are.
 */
#ifndef IPHLPAPI_LINKS_INVENTORY_H
#define IPHLPAPI_LINKS_INVENTORY_H

#include "iphlpapi/ask/ask.h"

enum inventory_part {
    WITH_ADDRESSES = 0x1,
    WITH_GATEWAYS = 0x2,
    WITH_SERVERS = 0x4,
    WITH_RESOLVER = 0x8,
    WITH_PREFIXES = 0x10, /* takes WITH_ADDRESSES */
};

struct inventory {
    /* The caller sets these three, and zeroes the rest. */
    uint32_t parts;     /* enum inventory_part */
    enum family family; /* may be FAMILY_ANY */
    uint32_t index;     /* of the one link that is wanted, or 0 for all */
    struct rows links;
    struct rows addresses;
    struct rows gateways; /* default routes, each family's best first */
    struct rows servers;
    struct rows prefixes;           /* the on-link rows that links and addresses bring, sorted */
    struct helper_servers resolver; /* the machine's */
};

/*
 * A link's servers of the inventory's family, and its domain. A link of the machine's has the
 * machine's DNS servers. With no link, those of all links come before the machine's.
 */
struct helper_servers inventory_servers(const struct inventory *inventory,
                                        const struct helper_link *link,
                                        enum helper_name_service service);
bool inventory_uses_dhcp(const struct inventory *inventory, const struct helper_link *link);

/*
 * A list is laid out twice: with no buffer to measure it, and then in the caller's. While it is
 * measured all pieces share the scratch, so a layout must never read what it wrote.
 */
struct layout {
    uint8_t *buffer;
    size_t size;
    _Alignas(uint64_t) uint8_t scratch[1024];
};

/* A zeroed piece, no larger than the scratch. */
void *layout_take(struct layout *layout, size_t size);
/* The same for an element of the array that begins the layout, whose size was set beforehand. */
void *layout_element(struct layout *layout, uint32_t position, size_t size);

typedef void layout_writer(struct layout *layout, const struct inventory *inventory,
                           const void *context);

/*
 * Reads the inventory, lays it out and frees it. Too small a buffer is ERROR_BUFFER_OVERFLOW, and
 * an empty layout is ERROR_NO_DATA.
 */
DWORD inventory_lay_out(const char *call, struct inventory *inventory, layout_writer *write,
                        const void *context, void *buffer, ULONG *size);

#endif
