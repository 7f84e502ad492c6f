/* Makes two FIFOs for each knock, and takes their names away once they are used or have expired. */
#include "rtm-run/ipc/door.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "rtm-run/wine/folder.h"

enum {
    /* One more ends the oldest handshake. Its table knocks again. */
    MAX_WAITING = 256,
    KNOCKS_PER_TURN = 8,
    NAME_BYTES = MIRROR_ID_DIGITS + sizeof MIRROR_DOWN_SUFFIX,
};

struct visitor {
    struct connection connection;
    struct door *door; /* NULL once its handshake is over */
    TAILQ_ENTRY(visitor) link;
    uint64_t expires_at;
    char up_name[NAME_BYTES];
    char down_name[NAME_BYTES];
};

static void end_handshake(struct connection *connection)
{
    struct visitor *visitor = OWNER_OF(connection, struct visitor, connection);
    struct door *door = visitor->door;

    if (!door)
        return;
    unlinkat(door->folder, visitor->up_name, 0);
    unlinkat(door->folder, visitor->down_name, 0);
    TAILQ_REMOVE(&door->waiting, visitor, link);
    door->waiting_count--;
    visitor->door = NULL;
}

static void end_visit(struct connection *connection)
{
    end_handshake(connection);
    free(OWNER_OF(connection, struct visitor, connection));
}

static const struct connection_calls calls = {end_handshake, end_visit};

static bool is_waiting(const struct door *door, const char *id)
{
    const struct visitor *each;

    TAILQ_FOREACH (each, &door->waiting, link) {
        if (strncmp(each->up_name, id, MIRROR_ID_DIGITS) == 0)
            return true;
    }
    return false;
}

static void admit(struct door *door, const char *id)
{
    struct visitor *visitor = allocate(sizeof *visitor);

    snprintf(visitor->up_name, NAME_BYTES, "%s" MIRROR_UP_SUFFIX, id);
    snprintf(visitor->down_name, NAME_BYTES, "%s" MIRROR_DOWN_SUFFIX, id);

    const int down = folder_make_fifo(door->folder, visitor->down_name, O_RDWR);
    const int up = down < 0 ? -1 : folder_make_fifo(door->folder, visitor->up_name, O_RDONLY);

    if (up < 0) {
        if (rate_limit_admit(&door->connections->rate_limit))
            say("cannot make a FIFO, so a table has to wait: %s", last_error());
        if (down >= 0)
            close(down);
        unlinkat(door->folder, visitor->down_name, 0);
        free(visitor);
        return;
    }
    visitor->door = door;
    visitor->expires_at = now_ms() + MIRROR_HANDSHAKE_MS;
    TAILQ_INSERT_TAIL(&door->waiting, visitor, link);
    door->waiting_count++;
    connection_open(door->connections, &visitor->connection, &calls, up, down);
}

/* They are answered later, since that may end a connection that is yet to be served. */
static void note_knocks(struct pollee *pollee)
{
    OWNER_OF(pollee, struct door, pollee)->has_knocks = true;
}

void door_open(struct door *door, struct connections *connections, int folder)
{
    *door = (struct door){
        .pollee = {note_knocks}, .connections = connections, .folder = folder, .fifo = -1};
    TAILQ_INIT(&door->waiting);
    if (folder < 0)
        return;
    if (connections->offers->options->import &&
        mknodat(folder, MIRROR_IMPORT_FLAG, S_IFREG | 0600, 0) != 0)
        fail("cannot make a file in the run's folder: %s", last_error());
    door->fifo = folder_make_fifo(folder, MIRROR_DOOR, O_RDWR);
    if (door->fifo >= 0)
        poller_set(connections->readable, EPOLL_CTL_ADD, door->fifo, EPOLLIN, &door->pollee);
    else
        fail("cannot make a FIFO in the run's folder: %s", last_error());
}

void door_work(struct door *door)
{
    uint8_t bytes[KNOCKS_PER_TURN * (MIRROR_ID_DIGITS + 1)];
    const ssize_t size = door->has_knocks ? read(door->fifo, bytes, sizeof bytes) : 0;

    door->has_knocks = false;
    for (ssize_t i = 0; i < size; i++) {
        if (knock_take(&door->reader, bytes[i]) && !is_waiting(door, door->reader.id))
            admit(door, door->reader.id);
    }
    while (door->waiting_count > MAX_WAITING ||
           (door->waiting_count > 0 && door_deadline(door) <= now_ms()))
        connection_close(&TAILQ_FIRST(&door->waiting)->connection);
}

uint64_t door_deadline(const struct door *door)
{
    return door->waiting_count > 0 ? TAILQ_FIRST(&door->waiting)->expires_at : NEVER;
}
