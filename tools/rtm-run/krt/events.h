/*
 * Watches what others do to the kernel's links, addresses and routes. It tells the plans and the
 * foreign routes, and queues the entries concerned. If events were lost, it scans.
 */
#ifndef RTM_RUN_KRT_EVENTS_H
#define RTM_RUN_KRT_EVENTS_H

#include "rtm-run/krt/groups.h"
#include "rtm-run/krt/scan.h"

enum {
    EVENT_BYTES = 4 * RECEIVE_BYTES
};

struct watch {
    struct rib *rib;
    struct plans *plans;
    struct links *links;
    struct foreign *foreign; /* NULL until somebody wants the kernel's routes */
    const struct placement *placement;
    struct mnl_socket *events;
    struct scan scans[FAMILY_COUNT];
    bool has_lost_events;
    bool is_current;      /* the last update read every event there was */
    bool marker_in_doubt; /* see claim.h; for the caller to clear */
    _Alignas(struct nlmsghdr) uint8_t bytes[EVENT_BYTES];
};

/* The caller has set the five pointers. Changes made through `requests` are our own. */
void watch_start(struct watch *watch, const struct mnl_socket *requests);

/* Reads a bounded number of events, and takes a step of any scan. */
void watch_update(struct watch *watch);
/* When watch_update next has work, if no event comes. */
uint64_t watch_deadline(const struct watch *watch);
/* Whether all that others have done is known, as far as waiting can help. */
bool watch_is_settled(const struct watch *watch);

static inline bool watch_is_blind(const struct watch *watch, const struct entry *entry)
{
    return watch->has_lost_events || scan_is_blind(&watch->scans[entry->prefix.family], entry);
}

#endif
