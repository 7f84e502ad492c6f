/* Checks a request, and walks the RIB for its records. */
#include "rtm-run/control/answer.h"

#include <assert.h>
#include <string.h>
#include <time.h>

#include "rtm-run/ipc/parser.h"

enum {
    MAX_ROUTES_PER_PREFIX = 512,
    RECORD_BYTES = sizeof(struct control_header) + sizeof(struct control_change),
    /* While no more than this is used, the routes of one more prefix fit, and the end. */
    FILL_BYTES = 128 << 10,
    STEPS_PER_FILL = 8192,
};

static_assert(FILL_BYTES + (MAX_ROUTES_PER_PREFIX + 2) * RECORD_BYTES <= ANSWER_BYTES, "it fits");

/* False if there is no room, beside that for a count of losses and the end. */
static bool has_room(const struct answer *answer)
{
    return answer->size + 3 * RECORD_BYTES <= ANSWER_BYTES;
}

static void put(struct answer *answer, enum control_kind kind, const uint8_t *record, size_t size)
{
    const struct control_header header = {kind, (uint32_t)size};

    memcpy(answer->bytes + answer->size, &header, sizeof header);
    if (size > 0)
        memcpy(answer->bytes + answer->size + sizeof header, record, size);
    answer->size += sizeof header + size;
}

#define PUT(answer, kind, record) put(answer, kind, (const uint8_t *)(record), sizeof *(record))

static size_t size_of_route(const struct control_route *route)
{
    return offsetof(struct control_route, paths) + route->path_count * sizeof *route->paths;
}

static void put_route(struct answer *answer, const struct control_route *route)
{
    put(answer, CONTROL_ROUTE, (const uint8_t *)route, size_of_route(route));
}

static void put_losses(struct answer *answer)
{
    if (answer->lost > 0)
        PUT(answer, CONTROL_LOST, &(struct control_lost){answer->lost});
    answer->lost = 0;
}

void answer_finish(struct answer *answer)
{
    put_losses(answer);
    put(answer, CONTROL_END, NULL, 0);
    answer->is_complete = true;
}

static void put_run(struct answer *answer)
{
    struct control_run run;

    report_run(answer->reporter, &run);
    PUT(answer, CONTROL_RUN, &run);
}

static void put_tables(struct answer *answer)
{
    const struct source *source;
    struct control_table table;

    TAILQ_FOREACH (source, &answer->reporter->offers->sources->all, link) {
        if (report_table(source, &table) && has_room(answer))
            PUT(answer, CONTROL_TABLE, &table);
    }
}

/* True if one of them is the carrier. */
static bool put_routes(struct answer *answer, const struct entry *entry)
{
    const struct candidate *lists[] = {entry->candidates, entry->foreign};
    struct control_route route;
    bool has_carrier = false;

    for (size_t i = 0; i < sizeof lists / sizeof(struct candidate *); i++) {
        uint32_t count = 0;

        for (const struct candidate *each = lists[i]; each && count < MAX_ROUTES_PER_PREFIX / 2;
             each = each->next) {
            if (each->source->for_helper_only)
                continue;
            count++;
            report_route(answer->reporter, entry, each, &route);
            route.carries =
                !has_carrier && report_is_carrier(answer->reporter, &answer->carrier, each);
            has_carrier |= route.carries != 0;
            put_route(answer, &route);
        }
    }
    return has_carrier;
}

static struct journal *journal_of(const struct answer *answer)
{
    return &answer->reporter->kernel->rib->journals[answer->family];
}

void answer_cancel(struct answer *answer)
{
    if (answer->has_cursor)
        cursor_close(journal_of(answer), &answer->cursor);
    answer->has_cursor = false;
}

static void show_family(struct answer *answer, enum family family)
{
    answer->family = family;
    answer->has_cursor = true;
    answer->steps_left = journal_steps_for_a_pass(journal_of(answer));
    cursor_open(journal_of(answer), &answer->cursor, false);
}

/* One that has just changed is not sent twice in a row, where the two would read as one. */
static bool is_to_be_shown(const struct answer *answer, const struct entry *entry)
{
    if ((!entry->candidates && !entry->foreign) ||
        (answer->has_shown && prefix_equal(&answer->last_shown, &entry->prefix)))
        return false;
    return !answer->has_prefix || (entry->prefix.length >= answer->prefix.length &&
                                   prefix_covers(&answer->prefix, &entry->prefix));
}

static void show_next(struct answer *answer)
{
    const struct entry *entry = answer->steps_left-- > 0 ? cursor_next(&answer->cursor) : NULL;

    if (entry) {
        if (is_to_be_shown(answer, entry)) {
            put_routes(answer, entry);
            answer->last_shown = entry->prefix;
            answer->has_shown = true;
        }
        return;
    }
    answer_cancel(answer);
    if (!answer->has_prefix && answer->family == FAMILY_IPV4)
        show_family(answer, FAMILY_IPV6);
    else
        answer_finish(answer);
}

static void explain_next(struct answer *answer)
{
    const struct entry *entry = rib_find(answer->reporter->kernel->rib, &answer->prefix);
    const bool has_carrier = entry && put_routes(answer, entry);
    struct control_route route;

    if (!has_carrier && answer->carrier.is_known &&
        answer->carrier.route.prefix.length == answer->prefix.length) {
        report_carrier(answer->reporter, &answer->carrier, &route);
        put_route(answer, &route);
    }
    if (answer->prefix.length == 0) {
        answer_finish(answer);
        return;
    }
    answer->prefix.length--;
    answer->prefix = without_host_bits(answer->prefix);
}

bool answer_has_more(const struct answer *answer)
{
    return answer->command == CONTROL_MONITOR ? answer->lost > 0 : !answer->is_complete;
}

void answer_continue(struct answer *answer)
{
    for (uint32_t steps = 0;
         steps < STEPS_PER_FILL && answer->size <= FILL_BYTES && answer_has_more(answer); steps++) {
        if (answer->command == CONTROL_SHOW)
            show_next(answer);
        else if (answer->command == CONTROL_WHY)
            explain_next(answer);
        else
            put_losses(answer);
    }
}

void answer_add_change(struct answer *answer, enum control_event event, const struct entry *entry,
                       const struct candidate *candidate)
{
    struct control_change change;
    struct timespec now;

    if (!has_room(answer)) {
        answer->lost++;
        return;
    }
    clock_gettime(CLOCK_REALTIME, &now);
    change.utc_us = (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
    change.event = event;
    report_route(answer->reporter, entry, candidate, &change.route);
    if (event == CONTROL_WITHDRAWN) {
        change.route.state = 0;
        change.route.winner = (struct control_source){0};
        memset(change.route.reason, 0, sizeof change.route.reason);
    }
    put_losses(answer);
    put(answer, CONTROL_CHANGE, (const uint8_t *)&change,
        offsetof(struct control_change, route) + size_of_route(&change.route));
}

bool answer_begin(struct answer *answer, const struct reporter *reporter,
                  const struct control_request *request)
{
    if (!request_check(request, &answer->prefix))
        return false;
    answer->reporter = reporter;
    answer->command = request->command;
    answer->has_prefix = request->prefix.address_size != 0;
    if (answer->command == CONTROL_SHOW) {
        show_family(answer, answer->has_prefix ? answer->prefix.family : FAMILY_IPV4);
    } else if (answer->command == CONTROL_WHY) {
        report_find_carrier(reporter, &answer->prefix, &answer->carrier);
        PUT(answer, CONTROL_VERDICT, &answer->carrier.verdict);
    } else {
        put_run(answer);
    }
    if (answer->command == CONTROL_STATUS) {
        put_tables(answer);
        answer_finish(answer);
    }
    return true;
}
