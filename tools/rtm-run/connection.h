/*
 * rtm-run's end of the wire, over which the program's tables send their routes. Each table has a
 * connection of its own, which is one FIFO. wire/message.h describes what travels on it.
 */
#ifndef RTM_RUN_CONNECTION_H
#define RTM_RUN_CONNECTION_H

#include "folder.h"
#include "rib.h"

struct wire {
    struct folder folder;
    struct rib *rib;
    bool dry_run;
    int descriptor; /* can be read when any FIFO can */
    struct connection *first;
    uint32_t count;
    uint32_t active_count; /* that have sent something, and not closed */
};

void wire_open(struct wire *wire, struct rib *rib, bool dry_run);
/* Reads a bounded amount from each connection, and applies its messages to the RIB. */
void wire_read(struct wire *wire);
/* Drops every source's candidates. */
void wire_close(struct wire *wire);

#endif
