/* The messages that a protocol queues for the manager. */
#ifndef RTMHOST_MESSAGES_H
#define RTMHOST_MESSAGES_H

#include "protocol.h"

/* Acts on each until there are no more. */
void messages_drain(struct protocol *protocol);

#endif
