/* Removing the routes of protocol numbers that no run has any more. */
#ifndef RTM_RUN_OWNER_STALE_H
#define RTM_RUN_OWNER_STALE_H

#include "rtm-run/owner/lock.h"
#include "rtm-run/rib/rib.h"

struct stale_routes {
    uint8_t own;                     /* a number that the caller has locked */
    const struct rib *spared;        /* what this has installed stays; may be NULL */
    const struct krt_params *params; /* of that */
    bool of_others_too;              /* of all numbers that can be locked, and are not kept */
};

/* Gives how many it removed. The records of others' numbers go too. */
uint32_t stale_remove(struct mnl_socket *socket, struct stale_routes which);
/* A bit for each number that has any route. */
uint32_t protocols_in_use(void);

#endif
