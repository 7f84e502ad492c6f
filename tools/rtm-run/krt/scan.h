/*
 * A scan reads one family of the kernel's routes, a piece at a time beside all other work. It makes
 * up for events that were lost, or that the kernel never sends.
 *
 *     Phase     When                                  Then
 *     idle      a scan is due, the rest is over,      dumping, with the scope that was due
 *               and no event waits to be read
 *     dumping   a route comes                         it is compared with the RIB
 *               the dump fails                        a repeat is due, and this scan ends as below
 *               the dump ends, disturbed              likewise, if foreign routes are followed
 *               the dump ends, in SCAN_FOREIGN        idle
 *               the dump ends, in a wider scope       sweeping
 *     sweeping  a route of ours was not in the dump   its dest is queued with DOUBT_UNSEEN
 *               every dest has been visited           idle
 *
 * A scan is followed by a rest as long as itself, which doubles with each repeat.
 *
 * A dump is "disturbed" if routes or links change meanwhile. It can then skip a route that is
 * really there. A route of ours is therefore only probed (see kernel.h). If the probe
 * finds a route, that may be wrong or someone else's, so a further scan looks for it. A foreign
 * route is dropped after an undisturbed dump that lacks it, or after SCAN_STRIKES in a row.
 */
#ifndef RTM_RUN_KRT_SCAN_H
#define RTM_RUN_KRT_SCAN_H

#include "rtm-run/krt/foreign.h"
#include "rtm-run/owner/owner.h"

enum scan_phase {
    SCAN_IDLE,
    SCAN_DUMPING,
    SCAN_SWEEPING,
};

/* What a scan checks. Each scope includes those before it. */
enum scan_scope {
    SCAN_NOTHING,
    SCAN_FOREIGN,
    SCAN_UNSEEN, /* our routes whose dests lack the scan's number */
    SCAN_ALL,    /* the scan takes a new number first, so that all of them lack it */
};

/* The caller sets the first three fields, and zeroes the rest. */
struct scan {
    struct foreign *foreign;
    const struct krt_params *params;
    enum family family;
    enum scan_phase phase;
    enum scan_scope scope; /* of the scan that is under way */
    enum scan_scope due;   /* of the next one */
    uint8_t number;
    bool disturbed;
    bool has_failed;
    bool saw_runs_routes; /* some route had the protocol number of an rtm-run */
    uint32_t repeats;     /* how many scans in a row failed or were disturbed */
    uint64_t began_at;
    uint64_t resting_until;
    struct route_dump routes;
    struct cursor cursor;
};

/* Starts a scan if it is time. No event from before now may be waiting to be read. */
void scan_begin(struct scan *scan);
void scan_step(struct scan *scan);
/* Gives up the scan that is under way, and any that is due. */
void scan_abandon(struct scan *scan);
uint64_t scan_deadline(const struct scan *scan);

static inline void scan_request(struct scan *scan, enum scan_scope scope)
{
    if (scope > scan->due)
        scan->due = scope;
}

#endif
