/*
 * rtm-run keeps a few spare FIFOs ready. A table takes one by creating its ".taken" file, and the
 * connection becomes active with its first bytes. When the table closes it, the table's routes are
 * dropped and the FIFO is offered again.
 */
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
    SPARE_CONNECTIONS = 4,
    CONNECTIONS_PER_TURN = 64,
    READ_BYTES = 64 << 10,
    /* The most that Linux gives an ordinary user by default. */
    FIFO_BYTES = 1 << 20,
    NAME_BYTES = 32,
};

struct connection {
    struct connection *next;
    uint32_t number;
    int fifo;
    bool active;
    struct parser parser;
    struct source source;
};

/*
 * Makes a new FIFO, because one whose writer has left keeps reporting the end of file. It gets its
 * final name only once we have it open for reading: until then, a table's open would fail.
 */
static bool make_fifo(const struct wire *wire, struct connection *connection)
{
    const int folder = wire->folder.descriptor;
    struct epoll_event interest = {.events = EPOLLIN, .data.ptr = connection};
    char name[NAME_BYTES];

    snprintf(name, sizeof name, "%u", connection->number);
    connection->fifo = -1;
    if (mkfifoat(folder, "new", 0600) == 0)
        connection->fifo = openat(folder, "new", O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
    if (connection->fifo >= 0 && renameat(folder, "new", folder, name) == 0 &&
        epoll_ctl(wire->descriptor, EPOLL_CTL_ADD, connection->fifo, &interest) == 0)
        return true;
    say("cannot make a FIFO in %s, so further tables may not be mirrored: %s", wire->folder.path,
        last_error());
    unlinkat(folder, "new", 0);
    return false;
}

static bool add_connection(struct wire *wire)
{
    struct connection *connection = allocate(sizeof *connection);

    connection->number = wire->count++;
    connection->next = wire->first;
    wire->first = connection;
    return make_fifo(wire, connection);
}

void wire_open(struct wire *wire, struct rib *rib, bool dry_run)
{
    *wire =
        (struct wire){.rib = rib, .dry_run = dry_run, .descriptor = epoll_create1(EPOLL_CLOEXEC)};
    folder_create(&wire->folder);
    while (wire->count < SPARE_CONNECTIONS) {
        if (!add_connection(wire))
            exit(EXIT_TROUBLE);
    }
}

static void name_taken_file(char name[NAME_BYTES], uint32_t number)
{
    snprintf(name, NAME_BYTES, "%u" MIRROR_TAKEN_SUFFIX, number);
}

/*
 * Whether a table has taken one of the last connections, or waits for the next. Counting the active
 * ones would not do: a table that ends while it waits leaves its number taken, and never sends
 * anything.
 */
static bool lacks_spares(const struct wire *wire)
{
    char name[NAME_BYTES];

    for (uint32_t back = 0; back <= SPARE_CONNECTIONS; back++) {
        name_taken_file(name, wire->count - back);
        if (faccessat(wire->folder.descriptor, name, F_OK, 0) == 0)
            return true;
    }
    return false;
}

static void activate(struct wire *wire, struct connection *connection)
{
    connection->active = true;
    wire->active_count++;
    fcntl(connection->fifo, F_SETPIPE_SZ, FIFO_BYTES);
    while (lacks_spares(wire) && add_connection(wire)) {
    }
}

static void disconnect(struct wire *wire, struct connection *connection)
{
    rib_drop_source(wire->rib, &connection->source);
    if (wire->dry_run)
        dry_run_print(wire->rib);
    if (connection->fifo >= 0)
        close(connection->fifo);
    wire->active_count -= connection->active;
    connection->active = false;
    connection->parser = (struct parser){0};
}

static void reopen(const struct wire *wire, struct connection *connection)
{
    char name[NAME_BYTES];

    name_taken_file(name, connection->number);
    if (make_fifo(wire, connection))
        unlinkat(wire->folder.descriptor, name, 0);
}

/* False when the connection has ended. A partial message then only means that its sender died. */
static bool read_connection(struct wire *wire, struct connection *connection)
{
    static uint8_t bytes[READ_BYTES];
    const ssize_t size = read(connection->fifo, bytes, sizeof bytes);

    if (size <= 0)
        return size < 0 && errno == EAGAIN;
    if (!connection->active)
        activate(wire, connection);

    struct unread input = {bytes, (size_t)size};

    for (const struct mirror_message *message;
         (message = parser_next(&connection->parser, &input));) {
        rib_apply(wire->rib, &connection->source, message);
        if (wire->dry_run)
            dry_run_print(wire->rib);
    }
    if (connection->parser.fault)
        say("dropped a table's routes, because it sent %s. Is the prefix's rtm.dll of this build?",
            connection->parser.fault);
    return !connection->parser.fault;
}

void wire_read(struct wire *wire)
{
    struct epoll_event ready[CONNECTIONS_PER_TURN];
    const int count = epoll_wait(wire->descriptor, ready, CONNECTIONS_PER_TURN, 0);

    for (int i = 0; i < count; i++) {
        struct connection *connection = ready[i].data.ptr;

        if (!read_connection(wire, connection)) {
            disconnect(wire, connection);
            reopen(wire, connection);
        }
    }
}

void wire_close(struct wire *wire)
{
    while (wire->first) {
        struct connection *connection = wire->first;

        wire->first = connection->next;
        disconnect(wire, connection);
        free(connection);
    }
    close(wire->descriptor);
    folder_remove(&wire->folder);
}
