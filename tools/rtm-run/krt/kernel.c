/* Starts and ends the run's dealings with the kernel, and shares the time among them. */
#include "rtm-run/krt/kernel.h"

#include <linux/rtnetlink.h>

#include "rtm-run/krt/dry_run.h"
#include "rtm-run/krt/requests.h"

enum {
    /* Enough for all that one read from a connection brings, and few enough to keep signals prompt.
     */
    CHANGE_BATCHES_PER_TURN = 32,
    /* A new change waits for no more than these. */
    REPAIR_BATCHES_PER_TURN = 4,
};

static bool has_work(const struct kernel *kernel, enum queue queue)
{
    return rib_first(kernel->rib, queue) ||
           (queue == QUEUE_REPAIRS && groups_have_work(&kernel->groups));
}

static bool has_any_work(const struct kernel *kernel)
{
    return has_work(kernel, QUEUE_CHANGES) || has_work(kernel, QUEUE_REPAIRS);
}

/* Others' changes are read just before each batch, to keep the window for a conflict small. */
static void send_batches(struct kernel *kernel, enum queue queue, uint32_t most)
{
    for (uint32_t count = 0; count < most && has_work(kernel, queue); count++) {
        if (count > 0 || queue == QUEUE_REPAIRS)
            events_update(&kernel->events);
        if (queue == QUEUE_REPAIRS && count == 0)
            groups_take_subnets(&kernel->groups);
        requests_send(kernel, queue);
    }
}

static void send_some(struct kernel *kernel)
{
    if (kernel->events.record_in_doubt)
        owner_confirm(&kernel->owner);
    kernel->events.record_in_doubt = false;
    if (has_any_work(kernel))
        kernel->behind_since = earlier(kernel->behind_since, now_ms());
    send_batches(kernel, QUEUE_CHANGES, CHANGE_BATCHES_PER_TURN);
    send_batches(kernel, QUEUE_REPAIRS, REPAIR_BATCHES_PER_TURN);
    if (!has_any_work(kernel))
        kernel->behind_since = NEVER;
}

static void schedule(struct kernel *kernel)
{
    task_schedule(&kernel->task, has_any_work(kernel) ? 0 : events_deadline(&kernel->events));
}

void kernel_work(struct kernel *kernel)
{
    events_update(&kernel->events);
    if (kernel->dry_run) {
        groups_take_subnets(&kernel->groups);
        dry_run_print(kernel->rib);
    } else {
        send_some(kernel);
    }
    schedule(kernel);
}

static void run_task(struct task *task)
{
    kernel_work(OWNER_OF(task, struct kernel, task));
}

void kernel_send_changes(struct kernel *kernel)
{
    if (kernel->dry_run)
        dry_run_print(kernel->rib);
    while (has_work(kernel, QUEUE_CHANGES))
        requests_send(kernel, QUEUE_CHANGES);
    schedule(kernel);
}

bool kernel_follow_main_table(struct kernel *kernel)
{
    struct foreign *foreign = &kernel->foreign;
    bool is_there = true;

    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        struct scan *scan = &kernel->events.scans[family];

        if (!foreign->follows_main) {
            kernel->main_wanted_after[family] = foreign->families[family].generation;
            scan->foreign = foreign;
            scan->due = true;
            task_wake(&kernel->task);
        }
        is_there &= scan->generations[0] > kernel->main_wanted_after[family];
    }
    foreign->follows_main = true;
    kernel->events.foreign = foreign;
    return is_there;
}

struct mnl_socket *kernel_open_privileged(void)
{
    struct mnl_socket *socket = netlink_open(0);

    if (!netlink_may_change(socket))
        die("changing routes takes CAP_NET_ADMIN. Use sudo, or a network namespace of your own "
            "(unshare -rn); or --dry-run, to see the changes without making them.");
    return socket;
}

/* Scans both families once, to the end. True if that showed that no run has left any route. */
static bool import_routes(struct kernel *kernel)
{
    struct scan *scans = kernel->events.scans;
    const uint32_t before[] = {scans[FAMILY_IPV4].generation, scans[FAMILY_IPV6].generation};
    bool is_clean = true;

    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        scans[family].due = true;
        scans[family].resting_until = 0;
    }
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        while (scans[family].generation == before[family] || scans[family].phase != SCAN_IDLE)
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

static void inherit(struct kernel *kernel)
{
    bool must_import = kernel->rib->options->import;

    if (kernel->owner.inherits) {
        owner_adopt(&kernel->owner, kernel->rib);
    } else if (must_import) {
        /* One dump serves both purposes, if nothing was left. */
        if (import_routes(kernel))
            return;
        must_import = false;
    }
    must_import |= owner_remove_stale(&kernel->owner, kernel->rib) && kernel->rib->options->import;
    while (has_any_work(kernel))
        kernel_work(kernel);
    if (must_import)
        import_routes(kernel);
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
                         .table = options->table,
                         .imports = options->import,
                         .follows_main = options->import && options->table == RT_TABLE_MAIN};
    requests_init(kernel);
    groups_init(&kernel->groups, kernel->rib, &kernel->links, socket);
    if (options->dry_run)
        kernel->owner.params =
            (struct krt_params){.table = options->table, .metric = options->metric};
    else
        owner_begin(&kernel->owner, socket, options);
    events->rib = kernel->rib;
    events->groups = &kernel->groups;
    events->links = &kernel->links;
    events->foreign = options->import ? &kernel->foreign : NULL;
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

void kernel_close(struct kernel *kernel)
{
    /* The foreign routes are left to the exit, which frees a million of them faster. */
    kernel->events.foreign = NULL;
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        struct scan *scan = &kernel->events.scans[family];
        const uint8_t number = (uint8_t)(scan->number + scan->ours_due);

        scan_cancel(scan);
        scan_init(scan, family, kernel->rib, NULL, kernel->events.params);
        scan->number = number;
    }
    sources_finish_work(kernel->rib);
    while (has_any_work(kernel))
        kernel_work(kernel);
    rate_limit_summarize(&kernel->rate_limit);
    if (!kernel->dry_run)
        owner_end(&kernel->owner, kernel->rib->installed_count > 0);
}
