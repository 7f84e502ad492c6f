/* The thread that looks for changes to the interfaces, and to the routes that gateways rely on. */
#ifndef RTMHOST_ROUTER_POLLER_H
#define RTMHOST_ROUTER_POLLER_H

#include <stdbool.h>
#include <stdint.h>

/* Reads the interfaces into the state, and goes on doing so. Says why if it cannot in `seconds`. */
bool poller_start(uint32_t seconds);

/* Returns once the last look is over. */
void poller_stop(void);

#endif
