/* The manager's thread, which makes every call of a protocol's life cycle and holds no lock in
 * them. */
#ifndef RTMHOST_MANAGER_H
#define RTMHOST_MANAGER_H

#include "config.h"

/* Runs until it is told to stop, and takes `config` over. False if anything failed to start or
 * stop. */
bool manager_run(const struct config_sources *sources, const struct config *config);

#endif
