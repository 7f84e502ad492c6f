/*
 * The *agent* is a small process that gives an own link's DNS servers to resolvconf, as wg-quick
 * does. Under sudo it stays root, so it trusts rtm-run with nothing: it makes the link's name
 * itself, and checks every address and domain again. When its socket closes, as at a kill of
 * rtm-run, it takes back all that it has set.
 */
#ifndef RTM_RUN_IFACE_RESOLVCONF_H
#define RTM_RUN_IFACE_RESOLVCONF_H

#include "lib/wire/helper.h"

/* With no server in either list, the link's entry is taken back. */
struct resolver_request {
    uint32_t serial; /* of the link */
    struct helper_servers lists[FAMILY_COUNT];
};

struct resolver_reply {
    char fault[256]; /* empty after success */
};

/* Comes before privilege_reduce. Gives a socket, on which each request gets one reply. */
int resolvconf_start(void);
/* Returns once the agent has taken back its entries, and those of agents that were killed. */
void resolvconf_stop(int agent);

#endif
