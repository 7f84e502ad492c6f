/* For each family: the kernel's rows, and then the run's. */
#include "rtm-run/iphelper/route_listing.h"

enum {
    PIECES_PER_TURN = 4,
    ROWS_PER_TURN = 2048,
};

/* A prefix's routes come one after another. */
static bool is_first_of_key(struct dedup *dedup, const struct helper_route *route)
{
    if (!prefix_equal(&dedup->prefix, &route->prefix)) {
        dedup->prefix = route->prefix;
        dedup->count = 0;
    }
    for (uint32_t i = 0; i < dedup->count; i++) {
        if (nexthop_equal(&dedup->at[i], &route->nexthop))
            return false;
    }
    if (dedup->count < MAX_DEDUP_NEXTHOPS)
        dedup->at[dedup->count++] = route->nexthop;
    return true;
}

/* Whether a program has deleted the kernel's row, or the run has a row of its key. */
static bool is_covered(const struct kernel *kernel, const struct helper_route *route)
{
    const bool can_be_hidden = route->protocol == HELPER_PROTOCOL_LOCAL;
    struct view view;
    const struct shown_row *shown = &view.shown;

    for (view_open(&view, kernel, &route->prefix);
         (view.own || can_be_hidden) && view_next(&view);) {
        if ((shown->row || (can_be_hidden && shown->foreign && shown->foreign->hidden)) &&
            nexthop_equal(&shown->route.nexthop, &route->nexthop))
            return true;
    }
    return false;
}

static void put_kernel_row(struct listing *listing, const struct helper_route *route)
{
    if (is_first_of_key(&listing->dedup, route) &&
        !(listing->rows->may_hide_others && is_covered(listing->rows->kernel, route)))
        put_item(listing->stream, HELPER_ROUTE, route);
}

static void take_route(const struct kroute *kroute, void *context)
{
    struct listing *listing = context;
    const struct kernel *kernel = listing->rows->kernel;
    struct helper_route route;

    if (is_protocol_of(&kernel->owner.params, kroute->protocol)) {
        const struct dest *dest = kroute_dest(kroute, &kernel->owner.params, kernel->rib);

        if (!dest || !view_shows_installed(kernel, dest, dest->installed))
            return;
    }
    for (uint32_t i = 0; i < kroute->nexthops.count; i++) {
        if (view_describe_nexthop(&kernel->links, &kroute->prefix, &kroute->nexthops.at[i],
                                  kroute->metric, kroute->protocol, &route))
            put_kernel_row(listing, &route);
    }
}

static void begin_family(struct listing *listing, enum family family)
{
    listing->family = family;
    listing->phase = LISTING_KERNEL;
    route_dump_start(&listing->routes, family, RT_TABLE_MAIN, take_route, listing);
}

void listing_begin(struct listing *listing, struct rows *rows, struct stream *stream,
                   enum family first, enum family last)
{
    *listing = (struct listing){.rows = rows, .stream = stream, .last_family = last};
    begin_family(listing, first);
}

void listing_cancel(struct listing *listing)
{
    if (listing->phase == LISTING_ROWS)
        row_cursor_close(&listing->cursor);
    dump_cancel(&listing->routes.dump);
    listing->phase = LISTING_IDLE;
}

static void continue_with_kernel(struct listing *listing)
{
    for (uint32_t count = 0; count < PIECES_PER_TURN; count++) {
        if (dump_step(&listing->routes.dump))
            continue;
        if (listing->routes.dump.error != 0) {
            listing->phase = LISTING_IDLE;
            put_end(listing->stream, HELPER_UNREADABLE);
        } else {
            listing->phase = LISTING_ROWS;
            row_cursor_open(listing->rows, &listing->cursor, listing->family);
        }
        return;
    }
}

static void continue_with_rows(struct listing *listing)
{
    for (uint32_t count = 0; count < ROWS_PER_TURN; count++) {
        const struct row *row = row_cursor_next(&listing->cursor);

        if (!row) {
            listing_cancel(listing);
            if (listing->family == listing->last_family)
                put_end(listing->stream, HELPER_DONE);
            else
                begin_family(listing, listing->last_family);
            return;
        }

        const struct helper_route route = view_describe_row(&listing->rows->kernel->links, row);

        if (!row->withdrawn)
            put_item(listing->stream, HELPER_ROUTE, &route);
    }
}

void listing_continue(struct listing *listing)
{
    if (listing->phase == LISTING_KERNEL)
        continue_with_kernel(listing);
    if (listing->phase == LISTING_ROWS)
        continue_with_rows(listing);
}

void listing_put_prefix(struct rows *rows, const struct prefix *prefix, struct stream *stream)
{
    struct listing listing = {.rows = rows, .stream = stream};
    struct view view;

    for (view_open(&view, rows->kernel, prefix); view_next(&view);) {
        if (view.shown.row)
            put_item(stream, HELPER_ROUTE, &view.shown.route);
        else
            put_kernel_row(&listing, &view.shown.route);
    }
}
