#include "connection.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "dry_run.h"
#include "parser.h"

enum {
    SPARE_LINES = 4,
    LINES_PER_TURN = 64,
    READ_BYTES = 64 << 10,
    /* The most that Linux gives an ordinary user by default. */
    FIFO_BYTES = 1 << 20,
    NAME_BYTES = 32,
};

struct line {
    struct line *next;
    uint32_t number;
    int fifo;
    bool busy;
    struct parser parser;
    struct source source;
};

/*
 * Makes the FIFO anew, since one whose writer has left reads as ended for good. It gets its name
 * only once we read it: until then, opening it would fail.
 */
static bool make_fifo(const struct channel *channel, struct line *line)
{
    const int folder = channel->folder.descriptor;
    struct epoll_event interest = {.events = EPOLLIN, .data.ptr = line};
    char name[NAME_BYTES];

    snprintf(name, sizeof name, "%u", line->number);
    line->fifo = -1;
    if (mkfifoat(folder, "new", 0600) == 0)
        line->fifo = openat(folder, "new", O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
    if (line->fifo >= 0 && renameat(folder, "new", folder, name) == 0 &&
        epoll_ctl(channel->descriptor, EPOLL_CTL_ADD, line->fifo, &interest) == 0)
        return true;
    say("cannot make a FIFO in %s, so further tables may not be mirrored: %s", channel->folder.path,
        last_error());
    unlinkat(folder, "new", 0);
    return false;
}

static bool add_line(struct channel *channel)
{
    struct line *line = allocate(sizeof *line);

    line->number = channel->line_count++;
    line->next = channel->lines;
    channel->lines = line;
    return make_fifo(channel, line);
}

void channel_open(struct channel *channel, struct ledger *ledger, bool dry_run)
{
    *channel = (struct channel){
        .ledger = ledger, .dry_run = dry_run, .descriptor = epoll_create1(EPOLL_CLOEXEC)};
    folder_create(&channel->folder);
    while (channel->line_count < SPARE_LINES) {
        if (!add_line(channel))
            exit(EXIT_TROUBLE);
    }
}

static void name_token(char name[NAME_BYTES], uint32_t number)
{
    snprintf(name, NAME_BYTES, "%u" MIRROR_TAKEN_SUFFIX, number);
}

/*
 * Whether a table has taken one of the last lines, or waits for the next. Counting the busy ones
 * would not do: a table that ends while it waits leaves its number taken, and never speaks.
 */
static bool lacks_spares(const struct channel *channel)
{
    char name[NAME_BYTES];

    for (uint32_t back = 0; back <= SPARE_LINES; back++) {
        name_token(name, channel->line_count - back);
        if (faccessat(channel->folder.descriptor, name, F_OK, 0) == 0)
            return true;
    }
    return false;
}

static void pick_up(struct channel *channel, struct line *line)
{
    line->busy = true;
    channel->busy_count++;
    fcntl(line->fifo, F_SETPIPE_SZ, FIFO_BYTES);
    while (lacks_spares(channel) && add_line(channel)) {
    }
}

static void hang_up(struct channel *channel, struct line *line)
{
    ledger_drop_source(channel->ledger, &line->source);
    if (channel->dry_run)
        dry_run_print(channel->ledger);
    if (line->fifo >= 0)
        close(line->fifo);
    channel->busy_count -= line->busy;
    line->busy = false;
    line->parser = (struct parser){0};
}

static void offer_again(const struct channel *channel, struct line *line)
{
    char name[NAME_BYTES];

    name_token(name, line->number);
    if (make_fifo(channel, line))
        unlinkat(channel->folder.descriptor, name, 0);
}

/* False when the line has ended. A message that is cut short then is a process that died. */
static bool read_line(struct channel *channel, struct line *line)
{
    static uint8_t bytes[READ_BYTES];
    const ssize_t size = read(line->fifo, bytes, sizeof bytes);

    if (size <= 0)
        return size < 0 && errno == EAGAIN;
    if (!line->busy)
        pick_up(channel, line);

    struct unread input = {bytes, (size_t)size};

    for (const struct mirror_message *message; (message = parser_next(&line->parser, &input));) {
        ledger_apply(channel->ledger, &line->source, message);
        if (channel->dry_run)
            dry_run_print(channel->ledger);
    }
    if (line->parser.fault)
        say("dropped a table's routes, because it sent %s. Is the prefix's rtm.dll of this build?",
            line->parser.fault);
    return !line->parser.fault;
}

void channel_read(struct channel *channel)
{
    struct epoll_event ready[LINES_PER_TURN];
    const int count = epoll_wait(channel->descriptor, ready, LINES_PER_TURN, 0);

    for (int i = 0; i < count; i++) {
        struct line *line = ready[i].data.ptr;

        if (!read_line(channel, line)) {
            hang_up(channel, line);
            offer_again(channel, line);
        }
    }
}

void channel_close(struct channel *channel)
{
    while (channel->lines) {
        struct line *line = channel->lines;

        channel->lines = line->next;
        hang_up(channel, line);
        free(line);
    }
    close(channel->descriptor);
    folder_remove(&channel->folder);
}
