/* The Windows end of the wire: how a table gets a connection to rtm-run. */
#ifndef WIRE_CONNECT_H
#define WIRE_CONNECT_H

#include "os/fifo.h"

/* Takes a FIFO of the folder and greets its reader. False if rtm-run has gone, or on giving up. */
bool wire_connect(const char *folder, const atomic_bool *give_up, struct os_fifo *fifo);

#endif
