/*
 * A protocol tells the manager something by queueing a message and setting its event. It may say
 * that it has stopped, that its data should be saved, or that an update is complete.
 */
#ifndef RTMHOST_MESSAGES_H
#define RTMHOST_MESSAGES_H

#include "protocol.h"

/* Acts on each until there are no more. */
void messages_drain(struct protocol *protocol);

#endif
