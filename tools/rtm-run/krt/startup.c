#include "rtm-run/krt/kernel.h"

#include <string.h>

struct mnl_socket *kernel_open_privileged(void)
{
    struct mnl_socket *socket = netlink_open(0);

    if (!kroute_may_change(socket))
        die("changing routes takes CAP_NET_ADMIN. Use sudo, or a network namespace of your own "
            "(unshare -rn); or --dry-run, to see the changes without making them.");
    return socket;
}

/* Scans both families once, to the end. True if it is certain that no rtm-run has any route. */
static bool import_routes(struct kernel *kernel)
{
    struct scan *scans = kernel->events.scans;
    const struct foreign_family *routes = kernel->foreign.families;
    const uint32_t before[] = {routes[FAMILY_IPV4].generation, routes[FAMILY_IPV6].generation};
    bool is_clean = true;

    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        scan_request(&scans[family], SCAN_FOREIGN);
        scans[family].resting_until = 0;
    }
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        while (routes[family].generation == before[family] || scans[family].phase != SCAN_IDLE)
            events_update(&kernel->events);
        is_clean &= !scans[family].saw_runs_routes && scans[family].repeats == 0;
    }
    sources_finish_work(kernel->rib);
    return is_clean;
}

static void warn_of_missing_sources(const struct kernel *kernel)
{
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        const struct prefix *source = &kernel->owner.params.sources[family];

        if (source->length > 0 && !links_find_owner(&kernel->links, source))
            say("no link has the address %s of --source, so the kernel refuses routes until one "
                "has",
                route_text(source, NULL).chars);
    }
}

struct adoption {
    struct kernel *kernel;
    struct source *source;
    /* The last foreign route. A dump lists the routes of one prefix and metric together. */
    struct prefix foreign_prefix;
    uint32_t foreign_metric;
};

static struct nexthops with_metric(const struct kroute *kroute, bool has_metric)
{
    struct nexthops nexthops = kroute->nexthops;

    nexthops.has_metric = has_metric;
    nexthops.metric = has_metric ? kroute->metric : 0;
    return nexthops;
}

/* A route with the earlier run's metric gets this run's. Any other was a row, and stays. */
static void adopt(const struct adoption *adoption, const struct kroute *kroute)
{
    const struct owner *owner = &adoption->kernel->owner;
    struct rib *rib = adoption->kernel->rib;
    struct dest *dest = rib_obtain(rib, &kroute->prefix);

    if (dest->routes)
        return;

    const struct nexthops installed =
        with_metric(kroute, kroute->metric != metric_of(&owner->params, &kroute->prefix, NULL));
    struct nexthops wanted = with_metric(
        kroute, installed.has_metric &&
                    kroute->metric != metric_in_kernel(owner->inherited.value, &kroute->prefix));

    rib_set_installed(rib, dest, nexthops_intern(&installed));
    if ((kroute->is_multipath && kroute->has_dead_nexthops) ||
        !kroute_has_source(kroute, &owner->params))
        dest_doubt(dest, DOUBT_WRONG);
    if (kroute->metric == adoption->foreign_metric &&
        prefix_equal(&kroute->prefix, &adoption->foreign_prefix))
        dest_doubt(dest, DOUBT_CONFLICT);
    wanted.adopted = true;
    offers_adopt(rib, adoption->source, dest, &wanted);
}

static void take_route(const struct kroute *kroute, void *context)
{
    struct adoption *adoption = context;
    const struct krt_params *params = &adoption->kernel->owner.params;

    if (kroute->table != params->table)
        return;
    if (owner_kept_half(&adoption->kernel->owner, kroute)) {
        overlays_adopt(&adoption->kernel->overlays, kroute);
        return;
    }
    if (kroute->protocol == params->protocol && kroute->nexthops.type != ROUTE_NONE) {
        adopt(adoption, kroute);
        return;
    }

    /* Someone may have added this route beside a kept one, while no run was there to hear of it. */
    struct dest *dest = kroute_dest(kroute, params, adoption->kernel->rib);

    if (dest)
        dest_doubt(dest, DOUBT_CONFLICT);
    adoption->foreign_prefix = kroute->prefix;
    adoption->foreign_metric = kroute->metric;
}

/* Enters the kept routes in the RIB, one to each prefix. */
static void adopt_kept_routes(struct kernel *kernel)
{
    struct adoption adoption = {.kernel = kernel,
                                .source = source_open(kernel->rib, CONTROL_FROM_EARLIER_RUN),
                                .foreign_prefix.family = FAMILY_COUNT};
    const uint32_t *count = &adoption.source->about.routes;
    int32_t error = for_each_route(FAMILY_ANY, RT_TABLE_UNSPEC, take_route, &adoption);

    /* A dump of IPv6 can skip routes, so it is repeated until one brings nothing new. */
    for (uint32_t before = 0; error == 0 && before < *count;) {
        before = *count;
        error = for_each_route(FAMILY_IPV6, RT_TABLE_UNSPEC, take_route, &adoption);
    }
    if (error != 0)
        die("cannot read the routes that were kept: %s", strerror(error));
    if (*count > 0)
        say("adopted %u kept route%s", *count, *count == 1 ? "" : "s");
    offers_end_table(kernel->rib, adoption.source, false);
}

/* If the import's dump shows that nothing is stale, no second dump has to look for that. */
static void inherit(struct kernel *kernel)
{
    const bool imports = kernel->foreign.imports;
    const bool inherits = owner_inherits(&kernel->owner);

    if (inherits)
        adopt_kept_routes(kernel);
    else if (imports && import_routes(kernel))
        return;

    const bool has_removed = owner_remove_stale(&kernel->owner, kernel->rib);

    kernel_finish_work(kernel);
    if (imports && (inherits || has_removed))
        import_routes(kernel);
}

static void run_task(struct task *task)
{
    kernel_work(OWNER_OF(task, struct kernel, task));
}

void kernel_open(struct kernel *kernel, struct mnl_socket *socket, struct rib *rib)
{
    const struct options *options = rib->options;
    struct events *events = &kernel->events;

    kernel->task = (struct task){.run = run_task, .goes_last = true};
    kernel->rib = rib;
    kernel->dry_run = options->dry_run;
    kernel->socket = socket;
    kernel->behind_since = NEVER;
    kernel->foreign =
        (struct foreign){.rib = rib,
                         .links = &kernel->links,
                         .imports = options->import,
                         .follows_main = options->import && options->table == RT_TABLE_MAIN};
    groups_init(&kernel->groups, kernel->rib, &kernel->links, socket);
    owner_begin(&kernel->owner, socket, options);
    rib->has_kill_switch = kernel->owner.kill_switch.protocol != 0;
    kernel->policy = (struct policy){&kernel->foreign, &kernel->owner.params, .is_outdated = true};
    kernel->overlays =
        (struct overlays){rib, &kernel->owner.params, .socket = options->dry_run ? NULL : socket};
    events->overlays = &kernel->overlays;
    events->policy = &kernel->policy;
    events->rib = kernel->rib;
    events->groups = &kernel->groups;
    events->links = &kernel->links;
    events->foreign = &kernel->foreign;
    events->params = &kernel->owner.params;
    events_start(events, socket);
    loop_watch(mnl_socket_get_fd(events->socket), EPOLLIN, &kernel->task);
    warn_of_missing_sources(kernel);
    if (!options->dry_run)
        inherit(kernel);
    else if (options->import)
        import_routes(kernel);
    task_wake(&kernel->task);
}

void kernel_await_main_table(struct kernel *kernel)
{
    for (uint32_t scans = 0; !kernel_follow_main_table(kernel) && scans < SCAN_STRIKES; scans++)
        import_routes(kernel);
}

void kernel_close(struct kernel *kernel, bool leaves_more)
{
    leaves_more |= overlays_close(&kernel->overlays);
    kernel->policy.is_followed = false;
    /* The foreign routes are left to the exit, which frees a million of them faster. */
    kernel->foreign.imports = false;
    kernel->foreign.follows_main = false;
    for (enum family family = 0; family < FAMILY_COUNT; family++)
        scan_abandon(&kernel->events.scans[family]);
    sources_finish_work(kernel->rib);
    kernel_finish_work(kernel);
    rate_limit_summarize(&kernel->rate_limit);
    owner_end(&kernel->owner, leaves_more || kernel->rib->installed_count > 0);
}
