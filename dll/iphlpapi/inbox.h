/* What a run sends down: read in large pieces, checked, and handed out one item at a time. */
#ifndef IPHLPAPI_INBOX_H
#define IPHLPAPI_INBOX_H

#include "item.h"
#include "lib/os/fifo.h"

enum {
    INBOX_BYTES = 128 << 10
};

struct inbox {
    uint32_t start;
    uint32_t end;
    struct helper_record record; /* its count is that of the items still to come */
    _Alignas(union item) uint8_t bytes[INBOX_BYTES + sizeof(union item)];
};

/* One item; or a record that has none, with its count. Valid until the next filling. */
struct news {
    enum helper_kind kind;
    enum helper_change change;
    uint32_t count;
    const union item *item;
};

enum inbox_state {
    INBOX_TAKEN,
    INBOX_EMPTY,
    INBOX_BROKEN, /* what has come breaks the format */
};

void inbox_clear(struct inbox *inbox);
enum inbox_state inbox_take(struct inbox *inbox, struct news *news);
/* For an empty inbox. Waits at a blocking end; false if the run has closed it. */
bool inbox_fill(struct inbox *inbox, const struct os_fifo *down);

#endif
