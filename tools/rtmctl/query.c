#include "query.h"

#include <errno.h>
#include <poll.h>
#include <rtmversion.h>
#include <sys/socket.h>
#include <unistd.h>

#include "print.h"

static _Noreturn void die_of_hang_up(const struct query *query)
{
    if (query->reader.has_begun || query->inbox.end > 0)
        die("rtm-run's answer was cut short: it has been killed, or has dropped this connection");
    die("rtm-run hung up without an answer: it may be ending, have too many callers, or not be of "
        "version " RTM_WINE_VERSION);
}

void query_open(struct query *query, enum control_command command, const struct prefix *prefix)
{
    const struct {
        struct greeting greeting;
        struct control_request request;
    } opening = {
        greeting_for(WIRE_CONTROL),
        {{CONTROL_REQUEST, (uint8_t)command, sizeof opening.request - sizeof(struct frame)},
         prefix ? *prefix : (struct prefix){.family = FAMILY_ANY},
         {0}},
    };

    *query = (struct query){.reader.command = command,
                            .inbox = {.bytes = query->bytes, .capacity = sizeof query->bytes}};
    runs_open(&query->runs);
    if (send(query->runs.socket, &opening, sizeof opening, MSG_NOSIGNAL) != sizeof opening)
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
        die("cannot wait for rtm-run: %s", last_error());
    if (ready == 0)
        die_of_silence(&query->runs);
    if (watched[1].revents != 0)
        output_abandon();
}

static void receive(struct query *query)
{
    const uint32_t room = inbox_make_room(&query->inbox);

    output_flush();
    await_bytes(query);

    const ssize_t size = read(query->runs.socket, &query->bytes[query->inbox.end], room);

    if (size < 0 && errno != ECONNRESET)
        die("cannot read rtm-run's answer: %s", last_error());
    if (size <= 0)
        die_of_hang_up(query);
    query->inbox.end += (uint32_t)size;
}

const struct control_record *query_next(struct query *query)
{
    const char *fault = NULL;
    const struct frame *frame;

    while (!(frame = inbox_take(&query->inbox, &fault)) && !fault)
        receive(query);
    if (frame)
        fault = control_read(&query->reader, frame, &query->record);
    if (fault)
        die("rtm-run sent %s", fault);
    return query->record.kind == WIRE_END ? NULL : &query->record;
}
