/*
 * Turns queued entries into batches of netlink requests. Each request is recorded in the RIB as if
 * it had succeeded, because the kernel answers only to refuse. A refusal corrects the record.
 */
#include "kernel.h"

#include <errno.h>
#include <string.h>

#include "protocol.h"

/* Enough for all that one read from a connection brings, and few enough to keep signals prompt. */
enum {
    BATCHES_PER_TURN = 32
};

/* The best candidate's paths or, after a refusal, those of them that are being tried. */
static struct action *action_to_try(const struct entry *entry)
{
    struct action *wanted = entry->candidates->action;

    if (entry->paths_tried == 0)
        return action_keep(wanted);

    struct action part = {.verb = MIRROR_FORWARD};

    for (uint32_t i = 0; i < entry->paths_tried; i++) {
        if (!(entry->paths_refused >> i & 1))
            part.paths[part.path_count++] = wanted->paths[i];
    }
    return action_intern(&part);
}

static void try_next_path(struct kernel *kernel, struct entry *entry)
{
    if (entry->paths_tried == entry->candidates->action->path_count)
        return;
    entry->paths_tried++;
    entry->must_replace = true;
    rib_enqueue(kernel->rib, entry);
}

/* False if no path is left to try. */
static bool try_fewer_paths(struct kernel *kernel, struct entry *entry)
{
    const uint32_t count = entry->candidates->action->path_count;

    if (entry->paths_tried > 0)
        entry->paths_refused |= (uint8_t)(1U << (entry->paths_tried - 1));
    if (count <= 1 || entry->paths_refused == (1U << count) - 1)
        return false;
    try_next_path(kernel, entry);
    return true;
}

static void request(struct kernel *kernel, enum request_kind kind, struct entry *entry,
                    const struct action *action)
{
    kernel->requests[kernel->batch.count] = (struct request){
        .prefix = entry->prefix,
        .entry = kind == REQUEST_DELETE ? NULL : entry,
        .replaced = kind == REQUEST_REPLACE ? action_keep(entry->installed) : NULL,
    };
    batch_add(&kernel->batch, kind, &kernel->watch.placement, &entry->prefix, action);
}

/* Makes up to two requests, and records them in the RIB as successful. */
static void reconcile(struct kernel *kernel, struct entry *entry)
{
    struct action *wanted = entry->candidates && !entry->refused ? action_to_try(entry) : NULL;
    const bool stays = entry->installed && wanted && !entry->in_conflict;

    if (entry->installed && !stays)
        request(kernel, REQUEST_DELETE, entry, entry->installed);
    if (wanted && !stays)
        request(kernel, REQUEST_ADD, entry, wanted);
    else if (stays && (wanted != entry->installed || entry->must_replace))
        request(kernel, REQUEST_REPLACE, entry, wanted);
    entry->in_conflict = false;
    entry->must_replace = false;
    rib_set_installed(kernel->rib, entry, wanted);
}

static const char *reason_of(const struct refusal *refusal)
{
    if (refusal->reason)
        return refusal->reason;
    return refusal->error == EEXIST ? "File exists (another route has this prefix and metric)"
                                    : strerror(refusal->error);
}

static void take_refusal(struct refusal_listener *listener, const struct refusal *refusal)
{
    struct kernel *kernel = (struct kernel *)listener;
    struct request *refused = &kernel->requests[refusal->request];
    struct entry *entry = refused->entry;

    if (!entry) {
        if (refusal->error != ESRCH && rate_limit_admit(&kernel->rate_limit))
            say("the kernel refused to delete %s: %s", route_text(&refused->prefix, NULL).chars,
                reason_of(refusal));
        return;
    }
    if (!entry->reported && rate_limit_admit(&kernel->rate_limit))
        say("the kernel refused %s: %s", route_text(&entry->prefix, entry->installed).chars,
            reason_of(refusal));
    refused->entry = NULL;
    entry->refused = refusal->error == EEXIST || !try_fewer_paths(kernel, entry);
    entry->reported = true;
    kernel->watch.has_refusals = true;
    /* The route that was to be replaced is out of date, and must go. */
    if (entry->refused && refused->replaced)
        rib_enqueue(kernel->rib, entry);
    rib_set_installed(kernel->rib, entry, action_keep(refused->replaced));
}

static void take_success(struct kernel *kernel, struct entry *entry)
{
    if (entry->paths_tried > 0)
        try_next_path(kernel, entry);
    if (entry->reported && entry->installed == entry->candidates->action) {
        entry->reported = false;
        if (rate_limit_admit(&kernel->rate_limit))
            say("the kernel has now taken %s", route_text(&entry->prefix, entry->installed).chars);
    }
    /* It may be the way to a refused route's gateway. */
    if (entry->installed->verb == MIRROR_FORWARD && !action_has_gateway(entry->installed))
        kernel->watch.retry_due |= kernel->watch.has_refusals;
}

static void send_batch(struct kernel *kernel)
{
    for (struct entry *entry;
         kernel->batch.count + 2 <= BATCH_REQUESTS && (entry = rib_dequeue(kernel->rib)) != NULL;)
        reconcile(kernel, entry);

    const uint32_t count = kernel->batch.count;

    if (!batch_send(&kernel->batch, kernel->watch.requests, &kernel->listener))
        kernel->watch.scan_due = true;
    for (uint32_t i = 0; i < count; i++) {
        const struct request *sent = &kernel->requests[i];

        if (sent->entry)
            take_success(kernel, sent->entry);
        action_release(sent->replaced);
    }
}

void kernel_work(struct kernel *kernel)
{
    uint32_t batches = 0;

    /* Others' changes are read just before each batch, to keep the window for a conflict small. */
    do {
        watch_update(&kernel->watch);
        send_batch(kernel);
    } while (kernel->rib->oldest_queued && ++batches < BATCHES_PER_TURN);
    if (rate_limit_deadline(&kernel->rate_limit) <= now_ms())
        rate_limit_summarize(&kernel->rate_limit);
}

int kernel_descriptor(const struct kernel *kernel)
{
    return mnl_socket_get_fd(kernel->watch.events);
}

uint64_t kernel_deadline(const struct kernel *kernel)
{
    if (kernel->rib->oldest_queued)
        return 0;
    return earlier(watch_deadline(&kernel->watch), rate_limit_deadline(&kernel->rate_limit));
}

void kernel_open(struct kernel *kernel, struct rib *rib, const struct options *options)
{
    struct mnl_socket *socket = netlink_open(0);

    if (!netlink_probe(socket, FIRST_PROTOCOL))
        fail("changing routes takes CAP_NET_ADMIN. Use sudo, or a network namespace of your own "
             "(unshare -rn); or --dry-run, to see the changes without making them.");

    struct placement placement = {options->table, options->metric, protocol_acquire(socket)};

    /* So that two runs can both have a route to one prefix. */
    if (!options->metric_given)
        placement.metric += (uint32_t)placement.protocol - FIRST_PROTOCOL;
    *kernel = (struct kernel){.listener = {take_refusal}, .rib = rib};
    watch_start(&kernel->watch, rib, socket, &placement);
}

void kernel_close(struct kernel *kernel)
{
    while (kernel->rib->oldest_queued)
        send_batch(kernel);
    rate_limit_summarize(&kernel->rate_limit);
    watch_stop(&kernel->watch);
    mnl_socket_close(kernel->watch.requests);
}
