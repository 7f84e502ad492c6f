/* Removing the routes of protocol numbers that no run has any more. */
#ifndef RTM_RUN_OWNER_STALE_H
#define RTM_RUN_OWNER_STALE_H

#include "rtm-run/owner/lock.h"
#include "rtm-run/rib/rib.h"

struct leftovers {
    uint8_t own;                       /* a number that the caller has claimed */
    const struct rib *spared;          /* what this has installed stays; may be NULL */
    const struct placement *placement; /* of that */
    bool of_others_too;                /* of all numbers that can be claimed, and are not kept */
};

/* Gives how many it removed. The markers of others' numbers go too. */
uint32_t leftovers_remove(struct mnl_socket *socket, struct leftovers which);
/* A bit for each number that has any route. */
uint32_t protocols_in_use(void);

#endif
