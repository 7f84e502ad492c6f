/* Sends the request, and waits for the answer for as long as is reasonable. */
#include "query.h"

#include <errno.h>
#include <poll.h>
#include <rtmversion.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "console.h"

static _Noreturn void die_of_hang_up(const struct query *query)
{
    if (query->reader.has_begun || query->end > 0)
        die("rtm-run's answer was cut short: it has been killed, or has dropped this connection");
    die("rtm-run hung up without an answer: it may be ending, have too many callers, or not be of "
        "version " RTM_WINE_VERSION);
}

void query_open(struct query *query, enum control_command command, const struct prefix *prefix)
{
    struct control_request request = {.version = CONTROL_VERSION, .command = (uint8_t)command};

    if (prefix)
        request.prefix = prefix_to_wire(prefix);
    *query = (struct query){.reader = {.command = command}};
    runs_open(&query->runs);
    if (send(query->runs.socket, &request, sizeof request, MSG_NOSIGNAL) != sizeof request)
        die_of_hang_up(query);
}

void query_close(struct query *query)
{
    runs_close(&query->runs);
}

static void await_bytes(const struct query *query)
{
    /* Between changes a monitor may wait for ever, but not after its own reader has gone. */
    const bool is_idle = query->reader.command == CONTROL_MONITOR && query->reader.has_begun;
    struct pollfd watched[] = {{.fd = query->runs.socket, .events = POLLIN},
                               {.fd = is_idle ? STDOUT_FILENO : -1}};
    const int ready = poll(watched, COUNT_OF(watched), is_idle ? -1 : PATIENCE_SECONDS * 1000);

    if (ready < 0)
        die("cannot wait for rtm-run: %s", strerror(errno));
    if (ready == 0)
        die_of_silence(&query->runs);
    if (watched[1].revents != 0)
        output_abandon();
}

static void receive(struct query *query)
{
    query->end -= query->start;
    memmove(query->bytes, &query->bytes[query->start], query->end);
    query->start = 0;
    output_flush();
    await_bytes(query);

    const ssize_t size =
        read(query->runs.socket, &query->bytes[query->end], sizeof query->bytes - query->end);

    if (size < 0 && errno != ECONNRESET)
        die("cannot read rtm-run's answer: %s", strerror(errno));
    if (size <= 0)
        die_of_hang_up(query);
    query->end += (size_t)size;
}

const struct record *query_next(struct query *query)
{
    for (;;) {
        const size_t used = record_read(&query->reader, &query->bytes[query->start],
                                        query->end - query->start, &query->record);

        query->start += used;
        if (used > 0)
            return query->record.kind == CONTROL_END ? NULL : &query->record;
        if (query->reader.fault)
            die("rtm-run sent %s", query->reader.fault);
        receive(query);
    }
}
