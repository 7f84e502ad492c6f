/*
 * The running protocols as a whole: starting them, stopping them, and telling them of changes.
 *
 * The router is the only writer of the state (routes/state.h) and of the list `protocols`. A change
 * comes from listing the interfaces, or is a new configuration (reconfigure.c). Either way the
 * router sets the state, has the manager's routes worked out again, and then posts the state to
 * each protocol's thread. So a protocol that hears of an address finds the route to its subnet in
 * the table.
 *
 * The router waits for one protocol before it turns to the next, so that they start and stop in
 * order, but it does not wait for one that is blocked. Except for router_poll, the functions here
 * are for the thread that has called router_lock.
 */
#ifndef RTMHOST_ROUTER_ROUTER_H
#define RTMHOST_ROUTER_ROUTER_H

#include "rtmhost/proto/protocol.h"

/* Gives one thread the right to change the configuration, and to start and stop protocols. */
void router_lock(void);
void router_unlock(void);

/* Starts the configuration's protocols. False if there are some, and every one has failed. */
bool router_start(void);

/* False if any protocol failed to start or to stop. */
bool router_stop(void);

/* Starting and stopping one protocol of the configuration. Both return a Windows error code. */
DWORD router_launch(const struct protocol_config *config);
DWORD router_retire(struct protocol *protocol);

/* NULL if the protocol has stopped, or was never started. */
struct protocol *router_find(enum family family, uint32_t id);

/* Does state_set_config, and tells the protocols without waiting. `reloaded` is thread.h's. */
void router_set_config(struct config *config, bool on_trial, bool reloaded);

/* Names the routes and the protocols that wait for an interface. */
void router_report_waiting(void);

/*
 * Follows changes to the interfaces, and to the routes that gateways rely on. For one thread.
 * Returns the error of listing the interfaces, which then stay as they were.
 */
DWORD router_poll(void);

/* reconfigure.c: changing the configuration while the router runs. Call router_lock first. */

/*
 * Takes over an edited configuration, and starts and stops no protocol. If a protocol refuses its
 * part, the old configuration comes back and the protocol's status is returned. ERROR_TIMEOUT also
 * means that the edit is in force, but a blocked protocol has yet to hear of it.
 */
DWORD reconfigure_edit(struct config *config);

/* Loads the configuration again. Logs the outcome, and returns whether all of it is in effect. */
bool reconfigure_reload(void);

#endif
