/* A connection becomes active with its first bytes, and is then a source of routes. */
#include "rtm-run/ipc/connection.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "rtm-run/ipc/peer.h"
#include "rtm-run/iphelper/question.h"
#include "rtm-run/krt/dry_run.h"

enum {
    READ_BYTES = 64 << 10,
    WRITE_BYTES = 256 << 10,
    GREETING_BYTES = offsetof(struct mirror_message, paths),
};

struct downlink {
    struct pollee pollee;
    struct feed feed;
    bool is_full;
    size_t sent;
    size_t size;
    uint8_t bytes[WRITE_BYTES];
};

void connections_init(struct connections *all, struct offers *offers)
{
    *all = (struct connections){
        .offers = offers, .readable = poller_create(), .writable = poller_create()};
}

static const char *name_of(const struct control_table *about)
{
    return about->source.name[0] ? about->source.name : "a program";
}

static bool is_known(const struct connections *all, uint32_t pid)
{
    const struct connection *each;

    LIST_FOREACH (each, &all->active, link) {
        if (each->source->about.source.pid == pid)
            return true;
    }
    return false;
}

void connections_identify(struct connections *all, int up, struct control_table *about)
{
    peer_identify(up, all->session, about);
    if (about->other_namespace && !is_known(all, about->source.pid) &&
        rate_limit_admit(&all->rate_limit))
        say("%s (%u) or its wineserver is in another network namespace, so its interfaces are not "
            "those that get its routes. Stop the prefix with wineserver -k, and start it from "
            "here.",
            name_of(about), about->source.pid);
}

static void activate(struct connection *connection)
{
    struct connections *all = connection->all;
    struct source *source = source_open(all->offers->sources, CONTROL_FROM_PROCESS);

    source->about.wire_version = connection->parser.version;
    connections_identify(all, connection->up, &source->about);
    connection->source = source;
    LIST_INSERT_HEAD(&all->active, connection, link);
    all->active_count++;
    all->has_had_any = true;
    fcntl(connection->up, F_SETPIPE_SZ, FIFO_BYTES);
    connection->calls->activated(connection);
}

static void note_room(struct pollee *pollee)
{
    OWNER_OF(pollee, struct downlink, pollee)->is_full = false;
}

static void start_importing(struct connection *connection, const struct mirror_message *greeting)
{
    struct downlink *downlink = reallocate(NULL, 1, sizeof *downlink);

    downlink->pollee.serve = note_room;
    downlink->is_full = false;
    downlink->sent = downlink->size = 0;
    feed_open(&downlink->feed, connection->all->offers->sources->rib, connection->source, greeting);
    fcntl(connection->down, F_SETPIPE_SZ, FIFO_BYTES);
    poller_set(connection->all->writable, EPOLL_CTL_ADD, connection->down, EPOLLOUT | EPOLLONESHOT,
               &downlink->pollee);
    connection->downlink = downlink;
}

static void take_message(struct connection *connection, const struct mirror_message *message)
{
    struct offers *offers = connection->all->offers;

    if (message->head.verb == MIRROR_HELLO) {
        connection->source->about.address_size = message->head.address_size;
        if (offers->options->import && connection->down >= 0)
            start_importing(connection, message);
    }
    offers_apply(offers, connection->source, message);
    if (offers->options->dry_run)
        dry_run_print(offers->sources->rib);
}

static void hand_over(struct connection *connection)
{
    struct connections *all = connection->all;

    all->has_had_any = true;
    if (!all->helper_port->admit(all->helper_port, connection->up, connection->down))
        return;
    poller_set(all->readable, EPOLL_CTL_DEL, connection->up, 0, NULL);
    connection->up = connection->down = -1;
}

/* False when the connection has ended. A partial message then only means that its sender died. */
static bool read_some(struct connection *connection)
{
    static uint8_t bytes[READ_BYTES];
    struct connections *all = connection->all;
    const bool is_greeting = !connection->source && connection->down >= 0;
    const ssize_t size = read(connection->up, bytes, is_greeting ? GREETING_BYTES : sizeof bytes);

    if (size <= 0)
        return size < 0 && errno == EAGAIN;
    if (is_greeting && is_helper_greeting(bytes, (size_t)size)) {
        hand_over(connection);
        return false;
    }
    if (!connection->source && all->active_count == MAX_TABLES) {
        if (rate_limit_admit(&all->rate_limit))
            say("turned a table away, because %u are connected and that is the most", MAX_TABLES);
        return false;
    }
    if (!connection->source)
        activate(connection);

    struct unread input = {bytes, (size_t)size};

    for (const struct mirror_message *message;
         (message = parser_next(&connection->parser, &input));)
        take_message(connection, message);
    if (connection->parser.fault && rate_limit_admit(&all->rate_limit))
        say("dropped a table of %s, because it sent %s. Is the prefix's rtm.dll of this build?",
            name_of(&connection->source->about), connection->parser.fault);
    return !connection->parser.fault;
}

static void serve(struct pollee *pollee)
{
    struct connection *connection = OWNER_OF(pollee, struct connection, pollee);

    if (!read_some(connection))
        connection_close(connection);
}

void connection_open(struct connections *all, struct connection *connection,
                     const struct connection_calls *calls, int up, int down)
{
    *connection = (struct connection){.pollee = {serve},
                                      .calls = calls,
                                      .all = all,
                                      .up = up,
                                      .down = down,
                                      .parser.version = down < 0 ? 1 : 2};
    poller_set(all->readable, EPOLL_CTL_ADD, up, EPOLLIN, &connection->pollee);
}

void connection_close(struct connection *connection)
{
    struct connections *all = connection->all;

    if (connection->up >= 0)
        poller_close(all->readable, connection->up);
    if (connection->down >= 0)
        poller_close(all->writable, connection->down);
    if (connection->downlink) {
        feed_close(&connection->downlink->feed);
        free(connection->downlink);
    }
    if (connection->source) {
        offers_end_table(all->offers, connection->source,
                         connection->parser.said_goodbye || connection->parser.fault);
        LIST_REMOVE(connection, link);
        all->active_count--;
    }
    connection->calls->ended(connection);
}

bool connections_read(struct connections *all)
{
    return poller_serve(all->readable);
}

/* We have the FIFO open for reading too, so a write fails only for lack of room. */
static void write_some(struct connection *connection)
{
    struct downlink *downlink = connection->downlink;

    if (downlink->sent == downlink->size) {
        downlink->sent = 0;
        downlink->size = feed_fill(&downlink->feed, downlink->bytes, sizeof downlink->bytes);
    }
    if (downlink->size == 0)
        return;

    const ssize_t written =
        write(connection->down, downlink->bytes + downlink->sent, downlink->size - downlink->sent);

    downlink->sent += written > 0 ? (size_t)written : 0;
    downlink->is_full = downlink->sent < downlink->size;
    if (downlink->is_full)
        poller_set(connection->all->writable, EPOLL_CTL_MOD, connection->down,
                   EPOLLOUT | EPOLLONESHOT, &downlink->pollee);
}

static bool has_unsent(const struct downlink *downlink)
{
    return downlink->sent < downlink->size || feed_has_more(&downlink->feed);
}

bool connections_write(struct connections *all)
{
    struct connection *each;
    bool has_more = false;

    if (!all->offers->options->import)
        return false;
    poller_serve(all->writable);
    LIST_FOREACH (each, &all->active, link) {
        if (!each->downlink)
            continue;
        if (!each->downlink->is_full && has_unsent(each->downlink))
            write_some(each);
        each->source->about.imports_behind = has_unsent(each->downlink);
        has_more |= each->source->about.imports_behind && !each->downlink->is_full;
    }
    return has_more;
}

void connections_close(struct connections *all)
{
    while (!LIST_EMPTY(&all->active))
        connection_close(LIST_FIRST(&all->active));
    rate_limit_summarize(&all->rate_limit);
}
