/* The lines of Linux's files under /proc/net. Each parser is false for a line that gives no item.
 */
#ifndef IPHLPAPI_MACHINE_PROC_TEXT_H
#define IPHLPAPI_MACHINE_PROC_TEXT_H

#include "iphlpapi/base/linux.h"
#include "lib/wire/helper.h"

/* This file is there only if the kernel has IPv6. */
#define PROC_IPV6_ADDRESSES "/proc/net/if_inet6"

/* `ipv6_route` has one routing table after another, and each ends with its routes to ::/0. */
enum proc_place {
    PROC_WITHIN_TABLE,
    PROC_DEFAULT_ROUTE,
    PROC_NO_DEFAULT_ROUTE, /* the kernel's placeholder, in a table that has none */
};

/* A unicast route, whose interface is known only by name. */
struct proc_route {
    struct helper_route route;
    char link[LINK_NAME_BYTES];
    enum proc_place place; /* set even if the line gives no item */
};

/* Of `route`, `ipv6_route` and `if_inet6`. */
bool proc_parse_ipv4_route(const char *line, struct proc_route *parsed);
bool proc_parse_ipv6_route(const char *line, struct proc_route *parsed);
bool proc_parse_ipv6_address(const char *line, struct helper_address *address);

/* Of `arp`. The neighbour's interface is known only by name. */
bool proc_parse_neighbour(const char *line, struct helper_neighbour *neighbour,
                          char link[LINK_NAME_BYTES]);
/* Of `dev`. It gives a link's Linux name and its counters. */
bool proc_parse_traffic(const char *line, struct helper_link *link);
/* Reads as much of a hardware address, such as 02:00:00:00:00:14, as fits. Gives its length. */
uint8_t proc_parse_mac(const char *text, uint8_t *mac, uint8_t capacity);

#endif
