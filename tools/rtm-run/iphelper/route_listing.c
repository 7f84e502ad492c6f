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

struct cover_search {
    struct view_visitor visitor;
    const struct helper_route *route;
    bool is_covered;
};

static void note_cover(struct view_visitor *visitor, const struct shown_row *shown)
{
    struct cover_search *search = (struct cover_search *)visitor;
    const bool hides = shown->foreign && shown->foreign->hidden &&
                       search->route->protocol == HELPER_PROTOCOL_LOCAL;

    search->is_covered |=
        (shown->row || hides) && nexthop_equal(&shown->route.nexthop, &search->route->nexthop);
}

/* Leaves out a route that a program has deleted, and one whose key a row of the run has. */
static void put_kernel_row(struct listing *listing, const struct prefix *prefix,
                           const struct helper_route *route)
{
    const struct kernel *kernel = listing->rows->kernel;
    struct cover_search search = {{note_cover}, route, false};

    if (!is_first_of_key(&listing->dedup, route))
        return;

    const struct dest *dest = listing->rows->may_hide_others ? rib_find(kernel->rib, prefix) : NULL;

    if (dest && (dest->routes || route->protocol == HELPER_PROTOCOL_LOCAL))
        view_visit(kernel, dest, &search.visitor);
    if (!search.is_covered)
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
            put_kernel_row(listing, &kroute->prefix, &route);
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

struct prefix_listing {
    struct view_visitor visitor;
    const struct prefix *prefix;
    struct listing listing;
};

static void take_shown(struct view_visitor *visitor, const struct shown_row *shown)
{
    struct prefix_listing *each = (struct prefix_listing *)visitor;

    if (shown->row)
        put_item(each->listing.stream, HELPER_ROUTE, &shown->route);
    else
        put_kernel_row(&each->listing, each->prefix, &shown->route);
}

void listing_put_prefix(struct rows *rows, const struct prefix *prefix, struct stream *stream)
{
    struct prefix_listing listing = {{take_shown}, prefix, {.rows = rows, .stream = stream}};

    view_visit(rows->kernel, rib_find(rows->kernel->rib, prefix), &listing.visitor);
}
