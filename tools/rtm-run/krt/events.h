/*
 * Follows what others do to the kernel's links, addresses, routes and rules. It tells the groups,
 * the overlays and the foreign routes, and queues the dests concerned. If events were lost, it
 * scans.
 */
#ifndef RTM_RUN_KRT_EVENTS_H
#define RTM_RUN_KRT_EVENTS_H

#include "rtm-run/krt/groups.h"
#include "rtm-run/krt/overlay.h"
#include "rtm-run/krt/policy.h"
#include "rtm-run/krt/scan.h"

enum {
    EVENT_BYTES = 4 * RECEIVE_BYTES
};

struct events {
    struct rib *rib;
    struct groups *groups;
    struct links *links;
    struct foreign *foreign;
    struct overlays *overlays;
    struct policy *policy;
    const struct krt_params *params;
    struct mnl_socket *socket;
    struct scan scans[FAMILY_COUNT];
    bool has_lost_events;
    bool is_current;      /* the last update read every event there was */
    bool record_in_doubt; /* the run's record may have been removed; the caller clears this */
    _Alignas(struct nlmsghdr) uint8_t bytes[EVENT_BYTES];
};

/* The caller has set the pointers before `socket`. Changes made through `requests` are our own. */
void events_start(struct events *events, const struct mnl_socket *requests);

/* Reads a bounded number of events, and takes a step of any scan. */
void events_update(struct events *events);
/* Takes a message about a link or an address that came by another way than as an event. */
void events_take_link(struct events *events, const struct nlmsghdr *message);
/* When events_update next has work, if no event comes. */
uint64_t events_deadline(const struct events *events);
/* Whether all that others have done is known, as far as waiting can help. */
bool events_are_settled(const struct events *events);

/* Whether someone may have a route in the place of the dest's, in an event that was lost. */
static inline bool events_are_blind(const struct events *events, const struct dest *dest)
{
    const struct scan *scan = &events->scans[dest->prefix.family];

    return events->has_lost_events || scan->due == SCAN_ALL || dest->scan != scan->number;
}

#endif
