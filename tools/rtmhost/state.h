/*
 * What the manager's thread shares with the threads of protocols, which call support functions.
 * Only the manager's thread writes it, so that thread reads it freely. Others read it under the
 * lock, which nobody holds while calling rtm.dll or a protocol.
 */
#ifndef RTMHOST_STATE_H
#define RTMHOST_STATE_H

#include "config.h"
#include "interfaces.h"

struct state {
    SRWLOCK lock;
    struct config config;
    struct interfaces interfaces;
    uint32_t router_id; /* fixed before any protocol starts */
};

extern struct state state;

/* These take the lock. */
bool state_has_interface(uint32_t index);
uint32_t state_preference(enum family family, uint32_t protocol);

/* These take ownership of the new value, and free the old. */
void state_set_config(const struct config *config);
void state_set_interfaces(const struct interfaces *interfaces);

#endif
