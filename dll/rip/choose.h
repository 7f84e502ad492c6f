/*
 * Makes each destination's chosen route from its offers.
 *
 * The offer in use is believed whatever it says. Any other is kept, to take over at once, only
 * while it cannot lead back through us: its neighbour must be strictly nearer to the destination
 * than we have told others that we are, and must have said so within half the timeout.
 */
#ifndef RIP_CHOOSE_H
#define RIP_CHOOSE_H

#include <stdbool.h>

/* Chooses anew wherever a route has come, changed or gone. True if it has left some for later. */
bool choose_changed(void);

#endif
