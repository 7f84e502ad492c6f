/* Describes the run's state. */
#include "rtm-run/control/report.h"

#include <errno.h>
#include <linux/rtnetlink.h>
#include <rtmversion.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static uint32_t flags_of(const struct reporter *reporter)
{
    const struct options *options = reporter->offers->options;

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
        .keep_seconds = reporter->offers->options->keep_seconds,
        .table = kernel->tenure.placement.table,
        .metric = kernel->tenure.placement.metric,
        .protocol = kernel->tenure.placement.protocol,
        .installed = rib->installed_count,
        .refused = rib->refused_count,
        .pending = rib->queue_lengths[QUEUE_CHANGES] + rib->queue_lengths[QUEUE_REPAIRS] +
                   plans_count_behind(&kernel->plans),
        .lag_ms = (uint32_t)earlier(now - earlier(kernel->behind_since, now), UINT32_MAX),
        .kernel_routes = foreign_count(&kernel->foreign),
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

static enum control_state state_of(const struct entry *entry, const struct candidate *candidate)
{
    const struct plan *plan = entry->plan;

    if (is_foreign(candidate))
        return CONTROL_FOREIGN;
    if (candidate != entry->candidates)
        return CONTROL_BEATEN;
    if (entry->refused)
        return CONTROL_REFUSED;
    return entry->installed && entry->queue == QUEUE_NONE &&
                   (!plan || (plan->wanted == candidate->action && entry->round == plan->round))
               ? CONTROL_INSTALLED
               : CONTROL_PENDING;
}

static const char *how_beaten(const struct reporter *reporter, const struct candidate *loser,
                              const struct candidate *winner)
{
    if (is_row(loser) && !loser->row->connected && !(is_row(winner) && !winner->row->connected))
        return "its link is down";
    if (is_row(winner) && !is_row(loser))
        return "IP Helper's rows go first";
    if (is_row(winner))
        return winner->metric != loser->metric ? "lower metric" : "older";
    if (offers_go_by_rank(reporter->offers) && winner->preference != loser->preference)
        return "lower preference";
    if (offers_go_by_rank(reporter->offers) && winner->metric != loser->metric)
        return "lower metric";
    return "older";
}

static void describe_paths(const struct kernel *kernel, const struct action *action,
                           const struct entry *installed, struct control_route *route)
{
    const struct plan *plan = installed ? installed->plan : NULL;

    route->type = action->type;
    route->path_count = action->path_count;
    for (uint32_t i = 0; i < action->path_count; i++) {
        struct control_path *path = &route->paths[i];

        path->nexthop = action->paths[i];
        if (plan) {
            path->nexthop.interface_index = plan->links[i];
            path->left_out =
                plan->places[i] < 0 || has_bit(installed->paths_refused, (uint32_t)plan->places[i]);
        }

        const struct link *link = links_find(&kernel->links, path->nexthop.interface_index);

        if (link)
            memcpy(path->link, link->name, sizeof path->link);
    }
}

void report_route(const struct reporter *reporter, const struct entry *entry,
                  const struct candidate *candidate, struct control_route *route)
{
    const struct kernel *kernel = reporter->kernel;
    const struct placement *placement = &kernel->tenure.placement;

    memset(route, 0, sizeof *route);
    route->prefix = entry->prefix;
    if (!candidate)
        return;

    const struct mirror_rank rank = rank_of(candidate);

    route->source = candidate->source->about.source;
    route->protocol = rank.protocol;
    route->preference = rank.preference;
    route->metric = rank.metric;
    route->state = (uint8_t)state_of(entry, candidate);
    describe_paths(kernel, candidate->action, route->state == CONTROL_INSTALLED ? entry : NULL,
                   route);
    if (route->state == CONTROL_FOREIGN) {
        route->kernel_table = candidate->kernel_table;
        route->kernel_protocol = candidate->kernel_protocol;
        route->kernel_metric = candidate->metric;
    } else if (route->state == CONTROL_INSTALLED) {
        route->kernel_table = placement->table;
        route->kernel_protocol = placement->protocol;
        route->kernel_metric = metric_of(placement, &entry->prefix, entry->installed);
    } else if (route->state == CONTROL_REFUSED) {
        memcpy(route->reason, kernel->reasons.texts[entry->reason], sizeof route->reason);
    } else if (route->state == CONTROL_BEATEN && entry->candidates) {
        route->winner = entry->candidates->source->about.source;
        snprintf(route->reason, sizeof route->reason, "%s",
                 how_beaten(reporter, candidate, entry->candidates));
    }
}

void report_change(const struct reporter *reporter, enum control_event event,
                   const struct entry *entry, const struct candidate *candidate,
                   struct control_change *change)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    change->utc_us = (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
    change->event = event;
    report_route(reporter, entry, candidate, &change->route);
    if (event == CONTROL_WITHDRAWN) {
        change->route.state = 0;
        change->route.winner = (struct control_source){0};
        memset(change->route.reason, 0, sizeof change->route.reason);
    }
}

/*
 * For a packet that is dropped the kernel gives an error, and no route. The longest that we know to
 * be there is the one, if it drops in that way.
 */
static bool find_reject_route(const struct kernel *kernel, struct prefix prefix,
                              enum route_type type, struct kernel_route *route)
{
    const struct placement *placement = &kernel->tenure.placement;

    for (;; prefix.length--) {
        prefix = without_host_bits(prefix);

        const struct entry *entry = rib_find(kernel->rib, &prefix);
        const struct candidate *foreign = entry ? entry->foreign : NULL;
        const uint32_t metric = metric_of(placement, &prefix, entry ? entry->installed : NULL);

        *route = (struct kernel_route){.prefix = prefix};
        if (entry && entry->installed && !kernel->dry_run &&
            (!foreign || metric < foreign->metric)) {
            route->table = placement->table;
            route->metric = metric;
            route->protocol = placement->protocol;
            route->action = *entry->installed;
        } else if (foreign) {
            route->table = foreign->kernel_table;
            route->metric = foreign->metric;
            route->protocol = foreign->kernel_protocol;
            route->action = *foreign->action;
        }
        if (route->table != 0 || prefix.length == 0)
            return route->action.type == type;
    }
}

void report_find_match(const struct reporter *reporter, const struct prefix *address,
                       struct fib_match *match)
{
    const struct kernel *kernel = reporter->kernel;
    const int32_t error = kernel_route_lookup(kernel->socket, address, &match->route);

    match->verdict.dry_run = kernel->dry_run;
    match->is_known = false;
    if (error == 0) {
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

bool report_is_match(const struct reporter *reporter, const struct fib_match *match,
                     const struct candidate *candidate)
{
    const struct placement *placement = &reporter->kernel->tenure.placement;
    const struct kernel_route *route = &match->route;
    const struct entry *entry = candidate->entry;

    if (!match->is_known || !prefix_equal(&entry->prefix, &route->prefix))
        return false;
    if (is_protocol_of(placement, route->protocol) &&
        kernel_route_entry(route, placement, reporter->kernel->rib))
        return candidate == entry->candidates;
    return is_foreign(candidate) && candidate->kernel_table == route->table &&
           candidate->metric == route->metric && action_fulfils(candidate->action, &route->action);
}

void report_match(const struct reporter *reporter, const struct fib_match *match,
                  struct control_route *route)
{
    struct source kernel = {.about.source.origin = CONTROL_FROM_KERNEL};
    struct action action = match->route.action;
    struct candidate candidate = {.source = &kernel, .action = &action};

    foreign_describe(&match->route, &candidate);
    report_route(reporter, &(struct entry){.prefix = match->route.prefix}, &candidate, route);
    route->carries = 1;
}
