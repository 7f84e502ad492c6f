/* The kernel's policy rules, which say in which tables a packet's route is sought. */
#ifndef RTM_RUN_NETLINK_RULES_H
#define RTM_RUN_NETLINK_RULES_H

#include <linux/fib_rules.h>

#include "lib/base/array.h"
#include "lib/net/prefix.h"
#include "rtm-run/netlink/netlink.h"

struct rule {
    uint32_t priority;
    uint8_t action; /* FR_ACT_TO_TBL and so on */
    uint32_t table;
    uint32_t target;           /* the priority to which FR_ACT_GOTO leads */
    int32_t suppressed_length; /* a match of up to this length is passed by; -1 for none */
    struct prefix destination;
    bool is_inverted;
    /*
     * Whether the other selectors fit an ordinary packet: one that this user's program sends, with
     * no mark, from a socket that is bound to nothing.
     */
    bool fits_ordinary;
};

struct rules {
    ARRAY_OF(struct rule); /* in the kernel's order */
};

/* Reads one family's rules anew. A kernel without policy routing has none. */
void rules_load(struct rules *rules, enum family family);

#endif
