/* Gathers a prefix's bids, decides on a plan, and carries that out. */
#include "rtm-run/iphelper/contest.h"

#include <errno.h>

enum {
    DECIDED_PER_TURN = 1024,
    /* Others can change a policy's table without pause, so a review of many rows earns a rest. */
    ROWS_PER_MS_OF_REST = 100,
};

#define NO_BID UINT64_MAX

struct bids {
    uint64_t run;     /* these two are complete metrics */
    uint64_t machine; /* that of `machines_paths` */
    struct nexthops machines_paths;
    /* The machine's route that the kernel would choose; NULL if it has none. */
    const struct nexthops *chosen;
    uint32_t chosen_metric;
    uint64_t worst_chosen; /* the complete metric of its worst path; NO_BID if one is no row */
    uint64_t least_in_use; /* the lowest Linux metric of the machine's routes that are in use */
};

struct decision {
    bool run_is_best;
    bool is_contested; /* the kernel's own choice will not do */
    struct overlay_plan plan;
    struct overruling overruling;
};

static uint64_t bid_of_run(const struct dest *dest)
{
    uint64_t bid = NO_BID;

    for (const struct route *each = dest && dest->installed ? dest->routes : NULL;
         each && is_row(each) && !row_waits(each->row); each = each->next)
        bid = earlier(bid, complete_metric_of(row_of(each)));
    return bid;
}

/* Gives the path's bid. Of the paths that tie, only those of one route are taken together. */
static uint64_t take_path(struct bids *bids, const struct walk *walk, bool *route_leads)
{
    const struct helper_route route = walk_describe(walk);
    const uint32_t bid = row_complete_metric(&route);

    if (view_find_row(walk->dest, &route.nexthop) || view_is_out_of_use(walk->kernel, &route))
        return NO_BID;
    bids->least_in_use = earlier(bids->least_in_use, walk->metric);
    if (bid < bids->machine) {
        bids->machine = bid;
        bids->machines_paths = (struct nexthops){
            .type = ROUTE_UNICAST, .mtu = walk->nexthops->mtu, .source = walk->nexthops->source};
        *route_leads = true;
    }
    if (*route_leads && bid == bids->machine && bids->machines_paths.count < MAX_NEXTHOPS)
        nexthops_add(&bids->machines_paths, walk->part, walk->place);
    return bid;
}

static struct bids gather_bids(const struct kernel *kernel, const struct dest *dest)
{
    struct bids bids = {.run = bid_of_run(dest), .machine = NO_BID, .least_in_use = NO_BID};
    int8_t chosen_preference = 0;

    for (struct walk walk = walk_open(kernel, dest); walk_next_route(&walk);) {
        /* IPv6 takes turns among routes of one metric and preference. */
        const bool is_chosen = !bids.chosen || (dest->prefix.family == FAMILY_IPV6 &&
                                                walk.metric == bids.chosen_metric &&
                                                walk.router_preference == chosen_preference);
        bool is_alive = walk.nexthops->type != ROUTE_UNICAST;
        bool leads = false;

        if (is_alive)
            bids.least_in_use = earlier(bids.least_in_use, walk.metric);
        while (walk_next_path(&walk)) {
            const struct link *link =
                links_find(&kernel->links, walk.part->at[walk.place].interface_index);

            if (!link || !link->up || link->is_dead[dest->prefix.family])
                continue;

            const uint64_t bid = take_path(&bids, &walk, &leads);

            is_alive = true;
            if (is_chosen && bid > bids.worst_chosen)
                bids.worst_chosen = bid;
        }
        if (is_alive && !bids.chosen) {
            bids.chosen = walk.nexthops;
            bids.chosen_metric = walk.metric;
            chosen_preference = walk.router_preference;
        }
    }
    return bids;
}

/* A default route counts while it is away, since a DHCP client may be about to add it again. */
static bool has_default_out_of_use(const struct kernel *kernel, const struct dest *dest,
                                   enum family family)
{
    bool found = false;

    for (struct walk walk = walk_open(kernel, dest); walk_next_route(&walk);) {
        while (walk_next_path(&walk)) {
            const struct helper_route route = walk_describe(&walk);

            if (view_is_out_of_use(kernel, &route)) {
                struct interface_family *kept =
                    &links_find(&kernel->links, route.nexthop.interface_index)
                         ->interface->families[family];

                kept->has_ignored_default = kept->ignores_defaults;
            }
        }
    }
    for (uint32_t i = 0; i < kernel->links.count; i++) {
        const struct interface *interface = kernel->links.at[i].interface;
        const struct interface_family *kept = interface ? &interface->families[family] : NULL;

        found |= kept && kept->has_ignored_default;
        /* A row of the same key puts a deleted route back into use. */
        for (size_t j = 0; kept && j < kept->deleted.count; j++)
            found |= !view_find_row(dest, &kept->deleted.at[j].nexthop);
    }
    return found;
}

static bool has_least_metric(const struct prefix *prefix, uint32_t metric)
{
    return metric <= metric_in_kernel(0, prefix);
}

static struct nexthops paths_of_run(const struct kernel *kernel, const struct dest *dest)
{
    struct nexthops paths = *dest->installed;

    paths.source = kernel->owner.params.sources[dest->prefix.family];
    return paths;
}

/* Halves that are laid stay while the machine's route is away, or its return would leak packets. */
static bool runs_row_needs_overlay(const struct dest *dest, const struct bids *bids,
                                   const struct overlay *overlay)
{
    if (!bids->chosen)
        return overlay && overlay_is_laid(overlay) && !prefix_is_host(&dest->prefix);
    /* The second metric differs from the first while a change is yet to be sent. */
    return (dest->installed->metric >= bids->chosen_metric ||
            dest->routes->nexthops->metric >= bids->chosen_metric) &&
           !nexthops_fulfil(bids->chosen, dest->installed);
}

/* Says what stands in the way of the overlay, if anything does. */
static struct overruling obstacle(const struct kernel *kernel, const struct prefix *prefix,
                                  const struct bids *bids, const struct policy_verdict *verdict)
{
    const struct krt_params *params = &kernel->owner.params;

    if (params->table != RT_TABLE_MAIN)
        return (struct overruling){OVERRULED_BY_TABLE, params->table};
    if (verdict->diverted.cause != NOT_OVERRULED)
        return verdict->diverted;
    if (verdict->suppressed.cause != NOT_OVERRULED)
        return verdict->suppressed;
    if (params->metric >= UPPER_HALF_METRIC)
        return (struct overruling){OVERRULED_BY_METRIC, params->metric};
    if (prefix_is_host(prefix) && has_least_metric(prefix, bids->chosen_metric))
        return (struct overruling){OVERRULED_BY_HOST, 0};
    return (struct overruling){NOT_OVERRULED, 0};
}

static struct decision decide(const struct kernel *kernel, const struct prefix *prefix,
                              const struct dest *dest, const struct overlay *overlay)
{
    const struct bids bids = gather_bids(kernel, dest);
    const struct policy_verdict verdict = policy_judge(&kernel->policy, prefix);
    struct decision decision = {.run_is_best = dest && bids.run < bids.machine};
    struct overlay_plan plan = {.is_guarded = prefix->length == 0 &&
                                              has_default_out_of_use(kernel, dest, prefix->family)};
    const bool yields_to_option = decision.run_is_best && given_metric(kernel->rib->options) > 0 &&
                                  bids.least_in_use <= dest->installed->metric;

    if (decision.run_is_best)
        decision.overruling = verdict.diverted;
    if (decision.run_is_best && kernel->owner.params.table != RT_TABLE_MAIN)
        return decision;
    if (yields_to_option && decision.overruling.cause == NOT_OVERRULED)
        decision.overruling =
            (struct overruling){OVERRULED_BY_METRIC, given_metric(kernel->rib->options)};
    if (decision.run_is_best && !yields_to_option) {
        plan.paths = paths_of_run(kernel, dest);
        decision.is_contested = runs_row_needs_overlay(dest, &bids, overlay);
    } else if (bids.machine != NO_BID && bids.chosen->type == ROUTE_UNICAST) {
        /* Only the run's own row is laid over a route by which the machine drops packets. */
        plan.paths = bids.machines_paths;
        decision.is_contested = bids.worst_chosen != bids.machine;
    }
    decision.is_contested |= plan.is_guarded;
    if (!decision.is_contested)
        return decision;

    const struct overruling in_the_way = obstacle(kernel, prefix, &bids, &verdict);

    plan.paths.metric = bids.chosen_metric - 1;
    if (in_the_way.cause == NOT_OVERRULED)
        decision.plan = plan;
    else
        decision.overruling = in_the_way;
    return decision;
}

static bool is_empty(const struct overlay_plan *plan)
{
    return plan->paths.type == ROUTE_NONE && !plan->is_guarded;
}

/*
 * What an earlier run has kept stays until this one has something to put in its place, and what a
 * stopping run is to keep is never weakened. False if the overlay is to be left as it is.
 */
static bool respect_kept(const struct kernel *kernel, const struct dest *dest,
                         struct overlay *overlay, struct overlay_plan *plan)
{
    if (!overlay->is_held && !kernel->rib->frozen)
        return true;
    if (overlay->is_guarded && !plan->is_guarded) {
        if (!dest || bid_of_run(dest) == NO_BID)
            return false;
        *plan = (struct overlay_plan){paths_of_run(kernel, dest), true};
        return true;
    }
    if (is_empty(plan) && (kernel->rib->frozen || bid_of_run(dest) == NO_BID))
        return false;
    overlay->is_held = false;
    return true;
}

static void update_kill_switch(struct kernel *kernel)
{
    bool is_on = false;

    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        const struct overlay *overlay =
            overlay_find(&kernel->overlays, &(struct prefix){.family = (uint8_t)family});

        is_on |= overlay && overlay->is_guarded;
    }
    kernel->rib->has_kill_switch = is_on && !kernel->dry_run;
    owner_set_kill_switch(&kernel->owner, is_on);
}

static void report(struct kernel *kernel, const struct prefix *prefix, struct overruling overruling,
                   bool *was_reported)
{
    if (overruling.cause == NOT_OVERRULED || *was_reported)
        return;
    *was_reported = true;
    if (rate_limit_admit(&kernel->rate_limit))
        say("packets to %s do not go by its best row: %s", route_text(prefix, NULL).chars,
            overruling_text(overruling).chars);
}

static void settle(struct kernel *kernel, const struct prefix *prefix)
{
    const struct dest *dest = rib_find(kernel->rib, prefix);
    struct overlay *overlay = overlay_find(&kernel->overlays, prefix);
    struct decision decision = decide(kernel, prefix, dest, overlay);
    struct row *row = dest && dest->routes && is_row(dest->routes) ? row_of(dest->routes) : NULL;

    if (decision.is_contested)
        overlay = overlay_obtain(&kernel->overlays, prefix);
    if (overlay && respect_kept(kernel, dest, overlay, &decision.plan)) {
        /* The record comes first, so that no kill leaves a guard that others would sweep away. */
        overlay->is_guarded = decision.plan.is_guarded;
        if (overlay->is_guarded)
            update_kill_switch(kernel);

        const int32_t error = overlay_lay(&kernel->overlays, overlay, &decision.plan);

        /* A link can go down before its event is read, and the prefix is then due again. */
        if (error != 0 && error != ENETDOWN && error != ENODEV)
            decision.overruling = (struct overruling){OVERRULED_BY_REFUSAL, (uint32_t)error};
        if (!decision.is_contested && is_empty(&decision.plan))
            overlay_lift(&kernel->overlays, overlay);
    }
    if (prefix->length == 0)
        update_kill_switch(kernel);
    if (row)
        row->rank.overruling = decision.run_is_best ? decision.overruling : (struct overruling){0};
    if (row && decision.run_is_best)
        report(kernel, prefix, decision.overruling, &row->was_reported);
    else if (overlay && decision.is_contested)
        report(kernel, prefix, decision.overruling, &overlay->was_reported);
}

static void review(struct task *task)
{
    struct contests *contests = OWNER_OF(task, struct contests, reviewer);
    const struct source *source;
    const struct route *route;

    TAILQ_FOREACH (source, &contests->kernel->rib->sources, link) {
        if (source->about.source.origin != CONTROL_FROM_IP_HELPER)
            continue;
        TAILQ_FOREACH (route, &source->routes, in_source)
            overlays_make_due(&contests->kernel->overlays, &route->dest->prefix);
        contests->resting_until = now_ms() + source->about.routes / ROWS_PER_MS_OF_REST;
    }
}

/* A row's route may be about to lose by its change, so the overlay that will be needed goes first.
 */
static void lay_ahead(struct kernel *kernel)
{
    const struct dest *dest;

    TAILQ_FOREACH (dest, &kernel->rib->queues[QUEUE_CHANGES], in_queue) {
        if (!dest->foreign || !dest->installed || !dest->installed->has_metric ||
            is_link_local(&dest->prefix) || overlay_find(&kernel->overlays, &dest->prefix))
            continue;

        const struct decision decision = decide(kernel, &dest->prefix, dest, NULL);

        if (is_empty(&decision.plan) || decision.plan.is_guarded)
            continue;
        overlay_lay(&kernel->overlays, overlay_obtain(&kernel->overlays, &dest->prefix),
                    &decision.plan);
        overlays_make_due(&kernel->overlays, &dest->prefix);
    }
}

static bool has_several_paths(const struct dest *dest)
{
    const struct route *foreign = dest->foreign;

    if (dest->installed)
        return foreign || dest->installed->count > 1;
    return foreign && (foreign->next || foreign->is_multipath);
}

static void note_all_with_several_paths(struct contests *contests, enum family family)
{
    const struct dest *dest;

    TAILQ_FOREACH (dest, &contests->kernel->rib->journals[family].dests, in_journal) {
        if (has_several_paths(dest))
            contests_note(contests, dest, NULL);
    }
}

void contests_work(struct contests *contests)
{
    struct overlays *overlays = &contests->kernel->overlays;
    const struct overlay *overlay;

    for (enum family family = 0;
         overlays->deadness_changed && contests->has_settings && family < FAMILY_COUNT; family++)
        note_all_with_several_paths(contests, family);
    overlays->deadness_changed = false;
    if (overlays->rules_changed) {
        overlays->rules_changed = false;
        LIST_FOREACH (overlay, &overlays->all, link)
            overlays_make_due(overlays, &overlay->prefix);
        if (contests->resting_until <= now_ms())
            review(&contests->reviewer);
        else
            task_schedule(&contests->reviewer, contests->resting_until);
    }
    lay_ahead(contests->kernel);
    kernel_send_changes(contests->kernel);
    for (uint32_t count = 0; count < DECIDED_PER_TURN && overlays->due.count > 0; count++) {
        const struct prefix prefix = overlays->due.at[--overlays->due.count];

        /* A link-local address means nothing without its link, so those links do not compete. */
        if (!is_link_local(&prefix))
            settle(contests->kernel, &prefix);
    }
    task_schedule(&contests->decider,
                  overlays->due.count > 0 || rib_first(overlays->rib, QUEUE_CHANGES) ? 0 : NEVER);
}

void contests_finish_work(struct contests *contests)
{
    do
        contests_work(contests);
    while (contests_are_busy(contests));
}

static void run_decider(struct task *task)
{
    contests_work(OWNER_OF(task, struct contests, decider));
}

void contests_init(struct contests *contests, struct kernel *kernel)
{
    *contests = (struct contests){.kernel = kernel,
                                  .decider = {.run = run_decider, .goes_last = true},
                                  .reviewer.run = review};
    kernel->overlays.decider = &contests->decider;
    update_kill_switch(kernel);
}

void contests_note(struct contests *contests, const struct dest *dest, const struct route *route)
{
    struct overlays *overlays = &contests->kernel->overlays;

    if (route && is_foreign(route) &&
        (route->kernel_table != RT_TABLE_MAIN || overlays->params->table != RT_TABLE_MAIN))
        overlays_note_rules(overlays);
    if ((dest->routes && is_row(dest->routes)) || overlay_find(overlays, &dest->prefix) ||
        (contests->has_settings && (dest->prefix.length == 0 || has_several_paths(dest))))
        overlays_make_due(overlays, &dest->prefix);
}

void contests_note_defaults(struct contests *contests, enum family family)
{
    contests->has_settings = true;
    overlays_make_due(&contests->kernel->overlays, &(struct prefix){.family = (uint8_t)family});
}

bool contests_note_metric(struct contests *contests, enum family family)
{
    struct kernel *kernel = contests->kernel;
    const struct dest_list *dests = &kernel->rib->journals[family].dests;
    const struct dest *dest;

    TAILQ_FOREACH (dest, dests, in_journal) {
        if (prefix_is_host(&dest->prefix) && has_several_paths(dest) &&
            !overlay_find(&kernel->overlays, &dest->prefix) &&
            decide(kernel, &dest->prefix, dest, NULL).overruling.cause == OVERRULED_BY_HOST) {
            if (rate_limit_admit(&kernel->rate_limit))
                say("a program may not change that interface's metric, which would make another "
                    "row the best for %s: %s",
                    route_text(&dest->prefix, NULL).chars,
                    overruling_text((struct overruling){OVERRULED_BY_HOST, 0}).chars);
            return false;
        }
    }
    contests->has_settings = true;
    note_all_with_several_paths(contests, family);
    return true;
}

bool contests_allow(const struct contests *contests, const struct helper_route *row)
{
    const struct kernel *kernel = contests->kernel;
    const struct dest *dest =
        prefix_is_host(&row->prefix) ? rib_find(kernel->rib, &row->prefix) : NULL;

    if (!dest || !dest->foreign || given_metric(kernel->rib->options) > 0)
        return true;

    const struct bids bids = gather_bids(kernel, dest);
    const struct policy_verdict verdict = policy_judge(&kernel->policy, &row->prefix);

    return !bids.chosen || row_complete_metric(row) >= bids.machine ||
           (bids.chosen->count == 1 && nexthops_include(bids.chosen, &row->nexthop)) ||
           obstacle(kernel, &row->prefix, &bids, &verdict).cause != OVERRULED_BY_HOST;
}
