/*
 * rtmhost is a router manager: it loads routing-protocol DLLs, tells them of interfaces, and keeps
 * the local and static routes. docs/rtmhost.md is its manual.
 *
 * main.c reads the command line into a `struct run_options`. manager.c makes one run with those, as
 * a program or on the thread of the service (service.h). Each folder uses only those before it:
 *
 *     base    interfaces, the log and the watchdog
 *     config  the configuration, and its sources
 *     routes  the state, and the manager's own routes
 *     mib     the manager's MIB
 *     proto   each protocol and its thread
 *     router  all the protocols together
 *     admin   requests from other programs
 *
 * A static route is read by config, and put into rtm.dll's table by routes whenever router finds
 * that the configuration or an interface has changed. A protocol adds its own routes to that table.
 * From there rtm.dll sends both kinds to rtm-run, and so to the kernel.
 */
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
 * must end. `options` must stay valid, and the same thread must call manager_run.
 */
int manager_prepare(const struct run_options *options, bool is_service);

/* Runs the protocols until told to stop. The status is 1 if anything failed to start or to stop. */
int manager_run(bool is_service);

#endif
