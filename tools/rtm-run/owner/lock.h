/*
 * Protocol numbers, by which each rtm-run knows its routes. Routes whose number nobody locks, and
 * nobody keeps, were left by a run that was killed.
 *
 * A run locks a number with a netlink socket whose port names it, and which is in a group that
 * only CAP_NET_ADMIN can join. /proc/net/netlink shows both. Such a lock belongs to the network
 * namespace, as routes do, ends however its holder does, and cannot be made without the capability.
 *
 * rtm-run 0.2.0 binds an abstract socket named after its number instead, which anybody can do. A
 * run binds that name too, and avoids numbers whose name is taken for as long as it has another
 * choice.
 *
 * What must outlast a run is a record: a route with its number, in a table that no rule uses. So it
 * lasts exactly as long as the routes that it speaks for, and takes the capability to write.
 */
#ifndef RTM_RUN_OWNER_LOCK_H
#define RTM_RUN_OWNER_LOCK_H

#include "rtm-run/netlink/netlink.h"

enum {
    FIRST_PROTOCOL = 160,
    PROTOCOL_COUNT = 16,
    KEPT_TABLE = 0x72746d, /* "rtm" */
    SETTINGS_TABLE,        /* see settings.h */
    /* The owner in the record of a run that could not bind its name, and keeps nothing. */
    NO_OWNER = 0,
};

struct record {
    bool exists;
    uint32_t owner; /* stands for a Wine prefix and a table; it is the route's address */
    uint32_t metric;
};

struct lock {
    uint8_t protocol;
    struct mnl_socket *socket; /* NULL if nothing is locked */
    int name;                  /* the abstract socket, or -1 */
};

/* False if a run has it, or if its name is taken and `needs_name` is set. */
bool lock_take(struct lock *lock, uint8_t protocol, bool needs_name);
void lock_release(struct lock *lock);

void records_read(struct record records[PROTOCOL_COUNT]);
/* Writing one that is there does no harm. */
void record_write(struct mnl_socket *socket, uint8_t protocol, const struct record *record);
void record_remove(struct mnl_socket *socket, uint8_t protocol, const struct record *record);

static inline bool is_protocol_of_runs(uint8_t protocol)
{
    return protocol >= FIRST_PROTOCOL && protocol < FIRST_PROTOCOL + PROTOCOL_COUNT;
}

/* A dry run has the number 0, and no route is its own. */
static inline bool is_protocol_of(const struct krt_params *params, uint8_t protocol)
{
    return protocol == params->protocol && protocol != 0;
}

#endif
