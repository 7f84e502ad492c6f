/*
 * Each request is recorded in the RIB as if it had succeeded, because the kernel answers only to
 * refuse. A refusal corrects the record.
 */
#include "rtm-run/krt/requests.h"

#include <errno.h>
#include <string.h>

enum {
    /* Many entries need no request, and a batch must not take long for that. */
    ENTRIES_PER_BATCH = 1024
};

/* The plan's paths or, after a refusal, those of them that are being tried. */
static struct action *action_to_try(const struct entry *entry)
{
    struct action *sent = entry->plan->sent;

    if (entry->paths_tried == 0)
        return action_keep(sent);

    struct action part = {
        .type = ROUTE_UNICAST, .has_metric = sent->has_metric, .metric = sent->metric};

    for (uint32_t i = 0; i < entry->paths_tried; i++) {
        if (!has_bit(entry->paths_refused, i))
            action_add_path(&part, sent, i);
    }
    return action_intern(&part);
}

static void try_next_path(struct kernel *kernel, struct entry *entry)
{
    if (entry->paths_tried == entry->plan->sent->path_count)
        return;
    entry->paths_tried++;
    entry->must_replace = true;
    rib_enqueue(kernel->rib, entry, kernel->serving);
}

/* False if no path is left to try. */
static bool try_fewer_paths(struct kernel *kernel, struct entry *entry)
{
    const uint32_t count = entry->plan->sent->path_count;

    if (entry->paths_tried > 0)
        entry->paths_refused |= (uint8_t)(1U << (entry->paths_tried - 1));
    if (count <= 1 || entry->paths_refused == (1U << count) - 1)
        return false;
    try_next_path(kernel, entry);
    return true;
}

static struct request *request(struct kernel *kernel, enum request_kind kind, struct entry *entry,
                               const struct action *action)
{
    struct request *made = &kernel->requests[kernel->batch.count];

    *made = (struct request){
        .prefix = entry->prefix,
        .entry = kind == REQUEST_DELETE ? NULL : entry,
        .replaced = kind == REQUEST_REPLACE ? action_keep(entry->installed) : NULL,
    };
    batch_add(&kernel->batch, kind, &kernel->tenure.placement, &entry->prefix, action);
    kernel->watch.scans[FAMILY_IPV6].disturbed |= entry->prefix.family == FAMILY_IPV6;
    /* It may be the way to another route's gateway. */
    if (kind == REQUEST_DELETE && action_is_on_link(action))
        plans_note_subnet(&kernel->plans, &entry->prefix, action->paths[0].interface_index);
    return made;
}

/* A link that is down has no routes, which saves a full table's worth of requests. */
static bool went_with_its_link(const struct kernel *kernel, const struct action *installed)
{
    if (installed->path_count != 1 || installed->unpinned || !kernel->watch.is_current)
        return false;

    const struct link *link = links_find(&kernel->links, installed->paths[0].interface_index);

    return link && !link->up;
}

static void withdraw(struct kernel *kernel, struct entry *entry)
{
    if (!went_with_its_link(kernel, entry->installed))
        request(kernel, REQUEST_DELETE, entry, entry->installed);
}

/* One that is there is right, unless it can have lost a part, or a link that the kernel chose. */
static bool can_be_probed(const struct kernel *kernel, const struct entry *entry)
{
    return entry->installed->path_count <= 1 && !entry->installed->unpinned &&
           kernel->tenure.placement.sources[entry->prefix.family].length == 0;
}

static void update(struct kernel *kernel, struct entry *entry, const struct action *wanted)
{
    const struct placement *placement = &kernel->tenure.placement;
    const bool is_blind = watch_is_blind(&kernel->watch, entry);
    const bool differs = entry->must_replace || !action_fulfils(entry->installed, wanted);

    if (metric_of(placement, &entry->prefix, entry->installed) !=
        metric_of(placement, &entry->prefix, wanted)) {
        struct request *made = request(kernel, REQUEST_ADD, entry, wanted);

        made->replaced = action_keep(entry->installed);
        made->moves = true;
    } else if (entry->in_conflict || (differs && is_blind)) {
        withdraw(kernel, entry);
        request(kernel, REQUEST_ADD, entry, wanted);
    } else if (differs || (entry->in_doubt && !is_blind && !can_be_probed(kernel, entry))) {
        request(kernel, REQUEST_REPLACE, entry, wanted);
    } else if (entry->in_doubt || entry->unseen) {
        request(kernel, REQUEST_ADD, entry, wanted)->is_probe = true;
    }
}

static void note_link_down(struct kernel *kernel, struct entry *entry)
{
    if (!entry->reported && rate_limit_admit(&kernel->rate_limit))
        say("%s waits: its link is down", route_text(&entry->prefix, entry->plan->wanted).chars);
    entry->reported = true;
    entry->reason = reasons_number(&kernel->reasons, "its link is down");
    rib_set_refused(kernel->rib, entry, true);
    rib_notify(kernel->rib, CONTROL_SETTLED, entry, entry->candidates);
}

/* Makes up to two requests, and records them in the RIB as successful. */
static void reconcile(struct kernel *kernel, struct entry *entry)
{
    const bool was_installed = entry->installed != NULL;

    rib_dequeue(kernel->rib, entry);
    plans_assign(&kernel->plans, entry);

    struct action *wanted =
        entry->plan && entry->plan->sent && !entry->refused ? action_to_try(entry) : NULL;

    if (entry->installed && wanted)
        update(kernel, entry, wanted);
    else if (entry->installed)
        withdraw(kernel, entry);
    else if (wanted)
        request(kernel, REQUEST_ADD, entry, wanted);
    entry->in_conflict = false;
    entry->in_doubt = false;
    entry->unseen = false;
    entry->must_replace = false;
    rib_set_installed(kernel->rib, entry, wanted);
    if (entry->plan && !entry->plan->sent && !entry->refused)
        note_link_down(kernel, entry);
    if (was_installed && !entry->plan)
        rib_notify(kernel->rib, CONTROL_REMOVED, entry, NULL);
    rib_collect(kernel->rib, entry);
}

static const char *reason_of(const struct refusal *refusal)
{
    if (refusal->reason)
        return refusal->reason;
    return refusal->error == EEXIST ? "File exists (another route has this prefix and metric)"
                                    : strerror(refusal->error);
}

/* False unless the best candidate is a row that has a higher metric left to try. */
static bool try_next_metric(struct kernel *kernel, struct entry *entry)
{
    struct candidate *best = entry->candidates;
    struct action pattern = *best->action;

    if (!is_row(best) || pattern.metric++ == UINT32_MAX)
        return false;
    action_release(best->action);
    best->action = action_intern(&pattern);
    rib_enqueue(kernel->rib, entry, kernel->serving);
    return true;
}

static void take_refusal(struct refusal_listener *listener, const struct refusal *refusal)
{
    struct kernel *kernel = (struct kernel *)listener;
    struct request *refused = &kernel->requests[refusal->request];
    struct entry *entry = refused->entry;

    refused->entry = NULL;
    if (refused->is_probe && refusal->error == EEXIST) {
        struct scan *scan = &kernel->watch.scans[refused->prefix.family];

        scan->skipped_due |= entry->scan != scan->number;
        scan->due |= scan->skipped_due;
        return;
    }
    if (!entry) {
        if (refusal->error != ESRCH && rate_limit_admit(&kernel->rate_limit))
            say("the kernel refused to delete %s: %s", route_text(&refused->prefix, NULL).chars,
                reason_of(refusal));
        return;
    }
    if (refusal->error == EEXIST && try_next_metric(kernel, entry)) {
        rib_set_installed(kernel->rib, entry, action_keep(refused->replaced));
        return;
    }
    if (!entry->reported && rate_limit_admit(&kernel->rate_limit))
        say("the kernel refused %s: %s", route_text(&entry->prefix, entry->installed).chars,
            reason_of(refusal));
    entry->reported = true;
    entry->reason = reasons_number(&kernel->reasons, reason_of(refusal));
    entry->plan->has_refusals = true;
    entry->plan->has_conflicts |= refusal->error == EEXIST;
    rib_set_refused(kernel->rib, entry,
                    refusal->error == EEXIST || !try_fewer_paths(kernel, entry));
    /* The kernel may still have the route that this one was to renew, and that must go. */
    if (!refused->is_probe)
        rib_set_installed(kernel->rib, entry, action_keep(refused->replaced));
    if (entry->refused && entry->installed)
        rib_enqueue(kernel->rib, entry, kernel->serving);
    if (entry->refused || (entry->queue == QUEUE_NONE && entry->installed))
        rib_notify(kernel->rib, CONTROL_SETTLED, entry, entry->candidates);
}

static void take_success(struct kernel *kernel, const struct request *sent)
{
    struct entry *entry = sent->entry;
    /* A step in trying its paths is no news, and would have its own refused ones tried for ever. */
    const bool is_news = entry->paths_tried == 0 || !sent->replaced;

    entry->scan = kernel->watch.scans[entry->prefix.family].number;
    if (entry->paths_tried > 0)
        try_next_path(kernel, entry);
    if (entry->reported && entry->installed == entry->plan->sent) {
        entry->reported = false;
        if (rate_limit_admit(&kernel->rate_limit))
            say("the kernel has now taken %s", route_text(&entry->prefix, entry->installed).chars);
    }
    if (action_is_on_link(entry->installed))
        links_note_table_subnet(&kernel->links, kernel->tenure.placement.table, &entry->prefix);
    if (is_news && action_is_on_link(entry->installed))
        plans_note_subnet(&kernel->plans, &entry->prefix,
                          entry->installed->paths[0].interface_index);
    if (entry->queue == QUEUE_NONE)
        rib_notify(kernel->rib, CONTROL_SETTLED, entry, entry->candidates);
}

/* In deleting, IPv4 takes a metric of 0 for any. If the old route had gone, the new one goes. */
static void finish_move(struct kernel *kernel, struct entry *entry, const struct action *old)
{
    request(kernel, REQUEST_DELETE, entry, old);
    if (metric_of(&kernel->tenure.placement, &entry->prefix, old) == 0) {
        entry->in_doubt = true;
        rib_enqueue(kernel->rib, entry, kernel->serving);
    }
}

/* It may leave a new batch, of deletions. */
static void send_batch(struct kernel *kernel)
{
    const uint32_t count = kernel->batch.count;

    if (!batch_send(&kernel->batch, kernel->socket, &kernel->listener))
        kernel->watch.has_lost_events = true;
    for (uint32_t i = 0; i < count; i++) {
        const struct request sent = kernel->requests[i];

        if (sent.entry)
            take_success(kernel, &sent);
        if (sent.entry && sent.moves)
            finish_move(kernel, sent.entry, sent.replaced);
        action_release(sent.replaced);
    }
}

void requests_init(struct kernel *kernel)
{
    kernel->listener.refused = take_refusal;
}

/* Plans take turns with the queue, so that neither waits for all of the other. */
static struct entry *next_entry(struct kernel *kernel, enum queue queue, uint32_t step)
{
    struct entry *queued = rib_first(kernel->rib, queue);
    struct entry *behind = queue == QUEUE_REPAIRS && (!queued || step % 2 == 0)
                               ? plans_next_behind(&kernel->plans)
                               : NULL;

    return behind ? behind : queued;
}

void requests_send(struct kernel *kernel, enum queue queue)
{
    struct entry *entry;

    kernel->serving = queue;
    for (uint32_t step = 0; step < ENTRIES_PER_BATCH && kernel->batch.count + 2 <= BATCH_REQUESTS &&
                            (entry = next_entry(kernel, queue, step)) != NULL;
         step++)
        reconcile(kernel, entry);
    while (kernel->batch.count > 0)
        send_batch(kernel);
}
