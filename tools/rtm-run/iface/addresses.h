/*
 * The addresses that programs add. Each carries the run's protocol number as its mark, by which the
 * next run finds what a killed one has left. Where the kernel keeps no mark, a record does that
 * job.
 */
#ifndef RTM_RUN_IFACE_ADDRESSES_H
#define RTM_RUN_IFACE_ADDRESSES_H

#include "rtm-run/iface/iface.h"

enum {
    MAX_ADDED_ADDRESSES = 4096 /* on one link */
};

struct helper_address address_describe(const struct link *link, const struct link_address *address);
/* NULL if the link lacks the address. */
const struct link_address *address_find(const struct link *link, const struct prefix *address);

enum helper_status address_create(struct ifaces *ifaces, struct helper_address address);
enum helper_status address_set(struct ifaces *ifaces, struct helper_address address);
enum helper_status address_delete(struct ifaces *ifaces, const struct helper_address *key);
/* The link has lost the address. */
void address_forget(struct ifaces *ifaces, const struct link *link,
                    const struct link_address *address);

/* Renews or releases a TAP's `lease`. */
enum helper_status address_use_lease(struct ifaces *ifaces, uint32_t index, bool is_in_use);
/* These two are for an own link, which then has its lease's address just if its DHCP is on. */
enum helper_status address_follow_dhcp(struct ifaces *ifaces, uint32_t index);
enum helper_status address_offer_lease(struct ifaces *ifaces, uint32_t index,
                                       const struct helper_address *lease);

/* The function of `expiry`: removes the added addresses whose valid lifetime is over. */
void addresses_expire(struct task *task);
/* Removes the addresses that the run has added to the machine's links. */
void addresses_undo(struct ifaces *ifaces);
/* Removes those that killed runs have left. `own` is the caller's protocol number, or 0. */
void addresses_recover(struct mnl_socket *socket, uint8_t own);

#endif
