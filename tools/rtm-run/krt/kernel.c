/*
 * Each request is recorded in the RIB as if it had succeeded, because the kernel answers only to
 * refuse. A refusal corrects the record.
 */
#include "rtm-run/krt/kernel.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "rtm-run/krt/detour.h"

enum {
    /* Many dests need no request, and a batch must not take long for that. */
    DESTS_PER_BATCH = 1024,
    /* Enough for all that one read from a table brings, and few enough to keep signals prompt. */
    CHANGE_BATCHES_PER_TURN = 32,
    /* A new change waits for no more than these. */
    REPAIR_BATCHES_PER_TURN = 4,
    /* With so many changes waiting for the kernel, the tables' FIFOs are left to fill. */
    MAX_QUEUED_CHANGES = 8192,
};

/* Notes why the kernel lacks the dest's route. Once `reasons` is full, its last place is reused. */
static void give_reason(struct kernel *kernel, struct dest *dest, const char *reason)
{
    uint8_t place = 0;

    while (place < kernel->reason_count &&
           strncmp(kernel->reasons[place], reason, CONTROL_REASON_BYTES - 1) != 0)
        place++;
    if (place == kernel->reason_count) {
        snprintf(kernel->reasons[place], CONTROL_REASON_BYTES, "%s", reason);
        if (place < UINT8_MAX)
            kernel->reason_count++;
    }
    dest->reason = place;
    dest->reported = true;
}

/* The group's next hops or, after a refusal, those of them that are being tried. */
static struct nexthops *nexthops_to_try(const struct dest *dest)
{
    struct nexthops *sent = dest->group->sent;

    if (dest->nexthops_tried == 0)
        return nexthops_keep(sent);

    struct nexthops part = {
        .type = ROUTE_UNICAST, .has_metric = sent->has_metric, .metric = sent->metric};

    for (uint32_t i = 0; i < dest->nexthops_tried; i++) {
        if (!has_bit(dest->nexthops_refused, i))
            nexthops_add(&part, sent, i);
    }
    return nexthops_intern(&part);
}

static void try_next_nexthop(struct kernel *kernel, struct dest *dest)
{
    if (dest->nexthops_tried == dest->group->sent->count)
        return;
    dest->nexthops_tried++;
    dest_doubt(dest, DOUBT_WRONG);
    rib_enqueue(kernel->rib, dest, kernel->serving);
}

/* False if no next hop is left to try. */
static bool try_fewer_nexthops(struct kernel *kernel, struct dest *dest)
{
    const uint32_t count = dest->group->sent->count;

    if (dest->nexthops_tried > 0)
        dest->nexthops_refused |= (uint8_t)(1U << (dest->nexthops_tried - 1));
    if (count <= 1 || dest->nexthops_refused == (1U << count) - 1)
        return false;
    try_next_nexthop(kernel, dest);
    return true;
}

static struct request *request(struct kernel *kernel, enum request_kind kind, struct dest *dest,
                               const struct nexthops *nexthops)
{
    struct request *made = &kernel->requests[kernel->batch.count];

    *made = (struct request){
        .prefix = dest->prefix,
        .dest = kind == REQUEST_DELETE ? NULL : dest,
        .replaced = kind == REQUEST_REPLACE ? nexthops_keep(dest->installed) : NULL,
    };
    kroute_put(batch_room(&kernel->batch), kind, &kernel->owner.params, &dest->prefix, nexthops);
    batch_add(&kernel->batch);
    kernel->events.scans[FAMILY_IPV6].disturbed |= dest->prefix.family == FAMILY_IPV6;
    /* An on-link route may have been the way to another route's gateway. */
    if (kind == REQUEST_DELETE && nexthops_are_on_link(nexthops))
        subnets_add(&kernel->groups.changed, &dest->prefix, nexthops->at[0].interface_index);
    return made;
}

/* Routes over a link that is down have gone. Not deleting them can save a million requests. */
static bool went_with_its_link(const struct kernel *kernel, const struct nexthops *installed)
{
    if (installed->count != 1 || installed->unpinned || !kernel->events.is_current)
        return false;

    const struct link *link = links_find(&kernel->links, installed->at[0].interface_index);

    return link && !link->up;
}

static void withdraw(struct kernel *kernel, struct dest *dest)
{
    if (!went_with_its_link(kernel, dest->installed))
        request(kernel, REQUEST_DELETE, dest, dest->installed);
}

/*
 * A probe only tells whether the route is there. That is not enough for a route that can be there
 * without one of its next hops, without its preferred source, or on another link.
 */
static bool can_be_probed(const struct kernel *kernel, const struct dest *dest)
{
    return dest->installed->count <= 1 && !dest->installed->unpinned &&
           kernel->owner.params.sources[dest->prefix.family].length == 0;
}

static void update(struct kernel *kernel, struct dest *dest, const struct nexthops *wanted)
{
    const struct krt_params *params = &kernel->owner.params;
    const bool is_blind = events_are_blind(&kernel->events, dest);
    const bool differs = dest->doubt == DOUBT_WRONG || !nexthops_fulfil(dest->installed, wanted);

    if (metric_of(params, &dest->prefix, dest->installed) !=
        metric_of(params, &dest->prefix, wanted)) {
        struct request *made = request(kernel, REQUEST_ADD, dest, wanted);

        made->replaced = nexthops_keep(dest->installed);
        made->moves = true;
    } else if (dest->doubt == DOUBT_CONFLICT || (differs && is_blind)) {
        withdraw(kernel, dest);
        request(kernel, REQUEST_ADD, dest, wanted);
    } else if (differs ||
               (dest->doubt == DOUBT_LOST && !is_blind && !can_be_probed(kernel, dest))) {
        request(kernel, REQUEST_REPLACE, dest, wanted);
    } else if (dest->doubt != DOUBT_NONE) {
        request(kernel, REQUEST_ADD, dest, wanted)->is_probe = true;
    }
}

static void note_link_down(struct kernel *kernel, struct dest *dest)
{
    if (!dest->reported && rate_limit_admit(&kernel->rate_limit))
        say("%s waits: its link is down", route_text(&dest->prefix, dest->group->wanted).chars);
    give_reason(kernel, dest, "its link is down");
    rib_set_refused(kernel->rib, dest, true);
    rib_notify(kernel->rib, CONTROL_SETTLED, dest, dest->routes);
}

/* Makes up to two requests, and records them in the RIB as successful. */
static void reconcile(struct kernel *kernel, struct dest *dest)
{
    const bool was_installed = dest->installed != NULL;

    rib_dequeue(kernel->rib, dest);
    groups_assign(&kernel->groups, dest);
    if (detour_choose(&kernel->groups, dest))
        groups_assign(&kernel->groups, dest);

    struct nexthops *wanted =
        dest->group && dest->group->sent && !dest->refused ? nexthops_to_try(dest) : NULL;

    if (dest->installed && wanted)
        update(kernel, dest, wanted);
    else if (dest->installed)
        withdraw(kernel, dest);
    else if (wanted)
        request(kernel, REQUEST_ADD, dest, wanted);
    dest->doubt = DOUBT_NONE;
    rib_set_installed(kernel->rib, dest, wanted);
    if (dest->group && !dest->group->sent && !dest->refused)
        note_link_down(kernel, dest);
    if (was_installed && !dest->group)
        rib_notify(kernel->rib, CONTROL_REMOVED, dest, NULL);
    rib_collect(kernel->rib, dest);
}

static const char *reason_of(const struct refusal *refusal)
{
    if (refusal->reason)
        return refusal->reason;
    return refusal->error == EEXIST ? "File exists (another route has this prefix and metric)"
                                    : strerror(refusal->error);
}

/* False unless the best route is a row that has a higher metric left to try. */
static bool try_next_metric(struct kernel *kernel, struct dest *dest)
{
    struct route *best = dest->routes;
    struct nexthops pattern = *best->nexthops;

    if (!is_row(best) || pattern.metric++ >= worst_metric_of_rows(&dest->prefix))
        return false;
    nexthops_release(best->nexthops);
    best->nexthops = nexthops_intern(&pattern);
    rib_enqueue(kernel->rib, dest, kernel->serving);
    return true;
}

/* False unless the best route is a row that waits from now on, and another route takes its place.
 */
static bool try_next_route(struct kernel *kernel, struct dest *dest)
{
    struct route *best = dest->routes;

    if (!is_row(best) || best->row->state == ROW_REFUSED)
        return false;
    best->row->state = ROW_REFUSED;
    offers_place_row(kernel->rib, best, best->nexthops);
    if (best->dest->routes == best)
        return false;
    rib_enqueue(kernel->rib, dest, kernel->serving);
    return true;
}

static void take_refusal(const struct refusal *refusal, void *context)
{
    struct kernel *kernel = context;
    struct request *refused = &kernel->requests[refusal->request];
    struct dest *dest = refused->dest;

    refused->dest = NULL;
    if (refused->is_probe && refusal->error == EEXIST) {
        struct scan *scan = &kernel->events.scans[refused->prefix.family];

        if (dest->scan != scan->number)
            scan_request(scan, SCAN_UNSEEN);
        return;
    }
    if (!dest) {
        if (refusal->error != ESRCH && rate_limit_admit(&kernel->rate_limit))
            say("the kernel refused to delete %s: %s", route_text(&refused->prefix, NULL).chars,
                reason_of(refusal));
        return;
    }
    if (refusal->error == EEXIST && try_next_metric(kernel, dest)) {
        rib_set_installed(kernel->rib, dest, nexthops_keep(refused->replaced));
        return;
    }
    if (!dest->reported && rate_limit_admit(&kernel->rate_limit))
        say("the kernel refused %s: %s", route_text(&dest->prefix, dest->installed).chars,
            reason_of(refusal));
    if (try_next_route(kernel, dest)) {
        dest_doubt(dest, DOUBT_LOST);
        if (!refused->is_probe)
            rib_set_installed(kernel->rib, dest, nexthops_keep(refused->replaced));
        return;
    }
    give_reason(kernel, dest, reason_of(refusal));
    groups_note_refusal(&kernel->groups, dest->group);
    dest->group->has_conflicts |= refusal->error == EEXIST;
    rib_set_refused(kernel->rib, dest,
                    refusal->error == EEXIST || !try_fewer_nexthops(kernel, dest));
    /* The kernel still has the route that was to be replaced. If nothing else is tried, it goes. */
    if (!refused->is_probe)
        rib_set_installed(kernel->rib, dest, nexthops_keep(refused->replaced));
    if (dest->refused && dest->installed)
        rib_enqueue(kernel->rib, dest, kernel->serving);
    if (dest->refused || (dest->queue == QUEUE_NONE && dest->installed))
        rib_notify(kernel->rib, CONTROL_SETTLED, dest, dest->routes);
}

static void take_success(struct kernel *kernel, const struct request *sent)
{
    struct dest *dest = sent->dest;
    /* If each tried next hop counted as a new subnet, the trying could start over for ever. */
    const bool is_news = dest->nexthops_tried == 0 || !sent->replaced;

    dest->scan = kernel->events.scans[dest->prefix.family].number;
    if (dest->nexthops_tried > 0)
        try_next_nexthop(kernel, dest);
    if (is_row(dest->routes) && dest->routes->row->state == ROW_REFUSED) {
        dest->routes->row->state =
            row_state_on(links_find(&kernel->links, dest->installed->at[0].interface_index));
        overlays_make_due(&kernel->overlays, &dest->prefix);
    }
    if (dest->reported && dest->installed == dest->group->sent) {
        dest->reported = false;
        if (rate_limit_admit(&kernel->rate_limit))
            say("the kernel has now taken %s", route_text(&dest->prefix, dest->installed).chars);
    }
    if (nexthops_are_on_link(dest->installed))
        groups_note_table_subnet(&kernel->groups, &dest->prefix);
    if (is_news && nexthops_are_on_link(dest->installed))
        subnets_add(&kernel->groups.changed, &dest->prefix, dest->installed->at[0].interface_index);
    if (dest->queue == QUEUE_NONE)
        rib_notify(kernel->rib, CONTROL_SETTLED, dest, dest->routes);
}

/*
 * Deletes the route with the old metric. IPv4 takes a metric of 0 to mean any, so if the old route
 * has gone already, that request deletes the new one.
 */
static void finish_move(struct kernel *kernel, struct dest *dest, const struct nexthops *old)
{
    request(kernel, REQUEST_DELETE, dest, old);
    if (metric_of(&kernel->owner.params, &dest->prefix, old) == 0) {
        dest_doubt(dest, DOUBT_LOST);
        rib_enqueue(kernel->rib, dest, kernel->serving);
    }
}

/* Routes that have moved to a new metric leave their deletions in a new batch. */
static void send_batch(struct kernel *kernel)
{
    const uint32_t count = kernel->batch.count;

    if (!batch_send(&kernel->batch, kernel->socket, take_refusal, kernel))
        kernel->events.has_lost_events = true;
    for (uint32_t i = 0; i < count; i++) {
        const struct request sent = kernel->requests[i];

        if (sent.dest)
            take_success(kernel, &sent);
        if (sent.dest && sent.moves)
            finish_move(kernel, sent.dest, sent.replaced);
        nexthops_release(sent.replaced);
    }
}

/* Thins a long queue of deletions, by sending every second one to its end. */
static struct dest *next_queued(struct rib *rib, enum queue queue)
{
    struct dest *first = rib_first(rib, queue);

    if (rib->queue_lengths[queue] <= MOST_DELETED_IN_ORDER || first->routes ||
        TAILQ_NEXT(first, in_queue)->routes)
        return first;
    rib_dequeue(rib, first);
    rib_enqueue(rib, first, queue);
    return rib_first(rib, queue);
}

/* Repairs alternate between the queue and the dests that are behind, so that neither starves. */
static struct dest *next_dest(struct kernel *kernel, enum queue queue, uint32_t step)
{
    struct dest *behind =
        queue == QUEUE_REPAIRS && (!rib_first(kernel->rib, queue) || step % 2 == 0)
            ? groups_next_behind(&kernel->groups)
            : NULL;

    return behind ? behind : next_queued(kernel->rib, queue);
}

/* Sends one batch from that queue. */
static void send_from(struct kernel *kernel, enum queue queue)
{
    struct dest *dest;

    kernel->serving = queue;
    for (uint32_t step = 0; step < DESTS_PER_BATCH && kernel->batch.count + 2 <= BATCH_REQUESTS &&
                            (dest = next_dest(kernel, queue, step)) != NULL;
         step++)
        reconcile(kernel, dest);
    while (kernel->batch.count > 0)
        send_batch(kernel);
}

static void print_change(struct rib *rib, struct dest *dest)
{
    struct nexthops *wanted = dest->routes ? dest->routes->nexthops : NULL;
    const enum request_kind kind = dest->installed ? REQUEST_REPLACE : REQUEST_ADD;

    if (wanted == dest->installed)
        return;
    kroute_print(wanted ? kind : REQUEST_DELETE, &dest->prefix, wanted);
    rib_set_installed(rib, dest, nexthops_keep(wanted));
    rib_notify(rib, wanted ? CONTROL_SETTLED : CONTROL_REMOVED, dest, dest->routes);
}

/* A dry run prints each queued change, and records it in the RIB as if the kernel had made it. */
static void dry_run_print(struct rib *rib)
{
    for (enum queue queue = QUEUE_CHANGES; queue <= QUEUE_REPAIRS; queue++) {
        for (struct dest *dest; (dest = rib_first(rib, queue)) != NULL;) {
            rib_dequeue(rib, dest);
            print_change(rib, dest);
            rib_collect(rib, dest);
        }
    }
}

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
        if (queue == QUEUE_REPAIRS && count == 0) {
            groups_take_subnets(&kernel->groups);
            detours_review(&kernel->groups);
        }
        send_from(kernel, queue);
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
    const bool is_due =
        has_any_work(kernel) || (kernel->events.record_in_doubt && !kernel->dry_run);

    task_schedule(&kernel->task, is_due ? 0 : events_deadline(&kernel->events));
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
    if (kernel->waiter)
        task_wake(kernel->waiter);
    schedule(kernel);
}

void kernel_finish_work(struct kernel *kernel)
{
    while (has_any_work(kernel))
        kernel_work(kernel);
}

void kernel_keep_up(struct kernel *kernel)
{
    if (kernel->dry_run)
        dry_run_print(kernel->rib);
    else if (kernel->rib->queue_lengths[QUEUE_CHANGES] >= MAX_QUEUED_CHANGES)
        kernel_work(kernel);
}

void kernel_send_changes(struct kernel *kernel)
{
    if (kernel->dry_run)
        dry_run_print(kernel->rib);
    while (has_work(kernel, QUEUE_CHANGES))
        send_from(kernel, QUEUE_CHANGES);
    schedule(kernel);
}

bool kernel_follow_main_table(struct kernel *kernel)
{
    struct foreign *foreign = &kernel->foreign;
    bool is_there = true;

    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        struct foreign_family *routes = &foreign->families[family];

        if (!foreign->follows_main) {
            routes->before_main = routes->generation;
            scan_request(&kernel->events.scans[family], SCAN_FOREIGN);
            task_wake(&kernel->task);
        }
        is_there &= routes->settled > routes->before_main;
    }
    foreign->follows_main = true;
    kernel->policy.is_followed = true;
    if (kernel->events.is_current && policy_update(&kernel->policy))
        overlays_note_rules(&kernel->overlays);
    return is_there;
}

int32_t kernel_try(struct kernel *kernel, const struct prefix *prefix,
                   const struct nexthops *nexthops)
{
    uint32_t links[MAX_NEXTHOPS];
    int8_t places[MAX_NEXTHOPS];
    struct nexthops *sent =
        resolve_nexthops(&kernel->groups.resolver, prefix->family, nexthops, links, places);
    struct krt_params params = kernel->owner.params;
    union netlink_buffer buffer;

    if (!sent)
        return ENETDOWN;
    params.table = TRIAL_TABLE;
    kroute_put(&buffer.message, REQUEST_ADD, &params, prefix, sent);

    const int32_t error = netlink_request(kernel->socket, &buffer);

    if (error == 0) {
        kroute_put(&buffer.message, REQUEST_DELETE, &params, prefix, sent);
        netlink_request(kernel->socket, &buffer);
    }
    nexthops_release(sent);
    return error == EEXIST ? 0 : error; /* another run is trying the same */
}
