/* Requests for the kernel's addresses. links.h reads them. */
#ifndef RTM_RUN_NETLINK_KADDRESS_H
#define RTM_RUN_NETLINK_KADDRESS_H

#include "rtm-run/netlink/links.h"

/*
 * Writes a request to add the address with that mark, or with `replaces` to set its lifetimes. An
 * IPv4 address gets none, because its expiry would take along all that kaddress_delete spares.
 */
void kaddress_put_add(struct nlmsghdr *room, const struct helper_address *address, uint8_t protocol,
                      bool replaces);
/* Writes a request of the type RTM_DELADDR, or for IPv6 also RTM_GETADDR. */
void kaddress_put_key(struct nlmsghdr *room, uint16_t type, uint32_t index,
                      const struct link_address *address);

/*
 * Deletes the address, and nothing that Linux would take with it for its own convenience: the other
 * addresses of its subnet, and the routes over a link that is left without IPv4. Gives an errno, or
 * 0.
 */
int32_t kaddress_delete(struct mnl_socket *socket, const struct link *link,
                        const struct link_address *address);

#endif
