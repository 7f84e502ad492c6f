/* Changing the configuration while the router runs. Call router_lock first. */
#ifndef RTMHOST_ROUTER_RECONFIGURE_H
#define RTMHOST_ROUTER_RECONFIGURE_H

#include "rtmhost/config/config.h"

/*
 * Takes over an edited configuration, and starts and stops no protocol. If a protocol refuses its
 * part, the old configuration comes back and the protocol's status is returned. ERROR_TIMEOUT also
 * means that the edit is in force, but a blocked protocol has yet to hear of it.
 */
DWORD reconfigure_edit(struct config *config);

/* Loads the configuration again. Logs the outcome, and returns whether all of it is in effect. */
bool reconfigure_reload(void);

#endif
