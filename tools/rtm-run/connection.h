/* The FIFOs through which the program's tables talk to us: see wire/message.h. */
#ifndef RTM_RUN_CHANNEL_H
#define RTM_RUN_CHANNEL_H

#include "folder.h"
#include "rib.h"

struct channel {
    struct folder folder;
    struct ledger *ledger;
    bool dry_run;
    int descriptor; /* can be read when any FIFO can */
    struct line *lines;
    uint32_t line_count;
    uint32_t busy_count; /* lines that have been spoken on, and not closed */
};

void channel_open(struct channel *channel, struct ledger *ledger, bool dry_run);
/* Enters in the ledger a share of what each FIFO has. */
void channel_read(struct channel *channel);
/* Drops every source's claims. */
void channel_close(struct channel *channel);

#endif
