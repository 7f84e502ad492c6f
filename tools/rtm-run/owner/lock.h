/*
 * The lock on a protocol number is a netlink socket whose port names the number, and which is in a
 * group that only CAP_NET_ADMIN can join. /proc/net/netlink shows both. So a lock belongs to the
 * network namespace, as routes do, ends however its holder does, and takes the capability to make.
 */
#ifndef RTM_RUN_OWNER_LOCK_H
#define RTM_RUN_OWNER_LOCK_H

#include "rtm-run/netlink/netlink.h"

enum {
    FIRST_PROTOCOL = 160,
    PROTOCOL_COUNT = 16,
};

/* NULL if a run has the number. Closing the socket releases the lock. */
struct mnl_socket *lock_protocol(uint8_t protocol);
bool protocol_is_locked(uint8_t protocol);

/* The numbers of ended runs, each locked while its remains go, so that no run takes it meanwhile.
 */
struct seizure {
    bool was_tried[PROTOCOL_COUNT];
    struct mnl_socket *locks[PROTOCOL_COUNT];
};

/* Whether the number is seized. `lock` is such as lock_protocol, and is called once for a number.
 */
bool seize(struct seizure *seizure, uint8_t protocol, struct mnl_socket *(*lock)(uint8_t));
void seizure_end(const struct seizure *seizure);

/*
 * Keeps the runs of a network namespace from acting on each other's records at once. Closing the
 * descriptor ends the turn. Any user could hold it, so after a brief wait the caller goes ahead.
 */
int await_turn_among_runs(void);

static inline bool is_protocol_of_runs(uint8_t protocol)
{
    return protocol >= FIRST_PROTOCOL && protocol < FIRST_PROTOCOL + PROTOCOL_COUNT;
}

#endif
