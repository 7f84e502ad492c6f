/*
 * A run's hold on a protocol number, and what it inherits with it: the routes that its prefix has
 * kept, which it adopts, and those that killed runs left, which it removes.
 */
#ifndef RTM_RUN_OWNER_OWNER_H
#define RTM_RUN_OWNER_OWNER_H

#include "rtm-run/owner/lock.h"
#include "rtm-run/rib/offer.h"

struct tenure {
    struct mnl_socket *socket;
    struct claim claim;
    struct placement placement;
    struct marker marker; /* this run's, if it needs one */
    bool inherits;        /* an earlier run has kept routes under this number */
    uint32_t kept_metric; /* was that run's; its routes of other metrics were rows of IP Helper */
};

/* Takes the number under which the prefix has kept routes, or else the lowest that is free. */
void tenure_begin(struct tenure *tenure, struct mnl_socket *socket, const struct options *options);
/* Enters the kept routes in the RIB, one to each prefix. */
void tenure_adopt(const struct tenure *tenure, struct offers *offers);
/* Also removes the kept routes that were not adopted. True if it removed any. */
bool tenure_remove_leftovers(const struct tenure *tenure, const struct rib *rib);
/* Puts the marker back, if someone has removed it. */
void tenure_confirm(const struct tenure *tenure);
void tenure_end(struct tenure *tenure, bool leaves_routes);

/* For --flush: removes all that the prefix has kept in the table, and says how much that was. */
void tenure_flush(struct mnl_socket *socket, const struct options *options);

#endif
