/*
 * Each protocol's own thread, which makes all the calls of its life cycle with no lock held. The
 * router only tells it how things should be, and each such order replaces the last. So nothing
 * piles up while the protocol is blocked, and afterwards it hears only of the net change.
 */
#ifndef RTMHOST_PROTO_THREAD_H
#define RTMHOST_PROTO_THREAD_H

#include "rtmhost/proto/protocol.h"

/* How far a protocol should have come. */
enum goal {
    GOAL_NONE,
    GOAL_STARTED,
    GOAL_BOUND,    /* it has its interfaces */
    GOAL_COMPLETE, /* it has had StartComplete */
    GOAL_RUNNING,  /* it may be asked for autostatic updates */
    GOAL_UNBOUND,
    GOAL_STOPPED,
};

/* A new protocol, idle until it has a plan and a goal. */
struct protocol *driver_create(const struct protocol_config *config);

/* Takes ownership of `plan`. With `reloaded`, what the protocol has refused is offered again. */
void driver_post_plan(struct protocol *protocol, const struct plan *plan, bool reloaded);
void driver_post_goal(struct protocol *protocol, enum goal goal);

/* Notes that the last plan has other settings. It is behind until it has run with that plan. */
void driver_note_change(struct protocol *protocol);
bool driver_is_behind(const struct protocol *protocol);

/* Waits until all that was posted is done. False if one call has lasted for `seconds`. */
bool driver_await(const struct protocol *protocol, uint32_t seconds);

/* Has protocol_get_info called, with an index of 0 for the global data. One thread at a time. */
DWORD driver_get_info(struct protocol *protocol, uint32_t interface_index, struct bytes *info);

#endif
