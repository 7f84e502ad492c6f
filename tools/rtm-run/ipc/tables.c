#include "rtm-run/ipc/tables.h"

#include "rtm-run/ipc/feed.h"
#include "rtm-run/ipc/peer.h"

enum {
    WRITE_BYTES = 256 << 10
};

struct table {
    struct source *source;
    struct mirror_checker checker;
    struct feed feed; /* used only if the run imports */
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
    const bool is_behind = feed_has_more(&table->feed);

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

void tables_init(struct tables *tables, struct kernel *kernel)
{
    *tables =
        (struct tables){{"a table", open_table, receive, refill, .close = close_table}, kernel};
    service_init(&tables->service);
}
