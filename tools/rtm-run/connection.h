/* The FIFOs through which the program's tables talk to us: see wire/message.h. */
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
    uint32_t active_count; /* lines that have been spoken on, and not closed */
};

void wire_open(struct wire *wire, struct rib *rib, bool dry_run);
/* Enters in the ledger a share of what each FIFO has. */
void wire_read(struct wire *wire);
/* Drops every source's claims. */
void wire_close(struct wire *wire);

#endif
