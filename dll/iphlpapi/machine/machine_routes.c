/* The table without a run: the routes that /proc lists, and the rows that the links imply. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host_text.h"
#include "lib/wire/table.h"
#include "machine.h"

enum {
    /* A line of ipv6_route is longer if its link's name has over eight bytes. */
    IPV6_LINE_BYTES = 150,
    SPARE_LINES = 256,
    /* As with a survey, reading a large table takes only so small a part of the time. */
    READING_SHARE = 20,
};

/* Of a line of rt6_stats, which has seven numbers. */
struct ipv6_counters {
    char text[80];
    uint32_t present;
};

static void describe_link(const struct link *link, struct helper_route *route)
{
    route->nexthop.interface_index = link->state->index;
    if (route->prefix.family == FAMILY_IPV4)
        memcpy(route->link_address, link->first_ipv4, IPV4_BYTES);
}

/* False if the link is unknown. */
static bool find_link(const struct machine *machine, struct proc_route *parsed)
{
    const struct link *link = machine_link_named(machine, parsed->link);

    if (link)
        describe_link(link, &parsed->route);
    return link != NULL;
}

/* Linux may have one key at several metrics. It lists the best first, which stands for them all. */
static bool read_ipv4(const struct machine *machine, bool only_defaults, struct item_set *routes)
{
    struct text text;
    struct proc_route parsed;

    if (!text_open(&text, "/proc/net/route", only_defaults ? 1024 : TEXT_BYTES))
        return false;
    for (const char *line; (line = text_line(&text)) != NULL;) {
        if (proc_parse_ipv4_route(line, &parsed) && find_link(machine, &parsed))
            item_set_add(routes, &parsed.route);
        if (only_defaults && !prefix_is_zero(&parsed.route.prefix))
            break;
    }
    text_close(&text);
    return true;
}

/* Where the last two routing tables begin, among the routes of all. */
struct tables {
    uint32_t count;
    uint32_t before_last;
    uint32_t last;
    bool last_has_link_local;
};

static bool begins_table(enum proc_place previous, enum proc_place place)
{
    return previous == PROC_NO_DEFAULT_ROUTE ||
           (previous == PROC_DEFAULT_ROUTE && place != PROC_DEFAULT_ROUTE);
}

static struct tables read_ipv6_tables(const struct machine *machine, struct text *text,
                                      struct rows *all)
{
    struct tables tables = {0};
    struct proc_route parsed = {.place = PROC_NO_DEFAULT_ROUTE};

    for (const char *line; (line = text_line(text)) != NULL;) {
        const enum proc_place previous = parsed.place;
        const bool is_row = proc_parse_ipv6_route(line, &parsed) && find_link(machine, &parsed);

        if (begins_table(previous, parsed.place))
            tables = (struct tables){tables.count + 1, tables.last, all->count, false};
        if (is_row) {
            tables.last_has_link_local |= is_link_local(&parsed.route.prefix);
            rows_add(all, &parsed.route);
        }
    }
    return tables;
}

/*
 * The file does not name the tables, but the main one (254) and the local one (255) come last. They
 * read as one if the kernel has no policy routing, or if a change hid the line between them.
 */
static bool read_ipv6_once(const struct machine *machine, uint32_t piece_bytes,
                           struct item_set *routes)
{
    struct rows all = rows_of(HELPER_ROUTE);
    struct text text;

    if (!text_open(&text, "/proc/net/ipv6_route", piece_bytes))
        return false;

    const struct tables tables = read_ipv6_tables(machine, &text, &all);
    const bool are_one = tables.count == 1 || tables.last_has_link_local;
    const uint32_t end = are_one ? all.count : tables.last;

    for (uint32_t i = are_one ? tables.last : tables.before_last; i < end; i++)
        item_set_add(routes, rows_at(&all, i));
    routes->rows.incomplete |= all.incomplete;
    rows_free(&all);
    text_close(&text);
    return true;
}

/* The number of IPv6 routes, and of those that were ever deleted. Any change shows in them. */
static struct ipv6_counters read_ipv6_counters(void)
{
    struct ipv6_counters counters = {"", 0};
    struct text text;

    if (!text_open(&text, "/proc/net/rt6_stats", TEXT_BYTES))
        return counters;

    const char *line = text_line(&text);
    char present[16];
    char deleted[16];

    if (line && sscanf(line, "%*s %*s %*s %15s %*s %*s %15s", present, deleted) == 2) {
        snprintf(counters.text, sizeof counters.text, "%s %s", present, deleted);
        counters.present = strtoul(present, NULL, 16);
    }
    text_close(&text);
    return counters;
}

/*
 * Each read of the file finds its place by counting routes from the start. So a deletion between
 * two reads hides a route that did not change. If the table changed, the file is read again in
 * pieces that end elsewhere, and a route counts if any reading had it.
 */
static bool read_ipv6(const struct machine *machine, struct item_set *routes)
{
    static const uint32_t piece_bytes[] = {TEXT_BYTES, 3500, 2900, 2600};
    struct ipv6_counters before = read_ipv6_counters();

    for (size_t i = 0; i < sizeof piece_bytes / sizeof *piece_bytes; i++) {
        if (!read_ipv6_once(machine, piece_bytes[i], routes))
            return false;

        const struct ipv6_counters after = read_ipv6_counters();

        if (strcmp(before.text, after.text) == 0)
            break;
        before = after;
    }
    return true;
}

/*
 * The main table's default routes come last, but for the local table. Reading a large table takes
 * the square of its size, whereas a seek passes over it once. False if they were not found so.
 */
static bool read_ipv6_end(const struct machine *machine, uint32_t skipped_lines,
                          struct rows *defaults)
{
    struct rows all = rows_of(HELPER_ROUTE);
    struct tables tables = {0};
    struct text text;

    if (!text_open(&text, "/proc/net/ipv6_route", TEXT_BYTES))
        return false;
    if (text_seek(&text.file, skipped_lines * IPV6_LINE_BYTES) && text_line(&text))
        tables = read_ipv6_tables(machine, &text, &all);
    text_close(&text);

    const bool is_found = tables.count >= 2 && !tables.last_has_link_local && tables.last > 0 &&
                          ((const struct helper_route *)rows_at(&all, 0))->prefix.length > 0;

    for (uint32_t i = tables.before_last; is_found && i < tables.last; i++) {
        if (((const struct helper_route *)rows_at(&all, i))->prefix.length == 0)
            rows_add(defaults, rows_at(&all, i));
    }
    defaults->incomplete |= all.incomplete;
    rows_free(&all);
    return is_found;
}

/* The counters show every change but a replacement, so what was read also expires. */
static bool read_ipv6_defaults(const struct machine *machine, struct item_set *routes)
{
    static struct os_lock lock;
    static struct {
        struct ipv6_counters counters;
        uint64_t expiry;
        struct rows defaults;
    } last;
    const struct ipv6_counters counters = read_ipv6_counters();
    const uint32_t end_lines = SPARE_LINES + 2 * (machine->links.count + machine->addresses.count);
    const uint64_t start = os_monotonic_ms();

    if (counters.present <= end_lines || !os_lock_acquire_unless_dead(&lock))
        return read_ipv6(machine, routes);

    bool is_known = start < last.expiry && strcmp(counters.text, last.counters.text) == 0;

    if (!is_known) {
        rows_free(&last.defaults);
        last.defaults = rows_of(HELPER_ROUTE);
        is_known = read_ipv6_end(machine, counters.present - end_lines, &last.defaults) &&
                   !last.defaults.incomplete;
        last.counters = counters;
        last.expiry = is_known ? start + (os_monotonic_ms() - start) * READING_SHARE : 0;
    }
    for (uint32_t i = 0; is_known && i < last.defaults.count; i++)
        item_set_add(routes, rows_at(&last.defaults, i));
    os_lock_release(&lock);
    return is_known || read_ipv6(machine, routes);
}

static void add_implied(const struct link *link, struct helper_route rows[], uint32_t count,
                        struct item_set *routes)
{
    for (uint32_t i = 0; i < count; i++) {
        describe_link(link, &rows[i]);
        item_set_add(routes, &rows[i]);
    }
}

static void add_all_implied(const struct machine *machine, enum family family,
                            struct item_set *routes)
{
    struct helper_route rows[MAX_IMPLIED_ROWS];

    for (uint32_t i = 0; i < machine->links.count; i++) {
        const struct link *link = &machine->by_name[i];

        add_implied(link, rows, rows_implied_by_link(link->state->index, family, rows), routes);
    }
    for (uint32_t i = 0; i < machine->addresses.count; i++) {
        const struct helper_address *own = rows_at(&machine->addresses, i);
        const struct link *link =
            machine_link_named(machine, machine_link(machine, own->interface_index)->linux_name);

        if (own->address.family == family)
            add_implied(link, rows, rows_implied_by_address(own, rows), routes);
    }
}

enum helper_status machine_routes(const struct machine *machine, enum family family,
                                  struct item_set *routes)
{
    *routes = item_set_of(HELPER_ROUTE, sizeof(struct helper_route));
    for (enum family each = 0; each < FAMILY_COUNT; each++) {
        if (!machine_shows(family, each))
            continue;
        if (!(each == FAMILY_IPV4 ? read_ipv4(machine, false, routes) : read_ipv6(machine, routes)))
            return HELPER_UNREADABLE;
        add_all_implied(machine, each, routes);
    }
    return routes->rows.incomplete ? HELPER_TOO_MANY : HELPER_DONE;
}

enum helper_status machine_default_routes(const struct machine *machine, enum family family,
                                          struct item_set *routes)
{
    *routes = item_set_of(HELPER_ROUTE, sizeof(struct helper_route));
    if (!(family == FAMILY_IPV4 ? read_ipv4(machine, true, routes)
                                : read_ipv6_defaults(machine, routes)))
        return HELPER_UNREADABLE;
    return routes->rows.incomplete ? HELPER_TOO_MANY : HELPER_DONE;
}
