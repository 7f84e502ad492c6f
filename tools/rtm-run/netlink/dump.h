/*
 * A dump of the kernel's routes, links or addresses, read a piece at a time.
 *
 * While IPv6 routes change, a dump of them can skip some where one piece ends and the next begins.
 * So each dump is cut into pieces of another size, and two seldom skip the same route.
 */
#ifndef RTM_RUN_NETLINK_DUMP_H
#define RTM_RUN_NETLINK_DUMP_H

#include "rtm-run/netlink/netlink.h"

/* A caller embeds this, and gets it back. */
struct message_visitor {
    void (*visit)(struct message_visitor *visitor, const struct nlmsghdr *message);
};

struct dump_subject {
    uint16_t type;  /* RTM_GETROUTE, RTM_GETLINK or RTM_GETADDR */
    uint8_t family; /* AF_UNSPEC for all */
    uint32_t table; /* 0 for all. Old kernels send all anyway. */
};

struct dump {
    struct mnl_socket *socket; /* NULL once it has ended */
    uint32_t piece_bytes;
    int32_t error; /* an errno, if it is not whole */
};

void dump_start(struct dump *dump, struct dump_subject subject);
/* Visits the next piece. False if that was the last. */
bool dump_step(struct dump *dump, struct message_visitor *visitor);
void dump_cancel(struct dump *dump);
/* From start to end. Gives the dump's error. */
int32_t dump_whole(struct dump_subject subject, struct message_visitor *visitor);

#endif
