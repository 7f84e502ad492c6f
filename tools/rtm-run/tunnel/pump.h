/*
 * The pump: the process that copies one session's packets between its rings and the link's device.
 * It holds no capability and none of rtm-run's other descriptors, sleeps while nothing moves, and
 * dies with rtm-run. It ends by itself only if its client has spoiled the rings, or the link has
 * gone.
 *
 * The pump is not dumpable, or any process of the user's could take the device from it, and with
 * that change the link or keep it for ever. But a client can open the rings and the bells only
 * through /proc. So a child of the pump's, the *porter*, holds just those until the client has
 * them.
 */
#ifndef RTM_RUN_TUNNEL_PUMP_H
#define RTM_RUN_TUNNEL_PUMP_H

#include <stdatomic.h>
#include <sys/types.h>

#include "lib/wire/tunnel.h"
#include "rtm-run/tunnel/device.h"

struct pump {
    pid_t process;
    int lifeline;            /* hangs up when the process ends */
    _Atomic uint64_t *drops; /* in memory that the process shares with rtm-run */
};

/* Returns once the client can open the session's files. Says why it fails. */
bool pump_start(struct pump *pump, const struct device *device, uint32_t capacity,
                struct tunnel_session *session);
void pump_stop(const struct pump *pump);

#endif
