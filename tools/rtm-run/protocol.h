/*
 * Protocol numbers, by which each rtm-run knows its routes.
 *
 * A run holds one number of a range, by binding an abstract socket named after it. Such a name
 * belongs to the network namespace, as routes do, and is free again however its holder ends. So
 * routes whose number nobody holds were left by a run that was killed.
 */
#ifndef RTM_RUN_PROTOCOL_H
#define RTM_RUN_PROTOCOL_H

#include "netlink.h"

enum {
    FIRST_PROTOCOL = 160,
    PROTOCOL_COUNT = 16,
};

/* Holds the lowest free number until we exit, and removes what killed runs left. */
uint8_t protocol_acquire(struct mnl_socket *socket);

#endif
