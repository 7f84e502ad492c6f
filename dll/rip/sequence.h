/*
 * The sequence number of the packets that we sign. It must never go back, even across a restart, or
 * neighbours would take us for a replay.
 *
 * It is never behind the clock's seconds since 1970, which serves a new installation. But it may
 * run ahead, and a clock may be set back, so a file holds a number that we have not yet passed.
 */
#ifndef RIP_SEQUENCE_H
#define RIP_SEQUENCE_H

#include <stdint.h>

/* The packets of a burst all differ, so they can share a number. That makes 32 bits last. */
void sequence_begin_burst(void);

uint32_t sequence_number(void);

#endif
