/* Compares each route of a dump with the RIB, and then sweeps the RIB for what the dump lacked. */
#include "rtm-run/krt/scan.h"

#include <string.h>

enum {
    SWEPT_PER_STEP = 4096,
    LEAST_REST_MS = 20,
    /* The rest doubles with each repeat, up to this many times. */
    MAX_DOUBLINGS = 4,
};

static void check_ours(const struct scan *scan, const struct kroute *kroute)
{
    struct dest *dest = kroute_dest(kroute, scan->params, scan->rib);

    if (!dest || !dest->installed)
        return;
    /* IPv6 shows the next hops that others have appended as if they were ours. */
    if (kroute->protocol != scan->params->protocol ||
        (dest->scan != scan->number && kroute->nexthops.count > dest->installed->count)) {
        dest_doubt(dest, DOUBT_CONFLICT);
        rib_enqueue(scan->rib, dest, QUEUE_CHANGES);
    } else if (dest->scan != scan->number &&
               (!nexthops_fulfil(&kroute->nexthops, dest->installed) ||
                !kroute_has_source(kroute, scan->params))) {
        dest_doubt(dest, DOUBT_WRONG);
        rib_enqueue(scan->rib, dest, QUEUE_REPAIRS);
    }
    dest->scan = scan->number;
}

static void take_route(const struct kroute *kroute, void *context)
{
    struct scan *scan = context;

    scan->saw_runs_routes |= is_protocol_of_runs(kroute->protocol);
    if (scan->checks_ours)
        check_ours(scan, kroute);
    if (scan->foreign && !is_protocol_of(scan->params, kroute->protocol))
        foreign_add(scan->foreign, kroute, 0);
}

void scan_init(struct scan *scan, enum family family, struct rib *rib, struct foreign *foreign,
               const struct krt_params *params)
{
    *scan = (struct scan){
        .rib = rib, .foreign = foreign, .params = params, .family = family, .due = foreign != NULL};
}

void scan_begin(struct scan *scan)
{
    if (scan->phase != SCAN_IDLE || !scan->due || scan->resting_until > now_ms())
        return;
    netlink_await_changes();
    scan->phase = SCAN_DUMPING;
    scan->checks_ours = scan->ours_due || scan->skipped_due;
    scan->number += scan->ours_due;
    scan->due = false;
    scan->ours_due = false;
    scan->skipped_due = false;
    scan->disturbed = false;
    scan->began_at = now_ms();
    if (scan->foreign)
        scan->generation = foreign_advance(scan->foreign, scan->family);
    route_dump_start(&scan->routes, scan->family, RT_TABLE_UNSPEC, take_route, scan);
}

static void finish(struct scan *scan)
{
    const uint64_t now = now_ms();
    const uint32_t doublings = scan->repeats < MAX_DOUBLINGS ? scan->repeats : MAX_DOUBLINGS;

    scan->phase = SCAN_IDLE;
    scan->resting_until = now + ((LEAST_REST_MS + now - scan->began_at) << doublings);
}

static void drop_unseen_foreign(struct scan *scan)
{
    memmove(scan->generations + 1, scan->generations, (SCAN_STRIKES - 1) * sizeof(uint32_t));
    scan->generations[0] = scan->generation;
    foreign_drop_before(scan->foreign, scan->family,
                        scan->generations[scan->disturbed ? SCAN_STRIKES - 1 : 0]);
}

static void end_dump(struct scan *scan)
{
    const bool failed = scan->routes.dump.error != 0;
    const bool repeats = failed || (scan->foreign && scan->disturbed);

    if (failed && !scan->has_failed)
        say("cannot read all of the kernel's routes, and will try again: %s",
            strerror(scan->routes.dump.error));
    scan->has_failed = failed;
    scan->due |= repeats;
    scan->ours_due |= failed && scan->checks_ours;
    scan->repeats = repeats ? scan->repeats + 1 : 0;
    if (scan->foreign && !failed)
        drop_unseen_foreign(scan);
    if (!scan->checks_ours) {
        finish(scan);
        return;
    }
    scan->phase = SCAN_SWEEPING;
    cursor_open(&scan->rib->journals[scan->family], &scan->cursor, NULL);
}

static void sweep(struct scan *scan)
{
    for (uint32_t count = 0; count < SWEPT_PER_STEP; count++) {
        struct dest *dest = cursor_next(&scan->cursor);

        if (!dest) {
            scan_cancel(scan);
            return;
        }
        if (dest->installed && dest->scan != scan->number) {
            dest_doubt(dest, DOUBT_UNSEEN);
            rib_enqueue(scan->rib, dest, QUEUE_REPAIRS);
        }
    }
}

void scan_step(struct scan *scan)
{
    if (scan->phase == SCAN_SWEEPING)
        sweep(scan);
    else if (scan->phase == SCAN_DUMPING && !dump_step(&scan->routes.dump))
        end_dump(scan);
}

void scan_cancel(struct scan *scan)
{
    cursor_close(&scan->cursor);
    dump_cancel(&scan->routes.dump);
    finish(scan);
}

uint64_t scan_deadline(const struct scan *scan)
{
    if (scan->phase != SCAN_IDLE)
        return 0;
    return scan->due ? scan->resting_until : NEVER;
}
