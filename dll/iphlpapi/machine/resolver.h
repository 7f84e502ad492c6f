/* The machine's own name servers, from /etc/resolv.conf. */
#ifndef IPHLPAPI_MACHINE_RESOLVER_H
#define IPHLPAPI_MACHINE_RESOLVER_H

#include "lib/wire/helper.h"

/* Fills in the servers, which may be of either family, and the domain. */
void resolver_read(struct helper_servers *servers);

/* Adds a server to the list, unless it is there. False if there is no room. */
bool servers_add(struct helper_servers *servers, const struct prefix *address);
/* Reads a word that is an address. An IPv6 one may have a zone, which is dropped. */
bool server_parse(const char *word, struct prefix *address);

#endif
