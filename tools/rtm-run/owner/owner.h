/*
 * Which of the kernel's routes are this run's. Each run in a network namespace has one of sixteen
 * protocol numbers, and every route that it installs carries that number.
 *
 * `struct owner` holds the number's lock (lock.h) for as long as the run lives. Under --keep it
 * also writes a `struct record` (records.h), which reserves the number for the run's Wine prefix
 * and table once the run has ended.
 *
 * So a route of such a number is a live run's if the number is locked, and else a kept one if the
 * number has a record. The next run that keeps for the same prefix and table takes that number, and
 * adopts the route. Any other route is stale: a killed run left it, and the next run removes it.
 *
 * A run has a *kill switch* while a default route of the machine's is out of use, and writes a
 * record of that too. So its routes outlast a kill, and packets do not leak. The Wine prefix's next
 * run removes them, unless it keeps its routes and so adopts them.
 */
#ifndef RTM_RUN_OWNER_OWNER_H
#define RTM_RUN_OWNER_OWNER_H

#include "rtm-run/netlink/kroute.h"
#include "rtm-run/owner/lock.h"
#include "rtm-run/owner/records.h"
#include "rtm-run/rib/rib.h"

struct owner {
    struct mnl_socket *socket;
    struct mnl_socket *lock;
    struct krt_params params;
    struct record record;      /* this run's; all zeros unless it keeps its routes */
    struct record inherited;   /* the earlier run's; all zeros if there are no kept routes */
    struct record kill_switch; /* all zeros while there is none */
};

/* Takes the number under which the prefix has kept routes, or else the lowest that is free. */
void owner_begin(struct owner *owner, struct mnl_socket *socket, const struct options *options);
/* Also removes the kept routes that the RIB has not adopted. True if it removed any route. */
bool owner_remove_stale(const struct owner *owner, const struct rib *rib);
/* Puts the run's records back, if someone has removed them. */
void owner_confirm(const struct owner *owner);
void owner_set_kill_switch(struct owner *owner, bool is_on);
/* Whether the route is a half that the earlier run has kept. */
bool owner_kept_half(const struct owner *owner, const struct kroute *kroute);
void owner_end(struct owner *owner, bool leaves_routes);

/* For --flush: removes all that the prefix has kept in the table, and says how much that was. */
void owner_flush(struct mnl_socket *socket, const struct options *options);

/* The dest whose route has the prefix, table and metric of this one, or is waiting to; or NULL. */
struct dest *kroute_dest(const struct kroute *kroute, const struct krt_params *params,
                         const struct rib *rib);

static inline bool owner_inherits(const struct owner *owner)
{
    return owner->inherited.protocol != 0;
}

/* A dry run has the number 0, and no route is its own. */
static inline bool is_protocol_of(const struct krt_params *params, uint8_t protocol)
{
    return protocol == params->protocol && protocol != 0;
}

/* Only a default route's overlay can have upper halves. */
static inline bool kroute_is_half(const struct kroute *kroute, const struct krt_params *params)
{
    return is_protocol_of(params, kroute->protocol) && kroute->table == RT_TABLE_MAIN &&
           kroute->prefix.length > 0 && kroute->metric > worst_metric_of_rows(&kroute->prefix) &&
           kroute->metric != params->metric;
}

#endif
