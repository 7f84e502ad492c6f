/* Prints the parts of records as text on standard output. None of these ends the line. */
#ifndef RTMCTL_PLAIN_H
#define RTMCTL_PLAIN_H

#include "lib/wire/control.h"

/* In the words of `ip route`, and then whose it is and how good. */
void print_route(const struct control_route *route);
/* The route must have a state. */
void print_state(const struct control_route *route);
/* Its place in the kernel, in Linux's numbers. */
void print_placement(uint32_t table, uint32_t protocol, uint32_t metric);

#endif
