/*
 * Answers to requests for the whole table. Such a request is 24 bytes and its answer may be
 * megabytes, so a link sends one answer at a time, rests after it, and merges what waits.
 */
#ifndef RIP_ANSWER_H
#define RIP_ANSWER_H

#include "link.h"

/* Has the table sent to the asker. Routers that wait at the same time get one multicast. */
Fault answer_later(Link *link, Endpoint asker);

/* Takes a step if one is due. Returns when the next is: NOW during an answer, or else NEVER. */
ULONGLONG answer_step(Link *link, ULONGLONG now);

#endif
