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
    struct dest *dest = kroute_dest(kroute, scan->params, scan->foreign->rib);

    if (!dest || !dest->installed)
        return;
    /* IPv6 shows the next hops that others have appended as if they were ours. */
    if (kroute->protocol != scan->params->protocol ||
        (dest->scan != scan->number && kroute->nexthops.count > dest->installed->count)) {
        dest_doubt(dest, DOUBT_CONFLICT);
        rib_enqueue(scan->foreign->rib, dest, QUEUE_CHANGES);
    } else if (dest->scan != scan->number &&
               (!nexthops_fulfil(&kroute->nexthops, dest->installed) ||
                !kroute_has_source(kroute, scan->params))) {
        dest_doubt(dest, DOUBT_WRONG);
        rib_enqueue(scan->foreign->rib, dest, QUEUE_REPAIRS);
    }
    dest->scan = scan->number;
}

static void take_route(const struct kroute *kroute, void *context)
{
    struct scan *scan = context;

    scan->saw_runs_routes |= is_protocol_of_runs(kroute->protocol);
    if (scan->scope > SCAN_FOREIGN)
        check_ours(scan, kroute);
    if (!is_protocol_of(scan->params, kroute->protocol))
        foreign_add(scan->foreign, kroute, 0);
}

void scan_begin(struct scan *scan)
{
    if (scan->phase != SCAN_IDLE || scan->due == SCAN_NOTHING || scan->resting_until > now_ms())
        return;
    netlink_await_changes();
    scan->phase = SCAN_DUMPING;
    scan->scope = scan->due;
    scan->due = SCAN_NOTHING;
    if (scan->scope == SCAN_ALL)
        scan->number++;
    scan->disturbed = false;
    scan->began_at = now_ms();
    scan->foreign->families[scan->family].generation++;
    route_dump_start(&scan->routes, scan->family, RT_TABLE_UNSPEC, take_route, scan);
}

static void finish(struct scan *scan)
{
    const uint64_t now = now_ms();
    const uint32_t doublings = scan->repeats < MAX_DOUBLINGS ? scan->repeats : MAX_DOUBLINGS;

    cursor_close(&scan->cursor);
    scan->phase = SCAN_IDLE;
    scan->resting_until = now + ((LEAST_REST_MS + now - scan->began_at) << doublings);
}

static void end_dump(struct scan *scan)
{
    const bool failed = scan->routes.dump.error != 0;
    const bool repeats = failed || (foreign_is_followed(scan->foreign) && scan->disturbed);

    if (failed && !scan->has_failed)
        say("cannot read all of the kernel's routes, and will try again: %s",
            strerror(scan->routes.dump.error));
    scan->has_failed = failed;
    scan->repeats = repeats ? scan->repeats + 1 : 0;
    if (repeats)
        scan_request(scan, failed && scan->scope > SCAN_FOREIGN ? SCAN_ALL : SCAN_FOREIGN);
    if (!failed && foreign_is_followed(scan->foreign))
        foreign_drop_unseen(scan->foreign, scan->family, scan->disturbed);
    if (scan->scope == SCAN_FOREIGN) {
        finish(scan);
        return;
    }
    scan->phase = SCAN_SWEEPING;
    cursor_open(&scan->foreign->rib->journals[scan->family], &scan->cursor, NULL);
}

static void sweep(struct scan *scan)
{
    for (uint32_t count = 0; count < SWEPT_PER_STEP; count++) {
        struct dest *dest = cursor_next(&scan->cursor);

        if (!dest) {
            finish(scan);
            return;
        }
        if (dest->installed && dest->scan != scan->number) {
            dest_doubt(dest, DOUBT_UNSEEN);
            rib_enqueue(scan->foreign->rib, dest, QUEUE_REPAIRS);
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

/* If all our routes were to be checked, the new number leaves them all unseen. */
void scan_abandon(struct scan *scan)
{
    cursor_close(&scan->cursor);
    dump_cancel(&scan->routes.dump);
    *scan = (struct scan){scan->foreign, scan->params, scan->family,
                          .number = (uint8_t)(scan->number + (scan->due == SCAN_ALL))};
}

uint64_t scan_deadline(const struct scan *scan)
{
    if (scan->phase != SCAN_IDLE)
        return 0;
    return scan->due != SCAN_NOTHING ? scan->resting_until : NEVER;
}
