/*
 * The protocols that run, and the calls into their DLLs.
 *
 * A `struct protocol` is one protocol of one family, from registering to its last message. Each has
 * a thread (thread.h), to which the router posts the latest `struct state` and a target such as
 * "started". The thread makes the calls that get the protocol there. A `struct binding`
 * (bindings.h) records what the protocol has been told about one interface. Data goes to a DLL in a
 * `struct info_buffer`. The DLL calls back through the functions of support.h.
 *
 * A protocol adds its routes to rtm.dll by itself. They pass through here only after an autostatic
 * update, when the thread has routes/own_routes.c copy them.
 *
 * Only a protocol's own thread calls the functions below, unless they say otherwise.
 */
#ifndef RTMHOST_PROTO_PROTOCOL_H
#define RTMHOST_PROTO_PROTOCOL_H

#include <stdatomic.h>

#include "rtmhost/base/log.h"
#include "rtmhost/base/watchdog.h"
#include "rtmhost/routes/state.h"

enum protocol_phase {
    PHASE_IDLE,     /* not started yet */
    PHASE_STARTING, /* until StartComplete */
    PHASE_RUNNING,
    PHASE_STOPPING,
    PHASE_STOPPED, /* also if it could not be started */
};

/*
 * Data for a protocol. The protocol gets a copy, which it may keep and write to until it is given
 * new data. The original is kept to tell whether a reload changes anything.
 */
struct info_buffer {
    struct bytes original;
    uint8_t *copy;
    uint32_t revision;
};

struct binding;
struct thread;

/* A protocol is never freed, because its DLL's threads may run on after it has stopped. */
struct protocol {
    /* Any thread may read the members of this group. `calls` is fixed once the protocol is live. */
    struct protocol *_Atomic next;
    enum family family;
    uint32_t id;
    struct protocol_title title;
    struct thread *thread;
    struct watch watch;
    MPR_ROUTING_CHARACTERISTICS calls;
    _Atomic enum protocol_phase phase;
    atomic_bool failed;     /* to start or to stop */
    atomic_bool incomplete; /* the protocol has refused an interface that it was given */
    _Atomic DWORD refusal;  /* of new data, since the router last cleared this */

    HANDLE event;
    struct state state;                   /* the latest that its thread has taken */
    const struct protocol_config *config; /* its own part of that state */
    struct info_buffer info;
    struct info_buffer refused; /* global data; meanwhile the protocol has no interfaces */
    struct {
        ARRAY_OF(struct binding);
    } bindings;
};

/*
 * The first of the protocols, in the order in which they were started. Only the router changes the
 * list. Any thread may walk it with no lock, because a protocol that is unlinked stays valid.
 */
extern struct protocol *_Atomic protocols;

/* Makes a call to the protocol, logs a failure, and gives the status. */
#define CALL(protocol, call, interface, expression)                                          \
    protocol_check(protocol, WATCHED(&(protocol)->watch, call, interface, expression), call, \
                   interface)

/* Registers and starts the protocol, or logs why not. */
void protocol_start(struct protocol *protocol, SUPPORT_FUNCTIONS *support);
void protocol_complete_start(struct protocol *protocol);

/* Passes on data for an interface, or with NULL global data, unless it is `current` already. */
DWORD protocol_set_info(struct protocol *protocol, const struct interface *interface,
                        struct info_buffer *current, const struct data *data);

/* Asks for the protocol's data for an interface, or with NULL for its global data. */
DWORD protocol_get_info(struct protocol *protocol, const struct interface *interface,
                        struct bytes *info);

/* A protocol that will say later that it has stopped is left in PHASE_STOPPING. */
void protocol_stop(struct protocol *protocol);

/* Whether the protocol has started and not yet stopped. For any thread. */
bool protocol_is_live(const struct protocol *protocol);

/* For any thread. */
void protocol_say(const struct protocol *protocol, enum severity severity, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Logs `status` unless it is NO_ERROR, and returns it. `interface` may be NULL. */
DWORD protocol_check(const struct protocol *protocol, DWORD status, const char *call,
                     const char *interface);

struct info_buffer info_buffer_of(const struct data *data);
bool info_buffer_is_current(const struct info_buffer *buffer, const struct data *data);
void info_buffer_replace(struct info_buffer *buffer, struct info_buffer next);
void info_buffer_free(struct info_buffer *buffer);

#endif
