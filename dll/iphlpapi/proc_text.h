/* The lines of Linux's files under /proc/net. Each parser is false for a line that gives no item.
 */
#ifndef IPHLPAPI_PROC_TEXT_H
#define IPHLPAPI_PROC_TEXT_H

#include "lib/wire/helper.h"

/* This file is there only if the kernel has IPv6. */
#define PROC_IPV6_ADDRESSES "/proc/net/if_inet6"

enum {
    LINK_NAME_BYTES = 16
};

/* A unicast route, whose interface is known only by name. */
struct proc_route {
    struct helper_route route;
    char link[LINK_NAME_BYTES];
};

/* Of `route`, `ipv6_route` and `if_inet6`. */
bool proc_parse_ipv4_route(const char *line, struct proc_route *parsed);
bool proc_parse_ipv6_route(const char *line, struct proc_route *parsed);
bool proc_parse_ipv6_address(const char *line, struct helper_address *address);

/* A row as the kernel would have it. */
struct helper_route kernel_route(struct prefix prefix, const struct prefix *gateway,
                                 uint32_t metric);

#endif
