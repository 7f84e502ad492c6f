/* Keeps the rows, and their routes in step with them. */
#include "rtm-run/iphelper/rows.h"

#include <stdlib.h>

enum {
    /* A search for expired rows visits every row that has a lifetime, so searches are spaced. */
    EXPIRY_STEP_MS = 100,
    STORED_FLAGS = HELPER_AUTOCONFIGURE_ADDRESS | HELPER_PUBLISH | HELPER_IMMORTAL,
};

static void expire(struct task *task);

void rows_init(struct rows *rows, struct kernel *kernel, const struct subscribers *subscribers)
{
    *rows = (struct rows){.kernel = kernel, .subscribers = subscribers, .expiry.run = expire};
    for (enum family family = 0; family < FAMILY_COUNT; family++)
        TAILQ_INIT(&rows->families[family]);
}

struct interface *interface_of(struct link *link)
{
    if (!link->interface)
        link->interface = allocate(sizeof *link->interface);
    return link->interface;
}

static bool is_mortal(const struct helper_route *route)
{
    return route->valid_seconds != 0 && route->valid_seconds != HELPER_FOREVER;
}

static uint64_t expiry_of(const struct row *row)
{
    return row->changed_at + row->given.valid_seconds * UINT64_C(1000);
}

static void tell(const struct rows *rows, const struct row *row, enum helper_change change)
{
    if (LIST_EMPTY(rows->subscribers) || row->withdrawn)
        return;

    const struct helper_route route = view_describe_row(&rows->kernel->links, row);

    subscribers_tell(rows->subscribers, HELPER_ROUTE, change, &route);
}

void rows_tell_of_key(const struct rows *rows, const struct helper_route *route,
                      enum helper_change change)
{
    struct shown_row shown;

    if (LIST_EMPTY(rows->subscribers))
        return;
    if (!view_find(rows->kernel, route, &shown))
        subscribers_tell(rows->subscribers, HELPER_ROUTE, HELPER_DELETED, route);
    else if (!shown.row)
        subscribers_tell(rows->subscribers, HELPER_ROUTE,
                         change == HELPER_ADDED ? HELPER_ADDED : HELPER_ALTERED, &shown.route);
}

static uint32_t complete_metric_of(const struct row *row)
{
    return helper_complete_metric(row->given.metric,
                                  row->interface->families[row->given.prefix.family].metric);
}

/* What the kernel is to have. If someone's route has that metric, krt/ tries higher ones. */
static struct nexthops row_nexthops(const struct row *row, const struct options *options)
{
    const struct helper_route *given = &row->given;
    const uint32_t metric = helper_complete_metric(complete_metric_of(row),
                                                   options->metric_given ? options->metric : 0);
    struct nexthops nexthops = {.type = ROUTE_UNICAST,
                                .count = 1,
                                .has_metric = true,
                                .metric = metric_in_kernel(metric, &given->prefix),
                                .at = {given->nexthop}};

    /* Linux refuses a host that is its own gateway. */
    if (prefix_equal(&given->nexthop.gateway, &given->prefix))
        nexthops.at[0].gateway = (struct prefix){0};
    return nexthops;
}

/*
 * A row whose metric is taken gets a higher one, and keeps it when the route in its way goes, since
 * that route's owner may be about to add it again. This is true if the row must move back now,
 * because a foreign route that it should beat has a lower metric than the row.
 */
static bool row_is_overtaken(const struct row *row, const struct options *options)
{
    const uint32_t taken = row->route->nexthops->metric;
    uint32_t first_free = row_nexthops(row, options).metric;

    /* Foreign routes are listed by metric. */
    for (const struct route *each = row->route->dest->foreign;
         each && each->metric <= taken && first_free < taken; each = each->next) {
        if (each->kernel_table != options->table)
            continue;
        if (each->metric > first_free)
            return true;
        first_free += each->metric == first_free;
    }
    return false;
}

static void place(struct rows *rows, struct row *row)
{
    const struct nexthops nexthops = row_nexthops(row, rows->kernel->rib->options);

    if (!row->route) {
        row->route = route_create(rows->kernel->rib, rows->source,
                                  rib_obtain(rows->kernel->rib, &row->given.prefix), &nexthops);
        row->route->row = &row->rank;
    }
    row->route->metric = complete_metric_of(row);
    offers_place_row(rows->kernel->rib, row->route, &nexthops);
}

static void destroy(struct rows *rows, struct row *row)
{
    struct row_cursor *cursor;

    LIST_FOREACH (cursor, &rows->cursors, link) {
        if (cursor->next == row)
            cursor->next = TAILQ_NEXT(row, in_family);
    }
    TAILQ_REMOVE(&rows->families[row->given.prefix.family], row, in_family);
    LIST_REMOVE(row, on_interface);
    if (is_mortal(&row->given))
        LIST_REMOVE(row, in_mortal);
    route_drop(rows->kernel->rib, row->route, QUEUE_CHANGES);
    free(row);
}

/* Puts in the row all that the route specifies, and starts its lifetime anew. */
static void assign(struct rows *rows, struct row *row, const struct helper_route *route)
{
    struct helper_route *given = &row->given;

    if (is_mortal(given))
        LIST_REMOVE(row, in_mortal);
    if (route->metric != HELPER_UNSPECIFIED)
        given->metric = route->metric;
    if (route->protocol != HELPER_UNSPECIFIED && route->protocol != 0)
        given->protocol = route->protocol;
    if (route->site_prefix_length != HELPER_UNSPECIFIED_LENGTH)
        given->site_prefix_length = route->site_prefix_length;
    given->flags = route->flags & STORED_FLAGS;
    given->valid_seconds = route->valid_seconds;
    given->preferred_seconds = route->preferred_seconds;
    row->changed_at = now_ms();
    if (is_mortal(given)) {
        LIST_INSERT_HEAD(&rows->mortal, row, in_mortal);
        task_hasten(&rows->expiry, expiry_of(row));
    }
}

static void retire(struct rows *rows, struct row *row)
{
    const struct helper_route route = view_describe_row(&rows->kernel->links, row);

    if (row->withdrawn)
        return;
    if (rows->kernel->rib->frozen)
        row->withdrawn = true;
    else
        destroy(rows, row);
    rows_tell_of_key(rows, &route, HELPER_DELETED);
}

/* Puts the key in its one form, and leaves only the route's part in the metric. */
static enum helper_status normalize(const struct rows *rows, struct helper_route *route,
                                    bool reads_metric)
{
    const struct link *link = links_find(&rows->kernel->links, route->nexthop.interface_index);

    if (!link)
        return HELPER_NO_INTERFACE;
    route->nexthop = view_nexthop(link, &route->nexthop);
    if (reads_metric && (route->flags & HELPER_COMPLETE_METRIC) &&
        route->metric != HELPER_UNSPECIFIED && link->interface) {
        const uint32_t least = link->interface->families[route->prefix.family].metric;

        if (route->metric < least)
            return HELPER_METRIC_TOO_LOW;
        route->metric -= least;
    }
    return HELPER_DONE;
}

/* Counts the prefix's rows. `twin` becomes the row of that key, withdrawn or not, if any. */
static uint32_t survey_prefix(const struct rows *rows, const struct helper_route *key,
                              struct row **twin)
{
    const struct dest *dest = rib_find(rows->kernel->rib, &key->prefix);
    uint32_t count = 0;

    for (const struct route *each = dest ? dest->routes : NULL; each; each = each->next) {
        count += is_row(each);
        if (is_row(each) && nexthop_equal(&row_of(each)->given.nexthop, &key->nexthop))
            *twin = row_of(each);
    }
    return count;
}

enum helper_status rows_create(struct rows *rows, struct helper_route route)
{
    const enum helper_status status = normalize(rows, &route, true);
    struct shown_row found;
    struct row *twin = NULL;

    if (status != HELPER_DONE)
        return status;
    if (view_find(rows->kernel, &route, &found))
        return HELPER_EXISTS;
    if (!rows->source)
        rows->source = source_open(rows->kernel->rib, CONTROL_FROM_IP_HELPER);
    if (survey_prefix(rows, &route, &twin) >= MAX_ROWS_PER_PREFIX ||
        rows->source->about.routes >= MAX_ROWS)
        return HELPER_TOO_MANY;
    if (twin)
        destroy(rows, twin);

    struct link *link = links_find(&rows->kernel->links, route.nexthop.interface_index);
    struct row *row = allocate(sizeof *row);

    *row = (struct row){
        .interface = interface_of(link),
        .rank = {++rows->last_serial, link_is_connected(link)},
        .given = {.prefix = route.prefix,
                  .nexthop = route.nexthop,
                  .metric = HELPER_DEFAULT_METRIC,
                  .protocol = HELPER_PROTOCOL_NETMGMT},
    };
    TAILQ_INSERT_TAIL(&rows->families[route.prefix.family], row, in_family);
    LIST_INSERT_HEAD(&row->interface->rows, row, on_interface);
    rows->may_hide_others = true;
    assign(rows, row, &route);
    place(rows, row);
    tell(rows, row, HELPER_ADDED);
    return HELPER_DONE;
}

static enum helper_status find(const struct rows *rows, struct helper_route *route,
                               bool reads_metric, struct shown_row *found)
{
    const enum helper_status status = normalize(rows, route, reads_metric);

    return status != HELPER_DONE || view_find(rows->kernel, route, found) ? status : HELPER_NO_ROW;
}

/* The old calls must give the protocol as NETMGMT, whatever the row has. */
static bool would_change(const struct helper_route *present, const struct helper_route *route)
{
    const bool names_protocol = route->protocol != HELPER_UNSPECIFIED && route->protocol != 0 &&
                                !(route->flags & HELPER_COMPLETE_METRIC);

    return (route->metric != HELPER_UNSPECIFIED && route->metric != present->metric) ||
           (names_protocol && route->protocol != present->protocol) || is_mortal(route);
}

enum helper_status rows_set(struct rows *rows, struct helper_route route)
{
    struct shown_row found;
    const enum helper_status status = find(rows, &route, true, &found);

    if (status != HELPER_DONE)
        return status;
    if (!found.row)
        return would_change(&found.route, &route) ? HELPER_NOT_OF_RUN : HELPER_DONE;
    assign(rows, found.row, &route);
    if (found.row->route->metric != complete_metric_of(found.row))
        place(rows, found.row);
    tell(rows, found.row, HELPER_ALTERED);
    return HELPER_DONE;
}

/* The kernel has a subnet's route once for each address there. */
static void hide(struct rows *rows, struct shown_row *found)
{
    const struct helper_route key = found->route;

    rows->may_hide_others = true;
    do
        found->foreign->hidden = true;
    while (view_find(rows->kernel, &key, found) && found->route.protocol == HELPER_PROTOCOL_LOCAL);
    rows_tell_of_key(rows, &key, HELPER_DELETED);
}

enum helper_status rows_delete(struct rows *rows, struct helper_route key)
{
    struct shown_row found;
    const enum helper_status status = find(rows, &key, false, &found);

    if (status != HELPER_DONE)
        return status;
    if (found.row)
        retire(rows, found.row);
    else if (found.route.protocol == HELPER_PROTOCOL_LOCAL)
        hide(rows, &found);
    else
        return HELPER_NOT_OF_RUN;
    return HELPER_DONE;
}

enum helper_status rows_get(const struct rows *rows, struct helper_route *route)
{
    struct shown_row found;
    const enum helper_status status = find(rows, route, false, &found);

    if (status == HELPER_DONE)
        *route = found.route;
    return status;
}

static void expire(struct task *task)
{
    struct rows *rows = OWNER_OF(task, struct rows, expiry);
    const uint64_t now = now_ms();
    uint64_t due = NEVER;

    for (struct row *row = LIST_FIRST(&rows->mortal), *next; row; row = next) {
        next = LIST_NEXT(row, in_mortal);
        if (expiry_of(row) <= now)
            retire(rows, row);
        else
            due = earlier(due, expiry_of(row));
    }
    task_schedule(task, due < now + EXPIRY_STEP_MS ? now + EXPIRY_STEP_MS : due);
}

void rows_follow_link(struct rows *rows, const struct link *link)
{
    for (struct row *row = link->interface ? LIST_FIRST(&link->interface->rows) : NULL; row;
         row = LIST_NEXT(row, on_interface)) {
        if (row->rank.connected == link_is_connected(link) &&
            row->route->metric == complete_metric_of(row))
            continue;
        row->rank.connected = link_is_connected(link);
        place(rows, row);
    }
}

void rows_follow_address(struct rows *rows, const struct link *link, const struct prefix *address)
{
    for (struct row *row = link->interface ? LIST_FIRST(&link->interface->rows) : NULL, *next; row;
         row = next) {
        const struct helper_route key = {.prefix = row->given.prefix,
                                         .nexthop.interface_index = link->index};
        struct row *twin = NULL;

        next = LIST_NEXT(row, on_interface);
        if (!prefix_equal(&row->given.nexthop.gateway, address))
            continue;
        tell(rows, row, HELPER_DELETED);
        survey_prefix(rows, &key, &twin);
        if (twin) {
            destroy(rows, row);
        } else {
            row->given.nexthop = key.nexthop;
            place(rows, row);
            tell(rows, row, HELPER_ADDED);
        }
    }
}

void rows_follow_others(struct rows *rows, const struct dest *dest)
{
    const struct route *best = dest->routes;

    if (best && is_row(best) && row_is_overtaken(row_of(best), rows->kernel->rib->options))
        place(rows, row_of(best));
}

void rows_forget_link(struct rows *rows, struct link *link)
{
    for (struct row *row = link->interface ? LIST_FIRST(&link->interface->rows) : NULL, *next; row;
         row = next) {
        next = LIST_NEXT(row, on_interface);
        tell(rows, row, HELPER_DELETED);
        destroy(rows, row);
    }
    free(link->interface);
    link->interface = NULL;
}

void rows_close(struct rows *rows)
{
    for (enum family family = 0; family < FAMILY_COUNT && !rows->kernel->rib->options->keep;
         family++) {
        for (struct row *row = TAILQ_FIRST(&rows->families[family]), *next; row; row = next) {
            next = TAILQ_NEXT(row, in_family);
            retire(rows, row);
        }
    }
}

void row_cursor_open(struct rows *rows, struct row_cursor *cursor, enum family family)
{
    *cursor = (struct row_cursor){.next = TAILQ_FIRST(&rows->families[family]),
                                  .last_serial = rows->last_serial};
    LIST_INSERT_HEAD(&rows->cursors, cursor, link);
}

const struct row *row_cursor_next(struct row_cursor *cursor)
{
    const struct row *row = cursor->next;

    if (!row || row->rank.serial > cursor->last_serial)
        return NULL;
    cursor->next = TAILQ_NEXT(row, in_family);
    return row;
}

void row_cursor_close(struct row_cursor *cursor)
{
    LIST_REMOVE(cursor, link);
}
