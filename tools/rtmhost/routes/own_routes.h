/*
 * The manager's own routes: local, configured, and those added while it runs. They are worked out
 * afresh from the state after each change. Any thread may call the functions here.
 */
#ifndef RTMHOST_ROUTES_OWN_ROUTES_H
#define RTMHOST_ROUTES_OWN_ROUTES_H

#include "rtmhost/config/config.h"

void own_routes_update(void);
void own_routes_withdraw(void);

/* Updates the routes if a learned route that one of their gateways relies on has changed. */
void own_routes_follow_gateways(void);

/* Names the configured routes that nothing can carry yet. */
void own_routes_report_waiting(void);

/* Copies a protocol's routes over an interface as autostatic routes, in place of the last copy. */
bool own_routes_make_autostatic(enum family family, uint32_t protocol, uint32_t interface_index);

/*
 * Network management routes, told apart by destination, gateway and interface. No other route
 * relies on one, so these change that route alone.
 */
void own_routes_set_managed(const struct static_route *route, uint32_t interface_index);
bool own_routes_delete_managed(const struct static_route *route, uint32_t interface_index);

#endif
