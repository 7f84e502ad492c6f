/* Makes the numbered FIFOs, and more of them as they are taken. */
#include "rtm-run/ipc/spares.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "rtm-run/wine/folder.h"

enum {
    SPARE_CONNECTIONS = 4,
    NAME_BYTES = 32,
};

struct spare {
    struct connection connection;
    struct spares *spares;
    SLIST_ENTRY(spare) link;
    uint32_t number;
};

static const struct connection_calls calls;

/* A new one each time, because a FIFO whose writer has left keeps reporting the end of file. */
static bool make_fifo(struct spare *spare)
{
    char name[NAME_BYTES];

    snprintf(name, sizeof name, "%u", spare->number);

    const int fifo = folder_make_fifo(spare->spares->folder, name, O_RDONLY);

    if (fifo >= 0)
        connection_open(spare->spares->connections, &spare->connection, &calls, fifo, -1);
    else if (rate_limit_admit(&spare->spares->connections->rate_limit))
        say("cannot make a FIFO, so further tables may not be mirrored: %s", last_error());
    return fifo >= 0;
}

static bool add_spare(struct spares *spares)
{
    struct spare *spare = allocate(sizeof *spare);

    spare->spares = spares;
    spare->number = spares->count++;
    SLIST_INSERT_HEAD(&spares->all, spare, link);
    return make_fifo(spare);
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
static bool lacks_spares(const struct spares *spares)
{
    char name[NAME_BYTES];

    for (uint32_t back = 0; back <= SPARE_CONNECTIONS; back++) {
        name_taken_file(name, spares->count - back);
        if (faccessat(spares->folder, name, F_OK, AT_SYMLINK_NOFOLLOW) == 0)
            return true;
    }
    return false;
}

static void replenish(struct spares *spares)
{
    while (spares->count < MAX_TABLES && lacks_spares(spares) && add_spare(spares)) {
    }
}

static void note_activation(struct connection *connection)
{
    replenish(OWNER_OF(connection, struct spare, connection)->spares);
}

static void offer_again(struct connection *connection)
{
    struct spare *spare = OWNER_OF(connection, struct spare, connection);
    char name[NAME_BYTES];

    name_taken_file(name, spare->number);
    if (make_fifo(spare))
        unlinkat(spare->spares->folder, name, 0);
}

static const struct connection_calls calls = {note_activation, offer_again};

/* So that tables which die as they connect cannot use up the spares. */
static void note_new_files(struct pollee *pollee)
{
    struct spares *spares = OWNER_OF(pollee, struct spares, pollee);
    uint8_t events[4096];

    if (read(spares->watcher, events, sizeof events) > 0)
        replenish(spares);
}

void spares_open(struct spares *spares, struct connections *connections, int folder,
                 const char *path)
{
    *spares = (struct spares){.pollee = {note_new_files},
                              .connections = connections,
                              .folder = folder,
                              .watcher = inotify_init1(IN_NONBLOCK | IN_CLOEXEC)};
    while (spares->count < SPARE_CONNECTIONS) {
        if (!add_spare(spares))
            exit(EXIT_TROUBLE);
    }
    if (inotify_add_watch(spares->watcher, path, IN_CREATE | IN_DONT_FOLLOW) >= 0)
        poller_set(connections->readable, EPOLL_CTL_ADD, spares->watcher, EPOLLIN, &spares->pollee);
}
