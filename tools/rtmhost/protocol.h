/* One protocol's life, from loading to its last message. All on the manager's thread. */
#ifndef RTMHOST_PROTOCOL_H
#define RTMHOST_PROTOCOL_H

#include <stdatomic.h>

#include "config.h"

enum protocol_phase {
    PHASE_IDLE,     /* not started yet, or it could not be */
    PHASE_STARTING, /* until StartComplete */
    PHASE_RUNNING,
    PHASE_STOPPING,
    PHASE_STOPPED,
};

/*
 * Data for a protocol. The protocol gets a copy, which it may keep and write to until it is given
 * new data. The original is kept to tell whether a reload changes anything.
 */
struct lent_info {
    struct bytes original;
    uint8_t *copy;
};

struct binding;

struct protocol {
    enum family family;
    uint32_t id;
    char title[128];
    _Atomic enum protocol_phase
        phase; /* read by any thread; `calls` is fixed once it is not idle */
    bool failed;
    HANDLE event;
    MPR_ROUTING_CHARACTERISTICS calls;
    struct lent_info info;
    struct {
        LIST_OF(struct binding);
    } bindings;
};

/* Filled in before any is started. */
extern struct protocols {
    struct protocol at[MAX_PROTOCOLS];
    size_t count;
} protocols;

void protocol_declare(const struct protocol_config *config);

/* Loads, registers and starts it, or says why not. */
void protocol_start(struct protocol *protocol, const struct protocol_config *config);
void protocol_complete_start(struct protocol *protocol);
void protocol_set_info(struct protocol *protocol, const struct bytes *info);

/* Asks it to stop. It is in PHASE_STOPPING afterwards if it will say when it has. */
void protocol_stop(struct protocol *protocol);

/* Whether it has started and not yet stopped. */
bool protocol_is_live(const struct protocol *protocol);

/* A live protocol with this id, IPv4's before IPv6's. For any thread. */
const struct protocol *protocol_find(uint32_t id);

void protocol_say(const struct protocol *protocol, const char *format, ...) PRINTF_LIKE(2, 3);

/* Whether `status` is NO_ERROR. If not, says so; `interface` may be NULL. */
bool protocol_check(const struct protocol *protocol, DWORD status, const char *call,
                    const char *interface);

void lent_info_set(struct lent_info *lent, const struct bytes *info);

/* Keeps `offered` in place of `current` if the protocol accepted it, and frees the other. */
void lent_info_settle(struct lent_info *current, struct lent_info *offered, bool accepted);
void lent_info_free(struct lent_info *lent);

#endif
