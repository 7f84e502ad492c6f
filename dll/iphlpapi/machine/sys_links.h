/* The machine's links, from /proc/net/dev and /sys/class/net. */
#ifndef IPHLPAPI_MACHINE_SYS_LINKS_H
#define IPHLPAPI_MACHINE_SYS_LINKS_H

#include "iphlpapi/base/rows.h"

/* Adds a `struct helper_link` for each, with its counters. */
bool sys_links_read(struct rows *links);

#endif
