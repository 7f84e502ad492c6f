/*
 * The name servers of links. Those of an own link's DNS go to the machine's resolver through the
 * agent of resolvconf.h, one request at a time. All others are only stored.
 */
#ifndef RTM_RUN_IFACE_DNS_H
#define RTM_RUN_IFACE_DNS_H

#include "rtm-run/iface/iface.h"

/* The caller embeds this, sets `done`, and gets it back. */
struct dns_waiter {
    void (*done)(struct dns_waiter *waiter, enum helper_status status);
};

/* `agent` is what resolvconf_start gave, or -1 if the run does not change the machine's DNS. */
void dns_open(struct ifaces *ifaces, int agent);
/* Returns once the agent has taken back all that it had set. */
void dns_close(struct ifaces *ifaces);

/* After HELPER_PENDING, the waiter gets the status in a later turn. A failure changes nothing. */
enum helper_status dns_set(struct ifaces *ifaces, const struct helper_servers *servers,
                           struct dns_waiter *waiter);
/* The waiter is about to be freed. Its request still goes ahead. */
void dns_abandon(struct ifaces *ifaces, const struct dns_waiter *waiter);
/* The link is being deleted. */
void dns_forget_link(struct ifaces *ifaces, const struct link *link);

#endif
