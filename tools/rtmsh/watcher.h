/*
 * The watcher is rtmsh's subscription to changes. Each family's table needs a subscription of its
 * own, and the watcher keeps the two alike, so that the user sees only one.
 */
#ifndef RTMSH_WATCHER_H
#define RTMSH_WATCHER_H

#include "lib/base/array.h"
#include "table.h"

/* Starts zeroed but for `table`, whose observers must have watcher_callback as their callback. */
struct watcher {
    const struct table *table;
    RTM_NOTIFY_FLAGS flags; /* 0 while not watching */
    RTM_NOTIFY_HANDLE subscription[FAMILY_COUNT];
    HANDLE called; /* an event, set by the callback and reset by a wait or by taking changes */

    /* The API cannot list marks, and they must outlive a change of subscription. */
    struct {
        ARRAY_OF(struct prefix);
    } marks;
};

DWORD WINAPI watcher_callback(RTM_ENTITY_HANDLE observer, RTM_EVENT_TYPE event, PVOID subscription,
                              PVOID context);

/* A watcher that had other flags keeps its marks, and drops its pending changes. */
bool watcher_start(struct watcher *watcher, RTM_NOTIFY_FLAGS flags, struct problem *problem);
void watcher_stop(struct watcher *watcher);

/* The functions below need a watcher that has started. */

bool watcher_mark(struct watcher *watcher, const struct prefix *prefix, bool *has_route,
                  struct problem *problem);
bool watcher_unmark(struct watcher *watcher, const struct prefix *prefix, struct problem *problem);
bool watcher_ignore(const struct watcher *watcher, const struct prefix *prefix, bool *was_pending,
                    struct problem *problem);

enum change_fate {
    CHANGES_PRINT,
    CHANGES_DISCARD,
};

/* Takes every pending change, IPv4 first, oldest first. */
bool watcher_take_changes(const struct watcher *watcher, enum change_fate fate, size_t *count,
                          struct problem *problem);

#endif
