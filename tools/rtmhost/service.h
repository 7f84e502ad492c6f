/* rtmhost as the service RemoteAccess, which is the name that installers and clients look for. */
#ifndef RTMHOST_SERVICE_H
#define RTMHOST_SERVICE_H

#include "rtmhost/manager.h"

#define SERVICE_NAME L"RemoteAccess"

/* For a process that the service manager has started. Returns an exit status. */
int service_run(const struct run_options *options);

#endif
