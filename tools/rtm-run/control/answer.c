#include "rtm-run/control/answer.h"

#include <string.h>

enum {
    /* Of the processes' routes to one prefix, and again of the kernel's. */
    MAX_ROUTES_SHOWN = 256,
    FILL_BYTES = 128 << 10,
    STEPS_PER_FILL = 8192,
};

#define PUT(answer, kind, record) \
    stream_put((answer)->stream, (struct frame){kind, 0, sizeof *(record)}, record)

static void put_route(struct answer *answer, const struct control_route *record)
{
    stream_put(answer->stream,
               (struct frame){CONTROL_ROUTE, 0, (uint16_t)control_route_size(record)}, record);
}

void answer_finish(struct answer *answer)
{
    stream_put(answer->stream, (struct frame){.kind = WIRE_END}, NULL);
    answer->stream->is_closing = true;
}

static void put_run(struct answer *answer, const struct reporter *reporter)
{
    struct control_run run;

    report_run(reporter, &run);
    PUT(answer, CONTROL_RUN, &run);
}

static void put_tables(struct answer *answer)
{
    const struct source *source;
    struct control_table table;

    TAILQ_FOREACH (source, &answer->kernel->rib->sources, link) {
        if (report_table(source, &table))
            PUT(answer, CONTROL_TABLE, &table);
    }
}

static void put_links(struct answer *answer, struct ifaces *ifaces)
{
    const struct links *links = &answer->kernel->links;

    for (const struct link *link = links->at; link < links->at + links->count; link++) {
        struct control_address address;

        if (is_own_link(link)) {
            struct control_link record = {iface_describe(link), link->iface->program};

            iface_count_traffic(ifaces, link, &record.link);
            PUT(answer, CONTROL_LINK, &record);
        }
        memcpy(address.link, link->name, sizeof address.link);
        for (size_t i = 0; link->iface && i < link->iface->added.count; i++) {
            address.address = link->iface->added.at[i].given;
            PUT(answer, CONTROL_ADDRESS, &address);
        }
    }
}

/* True if one of the routes is the kernel's match. */
static bool put_routes(struct answer *answer, const struct dest *dest)
{
    const struct route *lists[] = {dest->routes, dest->foreign};
    struct control_route record;
    bool has_match = false;

    for (size_t i = 0; i < sizeof lists / sizeof(struct route *); i++) {
        uint32_t count = 0;

        for (const struct route *each = lists[i]; each && count < MAX_ROUTES_SHOWN;
             each = each->next) {
            if (each->source->for_helper_only)
                continue;
            count++;
            report_route(answer->kernel, dest, each, &record);
            record.carries = !has_match && report_is_match(answer->kernel, &answer->match, each);
            has_match |= record.carries != 0;
            put_route(answer, &record);
        }
    }
    return has_match;
}

static void show_family(struct answer *answer, enum family family)
{
    answer->family = family;
    cursor_open(&answer->kernel->rib->journals[family], &answer->cursor, NULL);
}

/* A prefix that has just changed is not sent twice in a row, where the two would read as one. */
static bool is_to_be_shown(const struct answer *answer, const struct dest *dest)
{
    if ((!dest->routes && !dest->foreign) ||
        (answer->has_shown && prefix_equal(&answer->last_shown, &dest->prefix)))
        return false;
    return answer->prefix.family == FAMILY_ANY || (dest->prefix.length >= answer->prefix.length &&
                                                   prefix_covers(&answer->prefix, &dest->prefix));
}

static void show_next(struct answer *answer)
{
    const struct dest *dest = cursor_next(&answer->cursor);

    if (dest) {
        if (is_to_be_shown(answer, dest)) {
            put_routes(answer, dest);
            answer->last_shown = dest->prefix;
            answer->has_shown = true;
        }
        return;
    }
    cursor_close(&answer->cursor);
    if (answer->prefix.family == FAMILY_ANY && answer->family == FAMILY_IPV4)
        show_family(answer, FAMILY_IPV6);
    else
        answer_finish(answer);
}

static void explain_next(struct answer *answer)
{
    const struct dest *dest = rib_find(answer->kernel->rib, &answer->prefix);
    const bool has_match = dest && put_routes(answer, dest);
    struct control_route record;

    if (!has_match && answer->match.is_known &&
        answer->match.route.prefix.length == answer->prefix.length) {
        report_match(answer->kernel, &answer->match, &record);
        put_route(answer, &record);
    }
    if (answer->prefix.length == 0) {
        answer_finish(answer);
        return;
    }
    answer->prefix = prefix_cut(answer->prefix, answer->prefix.length - 1);
}

bool answer_continue(struct answer *answer)
{
    const struct stream *stream = answer->stream;

    for (uint32_t steps = 0; answer->command != CONTROL_MONITOR && !stream->is_closing; steps++) {
        if (steps == STEPS_PER_FILL || stream->size > FILL_BYTES)
            return true;
        if (answer->command == CONTROL_SHOW)
            show_next(answer);
        else
            explain_next(answer);
    }
    return false;
}

void answer_begin(struct answer *answer, const struct reporter *reporter, struct stream *stream,
                  const struct control_request *request)
{
    answer->kernel = reporter->kernel;
    answer->stream = stream;
    answer->command = request->frame.code;
    answer->prefix = request->prefix;
    task_wake(&stream->writer);
    if (answer->command == CONTROL_SHOW) {
        show_family(answer, answer->prefix.family == FAMILY_IPV6 ? FAMILY_IPV6 : FAMILY_IPV4);
    } else if (answer->command == CONTROL_WHY) {
        report_find_match(answer->kernel, &answer->prefix, &answer->match);
        PUT(answer, CONTROL_VERDICT, &answer->match.verdict);
    } else {
        put_run(answer, reporter);
    }
    if (answer->command == CONTROL_STATUS) {
        put_tables(answer);
        put_links(answer, reporter->ifaces);
        answer_finish(answer);
    }
}
