#ifndef LIB_ROUTER_SERVICE_STATUS_H
#define LIB_ROUTER_SERVICE_STATUS_H

#include <stdbool.h>
#include <winsock2.h>

/*
 * QueryServiceStatusEx, but a service whose process has ended is stopped: Wine 8 keeps the state
 * that it last reported. If that was "running", the exit code is ERROR_PROCESS_ABORTED.
 */
bool service_query(SC_HANDLE service, SERVICE_STATUS_PROCESS *status);

#endif
