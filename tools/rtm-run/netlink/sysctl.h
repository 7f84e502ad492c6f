/* Reading and writing one setting of a link in the kernel. */
#ifndef RTM_RUN_NETLINK_SYSCTL_H
#define RTM_RUN_NETLINK_SYSCTL_H

#include <net/if.h>

#include "rtm-run/base/common.h"

/* These numbers are in the records of owner/records.h, so they cannot change. */
enum setting {
    SETTING_MTU = 1,
    SETTING_IPV4_FORWARDING = 2,
    SETTING_IPV6_FORWARDING = 3,
    SETTING_REDIRECTS = 4, /* accept_redirects, which Linux changes along with IPv4 forwarding */
    SETTING_FORCED_FORWARDING, /* of IPv6 on one link, since Linux 6.17; in no record */
    SETTING_ACCEPT_RA,         /* 1 holds only while the link does not forward, and 2 always */
    /* No record has these. */
    SETTING_IPV4_PROMOTES,        /* promote_secondaries */
    SETTING_IPV6_KEEPS_ADDRESSES, /* keep_addr_on_down */
    SETTING_IPV6_DISABLED,
    SETTING_IPV4_NEEDS_CARRIER, /* ignore_routes_with_linkdown */
    SETTING_IPV6_NEEDS_CARRIER,
};

/* In place of a link's index: the kernel's "all" and "default". */
#define ALL_LINKS UINT32_C(0)
#define NEW_LINKS UINT32_MAX

struct setting_key {
    enum setting setting;
    uint32_t index;
};

struct setting_name {
    char chars[64 + IF_NAMESIZE];
};

/* As sysctl or ip would call it. */
struct setting_name setting_name(struct setting_key key);
/* 0 if the kernel has no such setting. */
uint32_t setting_read(struct setting_key key);
/* False with errno, which is ENXIO if the link has gone. Links' forced forwarding stays. */
bool setting_write(struct setting_key key, uint32_t value);

bool kernel_has_ipv6(void);

#endif
