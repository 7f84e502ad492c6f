/* The interfaces, with their names and addresses, as they were at one moment. */
#ifndef IP_COMMON_LINKS_H
#define IP_COMMON_LINKS_H

#include "routes.h"

enum {
    LINK_NAME_SIZE = 384, /* Windows' 127 characters, in UTF-8 */
    MAC_BYTES = 6,
};

struct link {
    uint32_t index;
    char name[LINK_NAME_SIZE];
    GUID guid;
    bool is_loopback;
    bool is_of_run; /* a tunnel of the run's, and not a link of the machine's */
    bool enabled;
    uint64_t bytes_in;
    uint64_t bytes_out;
    bool has_mac;
    uint8_t mac[MAC_BYTES];
    struct {
        uint32_t metric;
        uint32_t mtu;
        bool connected;
    } of[FAMILY_COUNT];
};

/* The table's on-link rows, which are listed only when a gateway's link is first in doubt. */
struct on_link_rows {
    bool were_read;
    struct ip_routes routes;
};

struct links {
    struct link *at; /* sorted by index */
    size_t count;
    MIB_UNICASTIPADDRESS_TABLE *addresses;
    struct on_link_rows *on_link; /* for each family */
};

/* Call links_free afterwards, even if this fails. */
DWORD links_read(struct links *links);
void links_free(struct links *links);

/* NULL if there is no such link. Letter case matters only between names that are otherwise alike.
 */
const struct link *link_at(const struct links *links, uint32_t index);
const struct link *link_named(const struct links *links, const char *name);

/* The interface's address on the gateway's subnet, or else its first of the family, or zero. */
struct prefix address_towards(const struct links *links, const struct ip_route *route);

/*
 * The interface that has the gateway on its subnet, or else behind an on-link row other than a
 * default route. 0 if there is none, or if the gateway is link-local and there are several.
 */
uint32_t interface_reaching(const struct links *links, const struct prefix *gateway);

/* On-link if `gateway` is the interface's own address, and otherwise `gateway`. */
struct prefix plain_gateway(const struct links *links, uint32_t index,
                            const struct prefix *gateway);

bool route_has_gateway(const struct links *links, const struct ip_route *route,
                       const struct prefix *gateway);

/* The route's metric plus its interface's. */
uint32_t complete_metric(const struct links *links, const struct ip_route *route);

/*
 * Sorts items of `size` bytes that each begin with a struct ip_route: by prefix, and then the best
 * first. If `links` is NULL, the interfaces' metrics do not count.
 */
void sort_routes(const struct links *links, void *routes, size_t count, size_t size);

#endif
