/*
 * Outgoing packets: regular and triggered updates, and answers to requests (RFC 2453, section
 * 3.10).
 *
 * RIP has no flow control, so a long table is sent in steps of a few packets. Between two steps the
 * worker reads every link, so sending never makes it deaf.
 */
#ifndef RIP_OUTPUT_H
#define RIP_OUTPUT_H

#include "announce.h"

enum {
    STEP_PAUSE_MS = 1
};

typedef struct {
    size_t said; /* the number of destinations */
    bool ended;
} Step;

/* Sends the next part of a walk of the table or, if CURSOR is NULL, of its changes. */
Step output_step(RTM_ENUM_HANDLE cursor, const Recipients *recipients);

extern const Recipients everyone;

/* Asks the neighbours for their tables. */
void output_request(const Link *link);

/* Withdraws everything before it returns, so that neighbours need not wait for a timeout. */
void output_withdraw_all(Link *link);

#endif
