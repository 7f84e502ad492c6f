/* rtmhost as the service RemoteAccess, which is the name that installers and clients look for. */
#ifndef RTMHOST_SERVICE_H
#define RTMHOST_SERVICE_H

#include "lib/router/registry.h"
#include "rtmhost/manager.h"

/* For a process that the service manager has started. Returns an exit status. */
int service_run(const struct run_options *options);

/* Both functions log what they did, or why not. A new service replaces one that exists. */
bool service_install(const struct run_options *options);
bool service_remove(void);

#endif
