/*
 * The running protocols as a whole: starting them, stopping them, and telling them of changes.
 *
 * The router waits for one protocol before it turns to the next, so that they start and stop in
 * order, but it does not wait for one that is blocked. Except for router_set_interfaces, these are
 * for the thread that has called router_lock.
 */
#ifndef RTMHOST_ROUTER_ROUTER_H
#define RTMHOST_ROUTER_ROUTER_H

#include "rtmhost/proto/protocol.h"

enum change {
    CHANGE_EDIT,
    CHANGE_RELOAD, /* also offers again what was refused, and asks again for autostatic updates */
};

enum verdict {
    VERDICT_APPLIED,
    VERDICT_INCOMPLETE, /* it is in force, but a protocol goes without an interface */
    VERDICT_STOPPED,    /* it is in force, but has new settings for a protocol that has stopped */
    VERDICT_PENDING,    /* it is in force, but a protocol is blocked and has yet to hear of it */
    VERDICT_REFUSED,    /* the configuration before it is back */
};

struct outcome {
    enum verdict verdict;
    DWORD refusal; /* the protocol's status, with VERDICT_REFUSED */
};

/* Gives one thread the right to change the configuration, and to read it without state.lock. */
void router_lock(void);
void router_unlock(void);

/* Starts the protocols of state.config. False if there are some, and every one has failed. */
bool router_start(void);

/* False if any protocol failed to start or to stop. */
bool router_stop(void);

/* Takes ownership of `config`. It starts and stops no protocol. */
struct outcome router_reconfigure(struct config *config, enum change change);

/* Starts a protocol of state.config that is not running. Returns a Windows error code. */
DWORD router_launch(const struct protocol_config *config);

/* Returns a Windows error code. */
DWORD router_retire(struct protocol *protocol);

/* NULL if it has stopped, or was never started. */
struct protocol *router_find(enum family family, uint32_t id);

/* Names the routes and the protocols that wait for an interface. */
void router_report_waiting(void);

/* Takes ownership of `interfaces`. For the one thread that polls. */
void router_set_interfaces(const struct interfaces *interfaces);

#endif
