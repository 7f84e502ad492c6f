/* Describes the run's state. */
#include "rtm-run/control/report.h"

#include <errno.h>
#include <rtmversion.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static uint32_t flags_of(const struct reporter *reporter)
{
    const struct options *options = reporter->kernel->rib->options;

    return (options->all ? CONTROL_RUN_ALL : 0U) | (options->import ? CONTROL_RUN_IMPORT : 0U) |
           (options->keep ? CONTROL_RUN_KEEP : 0U) | (options->dry_run ? CONTROL_RUN_DRY : 0U) |
           (reporter->stopping ? CONTROL_RUN_STOPPING : 0U);
}

void report_run(const struct reporter *reporter, struct control_run *run)
{
    const struct kernel *kernel = reporter->kernel;
    const struct rib *rib = kernel->rib;
    const uint64_t now = now_ms();

    *run = (struct control_run){
        .version = RTM_WINE_VERSION,
        .pid = (uint32_t)getpid(),
        .flags = flags_of(reporter),
        .seconds_up = (uint32_t)((now - reporter->started_at) / 1000),
        .keep_seconds = rib->options->keep_seconds,
        .table = kernel->owner.params.table,
        .metric = kernel->owner.params.metric,
        .protocol = kernel->owner.params.protocol,
        .installed = rib->installed_count,
        .refused = rib->refused_count,
        .pending = rib->queue_lengths[QUEUE_CHANGES] + rib->queue_lengths[QUEUE_REPAIRS] +
                   groups_count_behind(&kernel->groups),
        .lag_ms = (uint32_t)earlier(now - earlier(kernel->behind_since, now), UINT32_MAX),
        .kernel_routes = foreign_count_imported(&kernel->foreign),
    };
}

bool report_table(const struct source *source, struct control_table *table)
{
    const uint64_t now = now_ms();

    *table = source->about;
    if (source->held_until > now && source->held_until < HELD_FOR_GOOD)
        table->seconds_left = (uint32_t)((source->held_until - now + 999) / 1000);
    return source->about.source.origin != CONTROL_FROM_KERNEL;
}

static enum control_state state_of(const struct dest *dest, const struct route *route)
{
    const struct nexthop_group *group = dest->group;

    if (is_foreign(route))
        return CONTROL_FOREIGN;
    if (route != dest->routes)
        return CONTROL_BEATEN;
    if (dest->refused)
        return CONTROL_REFUSED;
    return dest->installed && dest->queue == QUEUE_NONE &&
                   (!group || (group->wanted == route->nexthops && dest->round == group->round))
               ? CONTROL_INSTALLED
               : CONTROL_PENDING;
}

static const char *how_beaten(const struct kernel *kernel, const struct route *loser,
                              const struct route *winner)
{
    const struct rib *rib = kernel->rib;
    const struct dest *dest = loser->dest;

    if (dest->is_ailing && dest->group && !is_row(loser) && !is_row(winner) &&
        resolve_health(&kernel->groups.resolver, dest->prefix.family, loser->nexthops) <
            dest->group->health)
        return "its link is down";
    if (is_row(loser) && loser->row->state > (is_row(winner) ? winner->row->state : ROW_CONNECTED))
        return loser->row->state == ROW_REFUSED ? "the kernel refuses it" : "its link is down";
    if (is_row(winner) && !is_row(loser))
        return "IP Helper's rows go first";
    if (is_row(winner))
        return winner->metric != loser->metric ? "lower metric" : "older";
    if (offers_go_by_rank(rib) && winner->preference != loser->preference)
        return "lower preference";
    if (offers_go_by_rank(rib) && winner->metric != loser->metric)
        return "lower metric";
    return "older";
}

static void describe_nexthops(const struct kernel *kernel, const struct nexthops *nexthops,
                              const struct dest *installed, struct control_route *record)
{
    const struct nexthop_group *group = installed ? installed->group : NULL;

    record->type = nexthops->type;
    record->nexthop_count = nexthops->count;
    for (uint32_t i = 0; i < nexthops->count; i++) {
        struct control_nexthop *shown = &record->nexthops[i];

        shown->nexthop = nexthops->at[i];
        if (group) {
            shown->nexthop.interface_index = group->links[i];
            shown->left_out = group->places[i] < 0 ||
                              has_bit(installed->nexthops_refused, (uint32_t)group->places[i]);
        }

        const struct link *link = links_find(&kernel->links, shown->nexthop.interface_index);

        if (link)
            memcpy(shown->link, link->name, sizeof shown->link);
    }
}

void report_route(const struct kernel *kernel, const struct dest *dest, const struct route *route,
                  struct control_route *record)
{
    const struct krt_params *params = &kernel->owner.params;

    memset(record, 0, sizeof *record);
    record->prefix = dest->prefix;
    if (!route)
        return;

    const struct mirror_rank rank = rank_of(route);

    record->source = route->source->about.source;
    record->protocol = rank.protocol;
    record->preference = rank.preference;
    record->metric = rank.metric;
    record->state = (uint8_t)state_of(dest, route);
    describe_nexthops(kernel, route->nexthops, record->state == CONTROL_INSTALLED ? dest : NULL,
                      record);
    if (record->state == CONTROL_FOREIGN) {
        record->kernel_table = route->kernel_table;
        record->kernel_protocol = route->kernel_protocol;
        record->kernel_metric = route->metric;
    } else if (record->state == CONTROL_INSTALLED) {
        record->kernel_table = params->table;
        record->kernel_protocol = params->protocol;
        record->kernel_metric = metric_of(params, &dest->prefix, dest->installed);
        if (is_row(route) && route->row->overruling.cause != NOT_OVERRULED) {
            record->state = CONTROL_OVERRULED;
            memcpy(record->reason, overruling_text(route->row->overruling).chars,
                   sizeof record->reason);
        }
    } else if (record->state == CONTROL_REFUSED) {
        memcpy(record->reason, kernel->reasons[dest->reason], sizeof record->reason);
    } else if (record->state == CONTROL_BEATEN && dest->routes) {
        record->winner = dest->routes->source->about.source;
        snprintf(record->reason, sizeof record->reason, "%s",
                 how_beaten(kernel, route, dest->routes));
    }
}

void report_change(const struct kernel *kernel, enum control_event event, const struct dest *dest,
                   const struct route *route, struct control_change *change)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    change->utc_us = (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
    change->event = event;
    report_route(kernel, dest, route, &change->route);
    if (event == CONTROL_WITHDRAWN) {
        change->route.state = 0;
        change->route.winner = (struct control_source){0};
        memset(change->route.reason, 0, sizeof change->route.reason);
    }
}

/*
 * For a packet that is dropped the kernel gives an error, and no route. So this finds the longest
 * route that we know to be in the kernel, and is true if that route is of the given type.
 */
static bool find_reject_route(const struct kernel *kernel, struct prefix prefix,
                              enum route_type type, struct kroute *kroute)
{
    const struct krt_params *params = &kernel->owner.params;

    for (;; prefix.length--) {
        prefix = without_host_bits(prefix);

        const struct dest *dest = rib_find(kernel->rib, &prefix);
        const struct route *foreign = dest ? dest->foreign : NULL;

        while (foreign && foreign->source->for_helper_only &&
               foreign->kernel_table != RT_TABLE_MAIN)
            foreign = foreign->next;

        const uint32_t metric = metric_of(params, &prefix, dest ? dest->installed : NULL);

        *kroute = (struct kroute){.prefix = prefix};
        if (dest && dest->installed && !kernel->dry_run && (!foreign || metric < foreign->metric)) {
            kroute->table = params->table;
            kroute->metric = metric;
            kroute->protocol = params->protocol;
            kroute->nexthops = *dest->installed;
        } else if (foreign) {
            kroute->table = foreign->kernel_table;
            kroute->metric = foreign->metric;
            kroute->protocol = foreign->kernel_protocol;
            kroute->nexthops = *foreign->nexthops;
        }
        if (kroute->table != 0 || prefix.length == 0)
            return kroute->nexthops.type == type;
    }
}

/* If the match is a half that stands for the run's route, that route is what carries the packet. */
static void explain_half(const struct kernel *kernel, struct kroute *match)
{
    const struct krt_params *params = &kernel->owner.params;

    if (!kroute_is_half(match, params))
        return;

    const struct prefix whole = prefix_cut(match->prefix, match->prefix.length - 1);
    const struct dest *dest = rib_find(kernel->rib, &whole);

    if (dest && dest->installed && nexthops_fulfil(&match->nexthops, dest->installed)) {
        match->prefix = whole;
        match->metric = metric_of(params, &whole, dest->installed);
    }
}

void report_find_match(const struct kernel *kernel, const struct prefix *address,
                       struct fib_match *match)
{
    const int32_t error = kroute_lookup(kernel->socket, address, &match->route);

    match->verdict.dry_run = kernel->dry_run;
    match->is_known = false;
    if (error == 0) {
        explain_half(kernel, &match->route);
        match->is_known = match->route.type == RTN_UNICAST;
        match->verdict.fate = match->is_known ? CONTROL_FORWARDED : CONTROL_LOCAL;
    } else if (error == ENETUNREACH) {
        match->verdict.fate = CONTROL_NO_ROUTE;
    } else {
        match->verdict.fate = CONTROL_DROPPED;
        match->is_known = find_reject_route(
            kernel, *address, error == EINVAL ? ROUTE_BLACKHOLE : ROUTE_UNREACHABLE, &match->route);
    }
}

bool report_is_match(const struct kernel *kernel, const struct fib_match *match,
                     const struct route *route)
{
    const struct krt_params *params = &kernel->owner.params;
    const struct kroute *kroute = &match->route;
    const struct dest *dest = route->dest;

    if (!match->is_known || !prefix_equal(&dest->prefix, &kroute->prefix))
        return false;
    if (is_protocol_of(params, kroute->protocol) && kroute_dest(kroute, params, kernel->rib))
        return route == dest->routes;
    return is_foreign(route) && route->kernel_table == kroute->table &&
           route->metric == kroute->metric && nexthops_fulfil(route->nexthops, &kroute->nexthops);
}

void report_match(const struct kernel *kernel, const struct fib_match *match,
                  struct control_route *record)
{
    struct source source = {.about.source.origin = CONTROL_FROM_KERNEL};
    struct nexthops nexthops = match->route.nexthops;
    struct route route = {.source = &source, .nexthops = &nexthops};

    foreign_describe(&match->route, &route);
    report_route(kernel, &(struct dest){.prefix = match->route.prefix}, &route, record);
    record->carries = 1;
}
