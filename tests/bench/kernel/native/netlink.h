/* The kernel's IPv4 table by bare netlink: the peer's way to change it, and the meter's to see it.
 */
#ifndef BENCH_KERNEL_NETLINK_H
#define BENCH_KERNEL_NETLINK_H

#include "harness/networks.h"

enum {
    POLL_US = 5000
};

void netlink_open(void);

/* Each is done when it returns. */
void add_barely(const struct networks *networks);
void delete_barely(const struct networks *networks);
void toggle_probe_barely(void);

/* Dumps the table, and counts all but the routes that the kernel made itself. */
uint32_t routes_in_kernel(void);
bool probe_is_in_kernel(void);
/* Waits until the kernel has them all, and gives the time at which it had. */
double await_table(const struct networks *networks);

/* Between these two, await_announcement returns once for each change of a route. */
void announcements_open(void);
void announcements_close(void);
void await_announcement(void);

#endif
