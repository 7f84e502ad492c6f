/*
 * One protocol's life, from registering to its last message. Only its own thread (driver.h) calls
 * these functions, unless they say otherwise.
 */
#ifndef RTMHOST_PROTO_PROTOCOL_H
#define RTMHOST_PROTO_PROTOCOL_H

#include <stdatomic.h>

#include "rtmhost/base/log.h"
#include "rtmhost/base/watchdog.h"
#include "rtmhost/config/config.h"

enum protocol_phase {
    PHASE_IDLE,     /* not started yet */
    PHASE_STARTING, /* until StartComplete */
    PHASE_RUNNING,
    PHASE_STOPPING,
    PHASE_STOPPED, /* or it could not be started */
};

/*
 * Data for a protocol. The protocol gets a copy, which it may keep and write to until it is given
 * new data. The original is kept to tell whether a reload changes anything.
 */
struct lent_info {
    struct bytes original;
    uint8_t *copy;
    uint32_t revision;
};

/* All that a protocol should know at one moment. It is a copy, and so needs no lock. */
struct plan {
    struct protocol_config config;
    struct interfaces interfaces;
    bool on_trial; /* if the protocol refuses any of it, the plan before it will come back */
};

struct binding;
struct driver;

/* It is never freed, because a DLL's threads may run on after it has stopped. */
struct protocol {
    /* Any thread may read these. `calls` is fixed once the protocol is live. */
    enum family family;
    uint32_t id;
    struct protocol_title title;
    struct driver *driver;
    struct watch watch;
    MPR_ROUTING_CHARACTERISTICS calls;
    _Atomic enum protocol_phase phase;
    atomic_bool failed;     /* to start or to stop */
    atomic_bool incomplete; /* it lacks an interface that it was given, having refused it */
    _Atomic DWORD refusal;  /* of new data, since the router last cleared this */

    HANDLE event;
    struct plan plan;
    struct lent_info info;
    struct lent_info refused; /* global data; while there is any, it has no interfaces */
    struct {
        ARRAY_OF(struct binding);
    } bindings;
};

/* Makes a call to the protocol, logs a failure, and gives the status. */
#define CALL(protocol, call, interface, expression)                                          \
    protocol_check(protocol, WATCHED(&(protocol)->watch, call, interface, expression), call, \
                   interface)

/* Registers and starts it, or says why not. */
void protocol_start(struct protocol *protocol);
void protocol_complete_start(struct protocol *protocol);

/* Passes on the plan's global data, if that is new. */
DWORD protocol_set_info(struct protocol *protocol);

/* Asks for its data for an interface, or with NULL for its global data. */
DWORD protocol_get_info(struct protocol *protocol, const struct interface *interface,
                        struct bytes *info);

/* Asks it to stop. It is in PHASE_STOPPING afterwards if it will say when it has. */
void protocol_stop(struct protocol *protocol);

/* Whether it has started and not yet stopped. For any thread. */
bool protocol_is_live(const struct protocol *protocol);

/* For any thread. */
void protocol_say(const struct protocol *protocol, enum severity severity, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Logs `status` unless it is NO_ERROR, and returns it. `interface` may be NULL. */
DWORD protocol_check(const struct protocol *protocol, DWORD status, const char *call,
                     const char *interface);

void plan_free(struct plan *plan);

void lent_info_set(struct lent_info *lent, const struct data *data);
bool lent_info_is_current(const struct lent_info *lent, const struct data *data);

/* Keeps `offered` in place of `current` if the protocol accepted it, and frees the other. */
void lent_info_settle(struct lent_info *current, struct lent_info *offered, bool accepted);
void lent_info_free(struct lent_info *lent);

#endif
