/*
 * The router's state, and the routes that rtmhost itself keeps in rtm.dll's table.
 *
 * A `struct state` is a configuration and a list of interfaces. Neither ever changes: the router
 * puts a new one in its place, and the old one is freed when its last holder lets go. So any thread
 * can hold the state, and then read it for as long as it likes with no lock.
 *
 * After each change, own_routes.c works out from the state which routes there should be: those of
 * the interfaces' addresses, and each static route whose next hop can be reached. A gateway that is
 * on no link gets its hops from a learned route, which lookup.c finds. Each route becomes a `struct
 * own_route`, and table.c adds to and deletes from rtm.dll's table until that agrees with the list.
 */
#ifndef RTMHOST_ROUTES_STATE_H
#define RTMHOST_ROUTES_STATE_H

#include "rtmhost/config/config.h"

struct state {
    struct config *config;
    struct config *routing; /* whose routes are in force: `config`, unless that is on trial */
    struct interfaces *interfaces;
};

/* Makes the first state, which has no interfaces. */
void state_open(struct config *config);

struct state state_hold(void);

/* Zeroes `state`. A state that is zero already is left alone. */
void state_release(struct state *state);

/*
 * The setters take over their argument, which is on the heap. One thread at a time may call them.
 * A configuration on trial is for protocols alone, and the routes of the one before stay in force.
 */
void state_set_config(struct config *config, bool on_trial);
void state_set_interfaces(struct interfaces *interfaces);

/* If a protocol refuses any of a configuration on trial, the one before it will come back. */
static inline bool state_is_on_trial(const struct state *state)
{
    return state->routing != state->config;
}

/* The current configuration, which stays valid while the caller holds a lock of the router's. */
const struct config *state_config(void);

bool state_has_interface(uint32_t index);
uint32_t state_preference(enum family family, uint32_t protocol);

#endif
