/*
 * A protocol tells the manager something by queueing a message and setting its event. It may say
 * that it has stopped, that its data should be saved, or that an update is complete.
 */
#ifndef RTMHOST_PROTO_MESSAGES_H
#define RTMHOST_PROTO_MESSAGES_H

#include "rtmhost/proto/protocol.h"

/* Acts on each until there are no more. */
void messages_drain(struct protocol *protocol);

#endif
