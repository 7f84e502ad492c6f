/* A link's DHCP, gateways and name servers, as IP Helper has them. Each DWORD is a Windows error.
 */
#ifndef NETSH_LINK_CONFIG_H
#define NETSH_LINK_CONFIG_H

#include "ip-common/links.h"
#include "ip-common/netsh_command.h"

enum {
    MAX_SERVERS = HELPER_MAX_SERVERS
};

/* The servers that were set for a link, and not those that the machine has anyway. */
struct servers {
    size_t count;
    struct prefix at[MAX_SERVERS];
    enum netsh_register registration; /* for DNS only */
};

/* The caller frees the list, even after a failure. */
DWORD adapters_read(IP_ADAPTER_ADDRESSES **adapters);
/* NULL if the link has gone. */
const IP_ADAPTER_ADDRESSES *adapter_of(const IP_ADAPTER_ADDRESSES *adapters,
                                       const struct link *link);

/* The IPv4 default routes of all links, whose next hops are the links' gateways. */
DWORD gateways_read(struct ip_routes *routes);

DWORD dns_read(const struct link *link, enum family family, struct servers *servers);
DWORD dns_write(const struct link *link, enum family family, const struct servers *servers);
DWORD wins_read(const struct link *link, struct servers *servers);
DWORD wins_write(const struct link *link, const struct servers *servers);

#endif
