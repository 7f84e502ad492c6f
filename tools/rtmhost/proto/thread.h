/*
 * Each protocol's own thread, which makes all the calls of its life cycle with no lock held. The
 * router only tells it how things should be, and each such request replaces the last. So nothing
 * piles up while the protocol is blocked, and afterwards it hears only of the net change.
 */
#ifndef RTMHOST_PROTO_THREAD_H
#define RTMHOST_PROTO_THREAD_H

#include "rtmhost/proto/protocol.h"

/* How far a protocol should have come. */
enum target {
    TARGET_NONE,
    TARGET_STARTED,
    TARGET_BOUND,    /* it has its interfaces */
    TARGET_COMPLETE, /* it has had StartComplete */
    TARGET_RUNNING,  /* it may be asked for autostatic updates */
    TARGET_UNBOUND,
    TARGET_STOPPED,
};

/* A new protocol, idle until it has a state and a target. */
struct protocol *thread_create(const struct protocol_config *config);

/*
 * Posts the current state, whose configuration must have the protocol. With `reloaded`, what the
 * protocol has refused is offered again.
 */
void thread_post_state(struct protocol *protocol, bool reloaded);
void thread_post_target(struct protocol *protocol, enum target target);

/* Notes that the last state has new settings. The protocol is behind until it has run with them. */
void thread_note_change(struct protocol *protocol);
bool thread_is_behind(const struct protocol *protocol);

/* Waits until all that was posted is done. False if one call has lasted for `seconds`. */
bool thread_await(const struct protocol *protocol, uint32_t seconds);

/* Has protocol_get_info called, with an index of 0 for the global data. One thread at a time. */
DWORD thread_get_info(struct protocol *protocol, uint32_t interface_index, struct bytes *info);

#endif
