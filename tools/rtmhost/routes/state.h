/*
 * What the router shares with the threads of protocols, which call support functions. router.c
 * makes the changes, and may read freely. Others read under the lock, which nobody holds while
 * calling rtm.dll or a protocol.
 */
#ifndef RTMHOST_ROUTES_STATE_H
#define RTMHOST_ROUTES_STATE_H

#include "rtmhost/proto/protocol.h"

struct state {
    SRWLOCK lock;
    struct config config;
    const struct config *routing; /* whose routes are in force: `config`, unless that is on trial */
    struct interfaces interfaces;
    struct {
        ARRAY_OF(struct protocol *);
    } protocols;        /* in the order in which they were started */
    uint32_t router_id; /* fixed before any protocol starts */
};

extern struct state state;

/* All of these take the lock. */
bool state_has_interface(uint32_t index);
uint32_t state_preference(enum family family, uint32_t protocol);

/* A live protocol with this id, IPv4's before IPv6's. */
const struct protocol *state_find_protocol(uint32_t id);

void state_add_protocol(struct protocol *protocol);
void state_remove_protocol(enum family family, uint32_t id);

/* Exchanges the configuration with `*config`. With `on_trial`, the old one's routes stay in force.
 */
void state_swap_config(struct config *config, bool on_trial);
void state_end_trial(void);

/* Takes ownership of the new value, and frees the old. */
void state_set_interfaces(const struct interfaces *interfaces);

#endif
