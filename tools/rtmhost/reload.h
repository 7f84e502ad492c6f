/* Reading the configuration again while the router runs. */
#ifndef RTMHOST_RELOAD_H
#define RTMHOST_RELOAD_H

#include "config.h"

/* Logs the outcome, and returns whether all of it is in effect. Call router_lock first. */
bool reload(const struct config_sources *sources);

#endif
