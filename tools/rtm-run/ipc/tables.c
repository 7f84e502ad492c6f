#include "rtm-run/ipc/tables.h"

#include <string.h>

#include "rtm-run/ipc/feed.h"
#include "rtm-run/ipc/peer.h"

enum {
    WRITE_BYTES = 256 << 10
};

struct table {
    struct source *source;
    struct mirror_checker checker;
    struct feed feed; /* used only if the run imports */
    bool knows_links;
};

static struct tables *tables_of(const struct stream *stream)
{
    return OWNER_OF(stream->service, struct tables, service);
}

static bool is_connected(const struct tables *tables, uint32_t pid)
{
    const struct stream *stream;

    TAILQ_FOREACH (stream, &tables->service.streams, link) {
        const struct table *table = stream->client;

        if (table && table->source->about.source.pid == pid)
            return true;
    }
    return false;
}

void tables_identify(const struct tables *tables, int up, struct control_table *about)
{
    peer_identify(up, about);
    if (about->other_namespace && !is_connected(tables, about->source.pid) && may_tell_of_client())
        say("%s (%u) or its wineserver is in another network namespace, so its interfaces are not "
            "those that get its routes. Stop the prefix with wineserver -k, and start it from "
            "here.",
            peer_name(about), about->source.pid);
}

static void open_table(struct stream *stream, const struct greeting *greeting)
{
    struct rib *rib = tables_of(stream)->kernel->rib;
    struct table *table = allocate(sizeof *table);

    table->source = source_open(rib, CONTROL_FROM_PROCESS);
    table->checker.family = greeting->family;
    tables_identify(tables_of(stream), stream->up, &table->source->about);
    stream->client = table;
    widen_fifo(stream->up);
    task_wake(&stream->writer);
    if (!rib->options->import)
        return;
    widen_fifo(stream->down);
    feed_open(&table->feed, rib, table->source, greeting, &stream->writer);
}

static const char *receive(struct stream *stream, const struct frame *frame)
{
    const struct tables *tables = tables_of(stream);
    struct table *table = stream->client;
    const char *fault = mirror_check(&table->checker, frame);

    if (fault)
        return fault;
    offers_apply(tables->kernel->rib, table->source, frame);
    kernel_keep_up(tables->kernel);
    return NULL;
}

static bool refill(struct stream *stream)
{
    struct table *table = stream->client;
    const struct tables *tables = tables_of(stream);
    const struct mirror_links *links = &tables->links[table->checker.family];
    const bool is_behind = tables->kernel->rib->options->import && feed_has_more(&table->feed);

    if (!table->knows_links)
        stream_put(stream, links->frame, links->edges);
    table->knows_links = true;
    table->source->about.imports_behind = is_behind;
    if (is_behind)
        stream->size += feed_fill(&table->feed, stream_reserve(stream, WRITE_BYTES), WRITE_BYTES);
    return is_behind;
}

static void close_table(struct stream *stream, const char *fault)
{
    struct rib *rib = tables_of(stream)->kernel->rib;
    struct table *table = stream->client;

    if (fault && may_tell_of_client())
        say("dropped a table of %s, because it sent %s. Is the prefix's rtm.dll of this build?",
            peer_name(&table->source->about), fault);
    if (rib->options->import)
        feed_close(&table->feed);
    offers_end_table(rib, table->source, table->checker.said_goodbye || fault);
}

/* An index that no link has counts as down. Those that the message has no room for do not. */
static struct mirror_links describe_links(const struct links *links, enum family family)
{
    struct mirror_links message = {.frame.kind = MIRROR_LINKS};
    uint32_t count = 0;
    uint32_t next = 1;

    for (uint32_t i = 0; i < links->count && count < MIRROR_MAX_EDGES; i++) {
        const struct link *link = &links->at[i];

        if (link_health(link, family) != HEALTH_SOUND)
            continue;
        if (link->index > next) {
            message.edges[count++] = next;
            message.edges[count++] = link->index;
        }
        next = link->index + 1;
    }
    if (count < MIRROR_MAX_EDGES)
        message.edges[count++] = next;
    message.frame.size = (uint16_t)(count * sizeof *message.edges);
    return message;
}

static void follow_links(struct task *task)
{
    struct tables *tables = OWNER_OF(task, struct tables, link_follower);

    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        const struct mirror_links links = describe_links(&tables->kernel->links, family);
        struct stream *stream;

        if (memcmp(&links, &tables->links[family], sizeof links) == 0)
            continue;
        tables->links[family] = links;
        TAILQ_FOREACH (stream, &tables->service.streams, link) {
            struct table *table = stream->client;

            table->knows_links &= table->checker.family != family;
            task_wake(&stream->writer);
        }
    }
}

void tables_init(struct tables *tables, struct kernel *kernel)
{
    *tables = (struct tables){.service = {"a table", open_table, receive, refill, close_table},
                              .kernel = kernel,
                              .link_follower.run = follow_links};
    service_init(&tables->service);
    kernel->groups.link_follower = &tables->link_follower;
    follow_links(&tables->link_follower);
}
