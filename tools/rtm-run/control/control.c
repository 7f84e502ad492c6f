/* Accepts callers, reads their requests, and sends their answers as they take them. */
#include "rtm-run/control/control.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/un.h>
#include <unistd.h>

#include "rtm-run/control/answer.h"

enum {
    /* Of the changes that a monitor has yet to be sent when the run ends. */
    MAX_PARTING_BYTES = 64 << 10,
};

struct caller {
    struct pollee pollee;
    int socket;
    bool is_ready;  /* the socket has had something to say since it last blocked */
    bool was_woken; /* it has had since the last turn */
    struct control_request request;
    size_t request_size;
    struct answer *answer; /* NULL until the request is whole */
    size_t sent;
};

static bool monitors(const struct caller *caller)
{
    return caller->answer && caller->answer->command == CONTROL_MONITOR;
}

static void count_monitor(struct control *control, int32_t change)
{
    if (control->monitor_count == 0)
        LIST_INSERT_HEAD(&control->reporter.kernel->rib->observers, &control->observer, link);
    control->monitor_count += (uint32_t)change;
    if (control->monitor_count == 0)
        LIST_REMOVE(&control->observer, link);
}

static void hang_up(struct control *control, uint32_t place)
{
    struct caller *caller = control->callers[place];

    if (monitors(caller))
        count_monitor(control, -1);
    if (caller->answer)
        answer_cancel(caller->answer);
    memmove(control->callers + place, control->callers + place + 1,
            (--control->caller_count - place) * sizeof(struct caller *));
    poller_close(control->poller, caller->socket);
    free(caller->answer);
    free(caller);
}

static void notice(struct rib_observer *observer, enum control_event event,
                   const struct entry *entry, const struct candidate *candidate)
{
    const struct control *control = OWNER_OF(observer, struct control, observer);

    if (candidate && candidate->source->for_helper_only)
        return;
    for (uint32_t i = 0; i < control->caller_count; i++) {
        if (monitors(control->callers[i]))
            answer_add_change(control->callers[i]->answer, event, entry, candidate);
    }
}

/* These two are false if the call is over. */

static bool read_request(struct control *control, struct caller *caller)
{
    const ssize_t size = read(caller->socket, (uint8_t *)&caller->request + caller->request_size,
                              sizeof caller->request - caller->request_size);

    if (size <= 0) {
        caller->is_ready = false;
        return size < 0 && errno == EAGAIN;
    }
    caller->request_size += (size_t)size;
    if (caller->request_size < sizeof caller->request)
        return true;
    caller->answer = allocate(sizeof *caller->answer);
    if (!answer_begin(caller->answer, &control->reporter, &caller->request))
        return false;
    if (monitors(caller))
        count_monitor(control, 1);
    return true;
}

/* Sending nothing is how a monitor is found to have left. */
static bool send_answer(struct caller *caller)
{
    struct answer *answer = caller->answer;

    if (answer->size == 0)
        answer_continue(answer);

    const ssize_t size = send(caller->socket, answer->bytes + caller->sent,
                              answer->size - caller->sent, MSG_NOSIGNAL);

    if (size < 0) {
        caller->is_ready = false;
        return errno == EAGAIN;
    }
    caller->sent += (size_t)size;
    if (caller->sent == answer->size)
        caller->sent = answer->size = 0;
    return answer->size > 0 || !answer->is_complete;
}

static bool has_work(const struct caller *caller)
{
    return caller->is_ready &&
           (!caller->answer || caller->answer->size > 0 || answer_has_more(caller->answer));
}

static void note_ready(struct pollee *pollee)
{
    struct caller *caller = OWNER_OF(pollee, struct caller, pollee);

    caller->is_ready = true;
    caller->was_woken = true;
}

static bool is_trusted(int socket)
{
    struct ucred peer;
    socklen_t size = sizeof peer;

    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
           (peer.uid == geteuid() || peer.uid == 0);
}

static void make_room(struct control *control)
{
    uint32_t silent = 0;

    while (silent < MAX_CALLERS && control->callers[silent]->answer)
        silent++;
    hang_up(control, silent % MAX_CALLERS);
}

static void accept_caller(struct control *control)
{
    const int socket = accept4(control->listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);

    if (socket < 0)
        return;
    if (!is_trusted(socket)) {
        close(socket);
        return;
    }
    if (control->caller_count == MAX_CALLERS)
        make_room(control);

    struct caller *caller = allocate(sizeof *caller);

    *caller = (struct caller){.pollee = {note_ready}, .socket = socket, .is_ready = true};
    control->callers[control->caller_count++] = caller;
    poller_set(control->poller, EPOLL_CTL_ADD, socket, EPOLLIN | EPOLLOUT | EPOLLET,
               &caller->pollee);
}

static void note_callers(struct pollee *pollee)
{
    OWNER_OF(pollee, struct control, pollee)->has_callers = true;
}

bool control_work(struct control *control)
{
    bool has_more = false;

    poller_serve(control->poller);
    for (uint32_t i = control->caller_count; i-- > 0;) {
        struct caller *caller = control->callers[i];
        const bool is_due = has_work(caller) || caller->was_woken;

        caller->was_woken = false;
        if (is_due && !(caller->answer ? send_answer(caller) : read_request(control, caller)))
            hang_up(control, i);
        else
            has_more |= has_work(caller);
    }
    if (control->has_callers)
        accept_caller(control);
    control->has_callers = false;
    return has_more;
}

void control_open(struct control *control, int folder, const struct kernel *kernel,
                  const struct offers *offers)
{
    struct sockaddr_un name = {.sun_family = AF_UNIX};

    *control = (struct control){.pollee = {note_callers},
                                .observer.notice = notice,
                                .reporter = {kernel, offers, now_ms(), false},
                                .poller = poller_create(),
                                .listener = -1};
    if (folder < 0)
        return;
    /* The folder's own path may be too long for a socket's address. */
    snprintf(name.sun_path, sizeof name.sun_path, "/proc/self/fd/%d/" CONTROL_SOCKET, folder);
    control->listener = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (bind(control->listener, (const struct sockaddr *)&name, sizeof name) == 0 &&
        listen(control->listener, MAX_CALLERS) == 0)
        poller_set(control->poller, EPOLL_CTL_ADD, control->listener, EPOLLIN, &control->pollee);
    else
        say("rtmctl will not find this run, which cannot make its socket: %s", last_error());
}

/* Counts as lost the records that begin at the limit or after it. */
static void drop_changes_past(struct answer *answer, size_t limit)
{
    struct control_header header;
    size_t kept = 0;

    for (size_t at = 0; at < answer->size; at += sizeof header + header.size) {
        struct control_lost lost = {1};

        memcpy(&header, answer->bytes + at, sizeof header);
        if (header.kind == CONTROL_LOST)
            memcpy(&lost, answer->bytes + at + sizeof header, sizeof lost);
        if (at < limit)
            kept = at + sizeof header + header.size;
        else
            answer->lost += lost.count;
    }
    answer->size = kept;
}

/*
 * Without the last record, a monitor would take the run for killed. Asking for the largest buffer
 * doubles the socket's, which makes room for that record however slow the monitor is.
 */
static void end_monitor(struct caller *caller)
{
    setsockopt(caller->socket, SOL_SOCKET, SO_SNDBUF, &(int){INT_MAX}, sizeof(int));
    drop_changes_past(caller->answer, caller->sent + MAX_PARTING_BYTES);
    answer_finish(caller->answer);
    send_answer(caller);
}

void control_close(struct control *control)
{
    while (control->caller_count > 0) {
        if (monitors(control->callers[0]))
            end_monitor(control->callers[0]);
        hang_up(control, 0);
    }
}
