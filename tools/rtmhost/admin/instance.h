/*
 * A configuration runs at most once in a Wine prefix. It is known by its file or, if it has none,
 * by the protocols of the command line. That is also how --reload and --stop find their rtmhost.
 */
#ifndef RTMHOST_ADMIN_INSTANCE_H
#define RTMHOST_ADMIN_INSTANCE_H

#include "rtmhost/config/config.h"

/* Begins to answer --reload and --stop, or logs that another rtmhost does. */
bool instance_claim(const struct config_sources *sources);

/* Both functions wait for the outcome, and print it. */
bool instance_reload(const struct config_sources *sources);
bool instance_stop(const struct config_sources *sources);

#endif
