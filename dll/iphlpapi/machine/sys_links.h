/* The machine's links, from /proc/net/dev and /sys/class/net. */
#ifndef IPHLPAPI_MACHINE_SYS_LINKS_H
#define IPHLPAPI_MACHINE_SYS_LINKS_H

#include "iphlpapi/base/rows.h"

enum link_detail {
    LINK_NAMES,  /* and indexes, which are all that a route needs */
    LINK_STATES, /* everything */
};

/* Adds a `struct helper_link` for each, with its counters. */
bool sys_links_read(enum link_detail detail, struct rows *links);

#endif
