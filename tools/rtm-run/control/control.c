#include "rtm-run/control/control.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/un.h>
#include <unistd.h>

#include "rtm-run/control/answer.h"

enum {
    /* One more ends the oldest that has not asked anything, or else the oldest. */
    MAX_CLIENTS = 32,
    /* A monitor that is further behind hears only how many changes it has lost. */
    MAX_BACKLOG_BYTES = 1 << 20,
    /* The same, when the run ends. */
    MAX_PARTING_BYTES = 64 << 10,
};

static struct control *control_of(const struct stream *stream)
{
    return OWNER_OF(stream->service, struct control, service);
}

/* 0 until the request has come. A stream gets its answer with the greeting. */
static enum control_command command_of(const struct stream *stream)
{
    const struct answer *answer = stream->client;

    return answer ? answer->command : 0;
}

static void notice(struct rib_observer *observer, enum control_event event, const struct dest *dest,
                   const struct route *route)
{
    const struct control *control = OWNER_OF(observer, struct control, observer);
    struct control_change change;
    struct stream *stream;

    if (route && route->source->for_helper_only)
        return;
    report_change(control->reporter.kernel, event, dest, route, &change);

    const size_t size = offsetof(struct control_change, route) + control_route_size(&change.route);

    TAILQ_FOREACH (stream, &control->service.streams, link) {
        if (command_of(stream) == CONTROL_MONITOR)
            stream_put_change(stream, (struct frame){CONTROL_CHANGE, 0, (uint16_t)size}, &change,
                              MAX_BACKLOG_BYTES);
    }
}

static const char *receive(struct stream *stream, const struct frame *frame)
{
    struct control *control = control_of(stream);

    if (!stream->client) {
        const struct greeting *greeting = greeting_in(frame);

        stream->client = allocate(sizeof(struct answer));
        return greeting && greeting->service == WIRE_CONTROL ? NULL : "a bad greeting";
    }

    const char *fault = command_of(stream) ? "a second request" : control_check_request(frame);

    if (fault)
        return fault;
    answer_begin(stream->client, &control->reporter, stream, (const struct control_request *)frame);
    if (command_of(stream) == CONTROL_MONITOR && control->monitor_count++ == 0)
        LIST_INSERT_HEAD(&control->reporter.kernel->rib->observers, &control->observer, link);
    return NULL;
}

static bool refill(struct stream *stream)
{
    return answer_continue(stream->client);
}

static void close_client(struct stream *stream, const char *fault)
{
    struct control *control = control_of(stream);
    struct answer *answer = stream->client;

    (void)fault;
    if (command_of(stream) == CONTROL_MONITOR && --control->monitor_count == 0)
        LIST_REMOVE(&control->observer, link);
    if (answer)
        cursor_close(&answer->cursor);
}

static bool is_trusted(int socket)
{
    struct ucred peer;
    socklen_t size = sizeof peer;

    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
           (peer.uid == geteuid() || peer.uid == 0);
}

static void make_room(struct service *service)
{
    struct stream *silent = TAILQ_FIRST(&service->streams);

    while (silent && command_of(silent))
        silent = TAILQ_NEXT(silent, link);
    stream_close(silent ? silent : TAILQ_FIRST(&service->streams), NULL);
}

static void accept_client(struct task *task)
{
    struct control *control = OWNER_OF(task, struct control, acceptor);
    const int up = accept4(control->socket, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);

    if (up < 0)
        return;

    const int down = is_trusted(up) ? fcntl(up, F_DUPFD_CLOEXEC, 0) : -1;

    if (down < 0) {
        close(up);
        return;
    }
    if (control->service.count == MAX_CLIENTS)
        make_room(&control->service);
    stream_open(&control->service, up, down);
}

void control_open(struct control *control, int folder, struct ifaces *ifaces)
{
    struct sockaddr_un name = {.sun_family = AF_UNIX};

    *control =
        (struct control){.service = {.receive = receive, .refill = refill, .close = close_client},
                         .acceptor.run = accept_client,
                         .reporter = {ifaces->kernel, ifaces, now_ms(), false},
                         .observer.notice = notice};
    service_init(&control->service);
    if (folder < 0)
        return;
    /* The folder's own path may be too long for a socket's address. */
    snprintf(name.sun_path, sizeof name.sun_path, "/proc/self/fd/%d/" WIRE_SOCKET, folder);
    control->socket = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (bind(control->socket, (const struct sockaddr *)&name, sizeof name) == 0 &&
        listen(control->socket, MAX_CLIENTS) == 0)
        loop_watch(control->socket, EPOLLIN, &control->acceptor);
    else
        say("rtmctl will not find this run, which cannot make its socket: %s", last_error());
}

/*
 * Without the last record, a monitor would take the run for killed. Asking for the largest buffer
 * doubles the socket's, which makes room for that record however slow the monitor is.
 */
void control_close(struct control *control)
{
    struct stream *stream;

    TAILQ_FOREACH (stream, &control->service.streams, link) {
        if (command_of(stream) != CONTROL_MONITOR)
            continue;
        setsockopt(stream->down, SOL_SOCKET, SO_SNDBUF, &(int){INT_MAX}, sizeof(int));
        stream_cut_backlog(stream, MAX_PARTING_BYTES);
        answer_finish(stream->client);
        stream_flush(stream);
    }
    service_close(&control->service);
}
