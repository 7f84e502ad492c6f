/* Stopping the services that are not Wine's own. */
#ifndef RTM_KEEPER_STOP_H
#define RTM_KEEPER_STOP_H

#include <stdbool.h>
#include <windows.h>

/*
 * Stops each after those that depend on it, or as soon as the event `hurry` is set. It waits for as
 * long as they take, and reports which are left. Returns whether all have stopped.
 */
bool stop_services(HANDLE hurry);

#endif
