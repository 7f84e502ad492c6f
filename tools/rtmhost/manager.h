/*
 * The manager's thread. It makes every call of a protocol's life cycle, and holds no lock while it
 * does.
 */
#ifndef RTMHOST_MANAGER_H
#define RTMHOST_MANAGER_H

#include "config.h"

/*
 * Runs until it is told to stop, and takes ownership of `config`. Returns false if anything failed
 * to start or to stop.
 */
bool manager_run(const struct config_sources *sources, const struct config *config);

#endif
