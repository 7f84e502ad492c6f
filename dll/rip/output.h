/*
 * Outgoing packets: regular and triggered updates, and answers to requests (RFC 2453, section
 * 3.10).
 */
#ifndef RIP_OUTPUT_H
#define RIP_OUTPUT_H

#include "link.h"

void output_regular_update(void);

/* False if nothing had changed. */
bool output_triggered_update(void);

/* The answer to a request for the whole table. */
void output_table(Link *link, Endpoint to);

/* On a new link: asks for the neighbours' tables, and sends ours. */
void output_link_up(Link *link);

/* Withdraws everything, so that neighbours need not wait for a timeout. */
void output_withdraw_all(Link *link);

#endif
