/* Reading the configuration again while the router runs. */
#ifndef RTMHOST_ROUTER_RECONFIGURE_H
#define RTMHOST_ROUTER_RECONFIGURE_H

#include "rtmhost/config/config.h"

/* Logs the outcome, and returns whether all of it is in effect. Call router_lock first. */
bool reload(const struct config_sources *sources);

#endif
