/* What rtm-run sends down: read in large pieces, checked, and handed out in whole groups. */
#ifndef LIB_WIRE_INBOX_H
#define LIB_WIRE_INBOX_H

#include "lib/os/fifo.h"
#include "lib/wire/message.h"

enum {
    WIRE_INBOX_BYTES = 256 << 10
};

/* Empty when zeroed. */
struct wire_inbox {
    uint32_t start;
    uint32_t end;
    bool resyncing;
    _Alignas(struct mirror_message) uint8_t bytes[WIRE_INBOX_BYTES];
};

/* All the routes to one prefix, or one message of another kind. Valid until the next filling. */
struct wire_group {
    uint32_t count;
    const struct mirror_message *messages[MIRROR_MAX_ROUTES];
};

enum wire_filling {
    WIRE_FILLED,
    WIRE_SILENT, /* until the timeout or the interrupt */
    WIRE_CLOSED,
};

void wire_inbox_clear(struct wire_inbox *inbox);
/* For an inbox that holds no whole group. */
enum wire_filling wire_inbox_fill(struct wire_inbox *inbox, const struct os_fifo *down,
                                  uint32_t timeout_ms, const struct os_interrupt *interrupt);
/*
 * Takes the next group, whose count is 0 if it has not all come yet. Gives NULL; or, if it breaks
 * the format, what is wrong with it.
 */
const char *wire_inbox_take(struct wire_inbox *inbox, uint32_t address_size,
                            struct wire_group *group);

#endif
