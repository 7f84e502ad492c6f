/* Keeps the rows, and their routes in step with them. */
#include "rtm-run/iphelper/rows.h"

#include "rtm-run/iphelper/admission.h"
#include "rtm-run/iphelper/own_rows.h"

enum {
    /* A search for expired rows visits every row that has a lifetime, so searches are spaced. */
    EXPIRY_STEP_MS = 100,
    STORED_FLAGS = HELPER_AUTOCONFIGURE_ADDRESS | HELPER_PUBLISH | HELPER_IMMORTAL,
};

static void expire(struct task *task);

void rows_init(struct rows *rows, struct table *table)
{
    *rows = (struct rows){.table = table, .expiry.run = expire};
}

static bool is_mortal(const struct helper_route *route)
{
    return route->valid_seconds != 0 && route->valid_seconds != HELPER_FOREVER;
}

static uint64_t expiry_of(const struct row *row)
{
    return row->changed_at + row->given.valid_seconds * UINT64_C(1000);
}

static struct link *link_of(const struct rows *rows, const struct helper_route *route)
{
    return links_find(&rows->table->kernel->links, route->nexthop.interface_index);
}

static bool is_ignored(const struct row *row)
{
    return row->given.prefix.length == 0 &&
           row->interface->families[row->given.prefix.family].ignores_defaults;
}

/* The row has been made or changed, and that stands. */
static void publish(const struct rows *rows, struct row *row, enum helper_change change)
{
    struct table *table = rows->table;
    struct ledger_entry entry = {row->rank.serial, row->changed_at,
                                 .frame = ledger_frame(HELPER_CREATE_ROUTE, HELPER_ROUTE)};

    if (row->withdrawn)
        return;
    entry.route = row->given;
    ledger_write(&table->ledger, &row->slot, entry);
    if (LIST_EMPTY(&table->subscribers) || !row->route)
        return;

    const struct helper_route route = view_describe_row(&table->kernel->links, row);

    subscribers_tell(&table->subscribers, HELPER_ROUTE, change, &route);
}

/*
 * A row whose metric is taken gets a higher one, and keeps it when the route in its way goes, since
 * that route's owner may be about to add it again. This is true if the row must move back now,
 * because a foreign route that it should beat has a lower metric than the row.
 */
static bool row_is_overtaken(const struct row *row, const struct options *options)
{
    const uint32_t taken = row->route->nexthops->metric;
    uint32_t first_free = row_nexthops(&row->given, complete_metric_of(row), options).metric;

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

static void displace(struct rib *rib, struct row *row)
{
    struct route *route = row->route;

    row->route = NULL;
    if (route)
        route_drop(rib, route, QUEUE_CHANGES);
}

static void place(struct rows *rows, struct row *row)
{
    struct rib *rib = rows->table->kernel->rib;
    const struct nexthops nexthops =
        row_nexthops(&row->given, complete_metric_of(row), rib->options);

    if (is_ignored(row)) {
        displace(rib, row);
        return;
    }
    if (!row->route) {
        row->route =
            route_create(rib, rows->source, rib_obtain(rib, &row->given.prefix), &nexthops);
        row->route->row = &row->rank;
    }
    row->route->metric = complete_metric_of(row);
    offers_place_row(rib, row->route, &nexthops);
}

static void destroy(struct rows *rows, struct row *row)
{
    LIST_REMOVE(row, on_interface);
    if (is_mortal(&row->given))
        LIST_REMOVE(row, in_mortal);
    ledger_erase(&rows->table->ledger, &row->slot);
    displace(rows->table->kernel->rib, row);
    free(row);
}

/* The row with all that the route specifies. */
static struct helper_route merged(struct helper_route row, const struct helper_route *route)
{
    if (route->metric != HELPER_UNSPECIFIED)
        row.metric = route->metric;
    if (route->protocol != HELPER_UNSPECIFIED && route->protocol != 0)
        row.protocol = route->protocol;
    if (route->site_prefix_length != HELPER_UNSPECIFIED_LENGTH)
        row.site_prefix_length = route->site_prefix_length;
    row.flags = route->flags & STORED_FLAGS;
    row.valid_seconds = route->valid_seconds;
    row.preferred_seconds = route->preferred_seconds;
    return row;
}

/* The row's lifetime counts from `changed_at`. */
static void assign(struct rows *rows, struct row *row, const struct helper_route *given,
                   uint64_t changed_at)
{
    if (is_mortal(&row->given))
        LIST_REMOVE(row, in_mortal);
    row->given = *given;
    row->changed_at = changed_at;
    if (is_mortal(given)) {
        LIST_INSERT_HEAD(&rows->mortal, row, in_mortal);
        task_hasten(&rows->expiry, expiry_of(row));
    }
}

/* With `may_keep`, a stopping run leaves the row in the kernel. */
static void retire(struct rows *rows, struct row *row, bool may_keep)
{
    const struct helper_route route = view_describe_row(&rows->table->kernel->links, row);
    const bool was_shown = row->route && !row->withdrawn;

    if (may_keep && row->route && rows->table->kernel->rib->frozen) {
        row->withdrawn = true;
        ledger_erase(&rows->table->ledger, &row->slot);
    } else {
        destroy(rows, row);
    }
    if (was_shown)
        table_tell_of_key(rows->table, &route, HELPER_DELETED);
}

/* Puts the key in its one form, and leaves only the route's part in the metric. */
static enum helper_status normalize(const struct rows *rows, struct helper_route *route,
                                    bool reads_metric)
{
    const struct link *link = link_of(rows, route);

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

/* Counts the rows that have the key's prefix. `twin` becomes the row of that key, if any. */
static uint32_t survey_prefix(const struct rows *rows, const struct helper_route *key,
                              struct row **twin)
{
    const struct dest *dest = rib_find(rows->table->kernel->rib, &key->prefix);
    const struct interface *interface = link_of(rows, key)->interface;
    const bool are_ignored = key->prefix.length == 0 && interface &&
                             interface->families[key->prefix.family].ignores_defaults;
    uint32_t count = 0;

    *twin = view_find_row(dest, &key->nexthop);
    for (const struct route *each = dest ? dest->routes : NULL; each; each = each->next)
        count += is_row(each);
    for (struct row *row = are_ignored ? LIST_FIRST(&interface->rows) : NULL; row;
         row = LIST_NEXT(row, on_interface)) {
        if (!prefix_equal(&row->given.prefix, &key->prefix))
            continue;
        count++;
        if (nexthop_equal(&row->given.nexthop, &key->nexthop))
            *twin = row;
    }
    return count;
}

/* Unlike the view, this also finds a default row that its interface ignores. */
static enum helper_status find(const struct rows *rows, struct helper_route *route,
                               bool reads_metric, struct shown_row *found)
{
    const struct kernel *kernel = rows->table->kernel;
    const enum helper_status status = normalize(rows, route, reads_metric);
    struct row *row = NULL;

    if (status != HELPER_DONE)
        return status;
    if (route->prefix.length == 0)
        survey_prefix(rows, route, &row);
    if (!row || row->route)
        return view_find(kernel, route, found) ? HELPER_DONE : HELPER_NO_ROW;
    *found = (struct shown_row){view_describe_row(&kernel->links, row), row, 0};
    return HELPER_DONE;
}

static bool is_another_runs(const struct rows *rows, const struct shown_row *found)
{
    return is_protocol_of_runs(found->kernel_protocol) &&
           !is_protocol_of(&rows->table->kernel->owner.params, found->kernel_protocol);
}

static enum helper_status refuse(const struct rows *rows, const char *deed,
                                 const struct shown_row *found)
{
    const char *reason = "it is the machine's";

    if (is_another_runs(rows, found))
        reason = "another rtm-run has it, or has kept it. rtm-run --flush removes the routes that "
                 "this Wine prefix has kept";
    else if (is_protocol_of_runs(found->kernel_protocol))
        reason = "a table of rtm.dll has it";
    table_refuse(rows->table, deed, &found->route, reason);
    return HELPER_NOT_OF_RUN;
}

/* Sends the row's change, and is true unless the kernel has refused that. */
static bool reaches_kernel(const struct rows *rows, const struct row *row)
{
    contests_finish_work(&rows->table->contests);
    return (row->rank.state != ROW_REFUSED || admission_may_wait(rows->table, &row->given)) &&
           row->rank.overruling.cause != OVERRULED_BY_REFUSAL;
}

static bool has_room(struct rows *rows, const struct helper_route *route, struct row **twin)
{
    if (!rows->source)
        rows->source = source_open(rows->table->kernel->rib, CONTROL_FROM_IP_HELPER);
    return survey_prefix(rows, route, twin) < MAX_ROWS_PER_PREFIX &&
           rows->source->about.routes < MAX_ROWS;
}

static struct row *make(struct rows *rows, const struct helper_route *given, uint64_t changed_at)
{
    struct link *link = link_of(rows, given);
    struct row *row = allocate(sizeof *row);

    *row = (struct row){.interface = interface_of(link),
                        .rank = {++rows->last_serial, row_state_on(link)}};
    LIST_INSERT_HEAD(&row->interface->rows, row, on_interface);
    assign(rows, row, given, changed_at);
    place(rows, row);
    return row;
}

static struct helper_route with_defaults(const struct helper_route *route)
{
    return merged((struct helper_route){.prefix = route->prefix,
                                        .nexthop = route->nexthop,
                                        .metric = HELPER_DEFAULT_METRIC,
                                        .protocol = HELPER_PROTOCOL_NETMGMT},
                  route);
}

enum helper_status rows_create(struct rows *rows, struct helper_route route)
{
    struct shown_row found;
    enum helper_status status = find(rows, &route, true, &found);
    const bool takes_a_place = status == HELPER_DONE && (found.route.flags & HELPER_IMPLIED);
    struct row *twin;

    if (status == HELPER_DONE && is_another_runs(rows, &found))
        refuse(rows, "add", &found);
    if (status != HELPER_NO_ROW && !takes_a_place)
        return status == HELPER_DONE ? HELPER_EXISTS : status;
    route = with_defaults(&route);
    status = admission_check_form(rows->table, &route);
    if (status != HELPER_DONE)
        return status;
    if (!has_room(rows, &route, &twin))
        return HELPER_TOO_MANY;
    if (!admission_can_win(rows->table, route))
        return HELPER_NOT_ALLOWED;
    if (!admission_passes_trial(rows->table, &route))
        return HELPER_REFUSED;
    if (twin)
        destroy(rows, twin);

    struct row *row = make(rows, &route, now_ms());

    if (!reaches_kernel(rows, row)) {
        destroy(rows, row);
        return HELPER_REFUSED;
    }
    publish(rows, row, HELPER_ADDED);
    return HELPER_DONE;
}

bool rows_take_over(struct rows *rows, const struct ledger_entry *entry)
{
    struct helper_route route = entry->route;
    struct row *twin;

    if (normalize(rows, &route, false) != HELPER_DONE || !has_room(rows, &route, &twin) || twin)
        return false;
    route = with_defaults(&route);

    struct row *row = make(rows, &route, earlier(entry->changed_at, now_ms()));

    row->slot = entry->slot;
    publish(rows, row, HELPER_ADDED);
    return true;
}

/* The old calls must give the protocol as NETMGMT, whatever the row has. */
static bool would_change(const struct helper_route *present, const struct helper_route *route)
{
    const bool names_protocol = route->protocol != HELPER_UNSPECIFIED && route->protocol != 0 &&
                                !(route->flags & HELPER_COMPLETE_METRIC);

    return (route->metric != HELPER_UNSPECIFIED && route->metric != present->metric) ||
           (names_protocol && route->protocol != present->protocol) || is_mortal(route);
}

static enum helper_status change_metric(struct rows *rows, struct row *row,
                                        const struct helper_route *wanted)
{
    const uint32_t before = row->given.metric;
    const bool was_refused = row->rank.state == ROW_REFUSED;

    if (wanted->metric < before && !admission_can_win(rows->table, *wanted))
        return HELPER_NOT_ALLOWED;
    row->given.metric = wanted->metric;
    place(rows, row);
    if (reaches_kernel(rows, row) || was_refused)
        return HELPER_DONE;
    row->given.metric = before;
    row->rank.state = row_state_on(link_of(rows, wanted));
    place(rows, row);
    return HELPER_REFUSED;
}

enum helper_status rows_set(struct rows *rows, struct helper_route route)
{
    struct shown_row found;
    enum helper_status status = find(rows, &route, true, &found);

    if (status != HELPER_DONE)
        return status;
    if (!found.row)
        return would_change(&found.route, &route) ? refuse(rows, "change", &found) : HELPER_DONE;
    route = merged(found.row->given, &route);
    if (route.metric != found.row->given.metric)
        status = change_metric(rows, found.row, &route);
    if (status == HELPER_DONE) {
        assign(rows, found.row, &route, now_ms());
        publish(rows, found.row, HELPER_ALTERED);
    }
    return status;
}

enum helper_status rows_delete(struct rows *rows, struct helper_route key)
{
    struct shown_row found;
    const enum helper_status status = find(rows, &key, false, &found);

    if (status != HELPER_DONE)
        return status;
    if (found.row) {
        retire(rows, found.row, true);
        return HELPER_DONE;
    }
    if (is_own_link(link_of(rows, &key)) && !is_protocol_of_runs(found.kernel_protocol))
        return own_rows_delete(rows->table, &found.route);
    if (key.prefix.length > 0 || is_protocol_of_runs(found.kernel_protocol))
        return refuse(rows, "delete", &found);
    return defaults_delete(rows->table, &found.route, 0);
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
            retire(rows, row, true);
        else
            due = earlier(due, expiry_of(row));
    }
    task_schedule(task, due < now + EXPIRY_STEP_MS ? now + EXPIRY_STEP_MS : due);
}

static struct row *first_on(const struct link *link)
{
    return link->interface ? LIST_FIRST(&link->interface->rows) : NULL;
}

/* A row that was refused is tried again. */
void rows_follow_link(struct rows *rows, const struct link *link)
{
    for (struct row *row = first_on(link); row; row = LIST_NEXT(row, on_interface)) {
        const bool was_shown = row->route != NULL;

        if (was_shown && !is_ignored(row) && row->rank.state == row_state_on(link) &&
            row->route->metric == complete_metric_of(row))
            continue;
        row->rank.state = row_state_on(link);
        place(rows, row);
        if (row->route && !was_shown) {
            publish(rows, row, HELPER_ADDED);
        } else if (was_shown && !row->route) {
            const struct helper_route route = view_describe_row(&rows->table->kernel->links, row);

            table_tell_of_key(rows->table, &route, HELPER_DELETED);
        }
    }
}

void rows_follow_address(struct rows *rows, const struct link *link, const struct prefix *address)
{
    for (struct row *row = first_on(link), *next; row; row = next) {
        const struct helper_route key = {.prefix = row->given.prefix,
                                         .nexthop.interface_index = link->index};
        struct row *twin;

        next = LIST_NEXT(row, on_interface);
        if (!prefix_equal(&row->given.nexthop.gateway, address))
            continue;

        const struct helper_route before = view_describe_row(&rows->table->kernel->links, row);

        subscribers_tell(&rows->table->subscribers, HELPER_ROUTE, HELPER_DELETED, &before);
        survey_prefix(rows, &key, &twin);
        if (twin) {
            destroy(rows, row);
        } else {
            row->given.nexthop = key.nexthop;
            place(rows, row);
            publish(rows, row, HELPER_ADDED);
        }
    }
}

void rows_follow_others(struct rows *rows, const struct dest *dest)
{
    const struct route *best = dest->routes;

    if (best && is_row(best) && row_is_overtaken(row_of(best), rows->table->kernel->rib->options))
        place(rows, row_of(best));
}

void rows_forget_link(struct rows *rows, const struct link *link)
{
    for (struct row *row = first_on(link), *next; row; row = next) {
        next = LIST_NEXT(row, on_interface);
        retire(rows, row, false);
    }
}

uint32_t rows_close(struct rows *rows)
{
    const struct kernel *kernel = rows->table->kernel;

    if (!rows->source || kernel->rib->frozen)
        return 0;

    const uint32_t count = rows->source->about.routes;

    for (uint32_t i = 0; i < kernel->links.count; i++)
        rows_forget_link(rows, &kernel->links.at[i]);
    return count;
}
