/*
 * A run's hold on a protocol number, and what it inherits with it: the routes that its prefix has
 * kept, which it adopts, and those that killed runs left, which it removes.
 */
#ifndef RTM_RUN_OWNER_OWNER_H
#define RTM_RUN_OWNER_OWNER_H

#include "rtm-run/owner/lock.h"
#include "rtm-run/rib/offer.h"

struct owner {
    struct mnl_socket *socket;
    struct lock lock;
    struct krt_params params;
    struct record record; /* this run's, if it needs one */
    bool inherits;        /* an earlier run has kept routes under this number */
    uint32_t kept_metric; /* was that run's; its routes of other metrics were rows of IP Helper */
};

/* Takes the number under which the prefix has kept routes, or else the lowest that is free. */
void owner_begin(struct owner *owner, struct mnl_socket *socket, const struct options *options);
/* Enters the kept routes in the RIB, one to each prefix. */
void owner_adopt(const struct owner *owner, struct rib *rib);
/* Also removes the kept routes that were not adopted. True if it removed any. */
bool owner_remove_stale(const struct owner *owner, const struct rib *rib);
/* Puts the record back, if someone has removed it. */
void owner_confirm(const struct owner *owner);
void owner_end(struct owner *owner, bool leaves_routes);

/* For --flush: removes all that the prefix has kept in the table, and says how much that was. */
void owner_flush(struct mnl_socket *socket, const struct options *options);

#endif
