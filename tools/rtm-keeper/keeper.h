/*
 * rtm-keeper.exe does rtm-run's work inside a Wine prefix, under --all. Wine ends the services soon
 * after the last ordinary program, and gives them no notice. So the keeper is an ordinary program
 * that lives as long as rtm-run, and stops the services in order when it is told to.
 *
 * main.c takes rtm-run's orders and sends it reports, which lib/wire/keeper.h describes. routes.c
 * reads each persistent route from the registry as a `struct stored_route`, finds its interface,
 * and adds it through IP Helper, as any program would. services.c has a `struct service` for each
 * of the prefix's services, and starts or stops them in the order of their dependencies.
 * Between the two, recovery.c restarts the router's service if that crashes.
 */
#ifndef RTM_KEEPER_KEEPER_H
#define RTM_KEEPER_KEEPER_H

#include <windows.h>

#include "lib/text/wide.h"
#include "lib/wire/keeper.h"

/* Sends rtm-run a line, which begins with a kind of report. A line that is too long is cut. */
PRINTF_LIKE(1, 2) void report(const char *format, ...);

/* Has the tables that opened before the run join it. */
void summon_tables(void);

/*
 * Adds the persistent routes, as Windows would at its start, and reports each, added or not. From
 * then on a thread adds each route whose link comes, or comes back.
 */
void add_stored_routes(void);

/*
 * Wine starts the automatic services only when it boots the prefix. A prefix that is still up from
 * an earlier run would lack the services that that run stopped. `time` is in milliseconds since
 * 1970.
 */
void start_services_if_up_before(uint64_t time);

/* Reports the thread's last error. `service` is NULL for a failure that concerns them all. */
void report_failure(const char *action, const wchar_t *service);

/* Restarts the service RemoteAccess whenever it has crashed. Returns when the event `stop` is set.
 */
void keep_router_running(HANDLE stop);

/*
 * Stops each service that is not Wine's own, after its dependants or as soon as the event `hurry`
 * is set. Waits for as long as they take, reports which are left, and returns whether all have
 * stopped.
 */
bool stop_services(HANDLE hurry);

#endif
