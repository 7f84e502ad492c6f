/* One run of the router, as a program or as the service. One thread makes both calls. */
#ifndef RTMHOST_MANAGER_H
#define RTMHOST_MANAGER_H

#include "rtmhost/config/config.h"

struct run_options {
    struct config_sources sources;
    const wchar_t *log; /* or NULL */
    bool trace;
};

/*
 * Reads and checks the configuration, and returns an exit status. Unless that is 0, the process
 * must end. `options` must stay valid.
 */
int manager_prepare(const struct run_options *options, bool is_service);

/* Runs the protocols until told to stop. The status is 1 if anything failed to start or to stop. */
int manager_run(bool is_service);

#endif
