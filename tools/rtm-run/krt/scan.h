/*
 * A scan reads one family of the kernel's routes, a piece at a time beside all other work. It makes
 * up for events that were lost, or that the kernel never sends.
 *
 * That a route is not in a dump does not prove it gone: the dump may have failed, or skipped it
 * while other routes changed. So a route of ours that was not seen is only added again, with a
 * request that does nothing if it is there. What is there may then be wrong, or another's, so the
 * next scan looks for it again. A foreign one is dropped after a dump that nothing disturbed, or
 * after three in a row that lack it. A disturbed scan is repeated.
 */
#ifndef RTM_RUN_KRT_SCAN_H
#define RTM_RUN_KRT_SCAN_H

#include "rtm-run/krt/foreign.h"
#include "rtm-run/owner/owner.h"

enum {
    SCAN_STRIKES = 3
};

enum scan_phase {
    SCAN_IDLE,
    SCAN_DUMPING,
    SCAN_SWEEPING, /* the dests, for routes of ours that were not seen */
};

struct scan {
    struct rib *rib;
    struct foreign *foreign; /* NULL until somebody wants the kernel's routes */
    const struct krt_params *params;
    enum family family;
    enum scan_phase phase;
    bool due;
    bool ours_due;    /* the next one is to check our own routes too */
    bool skipped_due; /* or at least those that none has seen since the last such */
    bool checks_ours;
    bool disturbed;
    bool has_failed;
    bool saw_runs_routes; /* of any rtm-run */
    uint8_t number;
    uint32_t repeats;
    uint32_t generations[SCAN_STRIKES]; /* of the last dumps that were whole, latest first */
    uint32_t generation;                /* of this one */
    uint64_t began_at;
    uint64_t resting_until;
    struct route_dump routes;
    struct cursor cursor;
};

void scan_init(struct scan *scan, enum family family, struct rib *rib, struct foreign *foreign,
               const struct krt_params *params);
/* Starts the scan if it is time. No event from before now may be waiting to be read. */
void scan_begin(struct scan *scan);
void scan_step(struct scan *scan);
void scan_cancel(struct scan *scan);
uint64_t scan_deadline(const struct scan *scan);

/* While this holds, someone may have a route in the place of the dest's without our knowing. */
static inline bool scan_is_blind(const struct scan *scan, const struct dest *dest)
{
    return scan->ours_due || dest->scan != scan->number;
}

#endif
