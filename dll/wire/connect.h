/* Getting through to rtm-run. */
#ifndef MIRROR_CHANNEL_H
#define MIRROR_CHANNEL_H

#include "os/fifo.h"

/* Takes a FIFO of the folder and greets its reader. False if rtm-run has gone, or on giving up. */
bool channel_open(const char *folder, const atomic_bool *give_up, struct os_fifo *fifo);

#endif
