/*
 * Tells listeners of changes: those that the run reports on a second connection, or without a run
 * those that a survey finds. A survey also bridges each gap in a run's reports: its start, its end,
 * and what it left out because we read too slowly. The thread, the connection and the survey's copy
 * exist only while somebody listens.
 */
#ifndef IPHLPAPI_NOTIFY_WATCH_H
#define IPHLPAPI_NOTIFY_WATCH_H

#include "iphlpapi/base/api.h"
#include "survey.h"

struct listener {
    struct listener *next;
    enum helper_kind kind;
    enum family family; /* or FAMILY_ANY */
    bool once;          /* the listener is removed before it hears, and may hear of no item */
    /* Called under the watch's lock, so it must not wait, or run a client's code. */
    void (*hear)(struct listener *listener, const struct change *change);
};

/* The listener hears of no change that was made before the call, and of each that is made after it.
 */
DWORD watch_add(struct listener *listener);
/* False if the listener had gone already. */
bool watch_remove(struct listener *listener);

#endif
