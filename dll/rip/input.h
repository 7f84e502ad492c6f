/*
 * Incoming packets: which responses are accepted, and which requests get an answer (RFC 2453,
 * section 3.9).
 */
#ifndef RIP_INPUT_H
#define RIP_INPUT_H

#include "link.h"

/* Handles datagrams that wait on the link's socket. If it leaves some, router.wake is set again. */
void input_read(Link *link);

#endif
