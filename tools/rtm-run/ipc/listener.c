#include "rtm-run/ipc/listener.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "rtm-run/ipc/peer.h"
#include "rtm-run/wine/dll_check.h"
#include "rtm-run/wine/folder.h"

enum {
    /* One more ends the oldest handshake, whose client then writes its id again. */
    MAX_HANDSHAKES = 256,
    /* Of each service. */
    MAX_CLIENTS = 1024,
    IDS_PER_TURN = 8,
};

struct handshake {
    uint64_t expires_at;
    char up_name[FIFO_NAME_BYTES];
    bool is_turned_away;
};

static struct listener *listener_of(const struct stream *stream)
{
    return OWNER_OF(stream->service, struct listener, service);
}

static const char *receive(struct stream *stream, const struct frame *frame)
{
    struct listener *listener = listener_of(stream);
    struct handshake *handshake = stream->client;
    const struct greeting *greeting = greeting_in(frame);
    struct service *service = greeting ? listener->services[greeting->service] : NULL;

    listener->was_greeted = true;
    if (!service)
        return "not the greeting of this release";
    if (service->count == MAX_CLIENTS) {
        if (may_tell_of_client())
            say("turned %s away, because %u are connected and that is the most",
                service->client_name, MAX_CLIENTS);
        handshake->is_turned_away = true;
        return "one greeting too many";
    }
    unlinkat(listener->folder, handshake->up_name, 0);
    stream_move(stream, service);
    service->open(stream, greeting);
    return NULL;
}

static void end_handshake(struct stream *stream, const char *fault)
{
    const struct handshake *handshake = stream->client;

    unlinkat(listener_of(stream)->folder, handshake->up_name, 0);
    if (fault && !handshake->is_turned_away) {
        struct control_table about = {0};

        peer_identify(stream->up, &about);
        warn_of_wrong_greeting((pid_t)about.source.pid, peer_name(&about));
    }
}

static bool has_stream(const struct service *service, const char *down_name)
{
    const struct stream *stream;

    TAILQ_FOREACH (stream, &service->streams, link) {
        if (strcmp(stream->down_name, down_name) == 0)
            return true;
    }
    return false;
}

static bool is_in_use(const struct listener *listener, const char *down_name)
{
    for (enum wire_service i = 0; i < WIRE_SERVICE_COUNT; i++) {
        if (listener->services[i] && has_stream(listener->services[i], down_name))
            return true;
    }
    return has_stream(&listener->service, down_name);
}

static void begin_handshake(struct listener *listener, const char *id)
{
    struct handshake handshake = {.expires_at = now_ms() + WIRE_HANDSHAKE_MS};
    char down_name[FIFO_NAME_BYTES];

    snprintf(handshake.up_name, FIFO_NAME_BYTES, "%s" WIRE_UP_SUFFIX, id);
    snprintf(down_name, FIFO_NAME_BYTES, "%s" WIRE_DOWN_SUFFIX, id);
    if (is_in_use(listener, down_name))
        return;

    const int down = folder_make_fifo(listener->folder, down_name, O_RDWR);
    const int up = down < 0 ? -1 : folder_make_fifo(listener->folder, handshake.up_name, O_RDONLY);

    if (up >= 0) {
        struct stream *stream = stream_open(&listener->service, up, down);

        stream->client = memcpy(allocate(sizeof handshake), &handshake, sizeof handshake);
        stream->folder = listener->folder;
        memcpy(stream->down_name, down_name, sizeof down_name);
        return;
    }
    if (may_tell_of_client())
        say("cannot make a FIFO, so a table has to wait: %s", last_error());
    if (down >= 0)
        close(down);
    unlinkat(listener->folder, down_name, 0);
}

static void expire_handshakes(struct task *task)
{
    struct service *service = &OWNER_OF(task, struct listener, expiry)->service;

    for (struct stream *oldest; (oldest = TAILQ_FIRST(&service->streams)) != NULL;) {
        const struct handshake *handshake = oldest->client;

        if (service->count <= MAX_HANDSHAKES && handshake->expires_at > now_ms()) {
            task_schedule(task, handshake->expires_at);
            return;
        }
        stream_close(oldest, NULL);
    }
}

static void read_ids(struct task *task)
{
    struct listener *listener = OWNER_OF(task, struct listener, reader);
    uint8_t bytes[IDS_PER_TURN * (WIRE_ID_DIGITS + 1)];
    const ssize_t size = read(listener->fifo, bytes, sizeof bytes);

    for (ssize_t i = 0; i < size; i++) {
        if (wire_id_take(&listener->id, bytes[i]))
            begin_handshake(listener, listener->id.text);
    }
    expire_handshakes(&listener->expiry);
}

void listener_open(struct listener *listener, int folder, struct service *const *services)
{
    *listener = (struct listener){.service = {.receive = receive, .close = end_handshake},
                                  .services = services,
                                  .folder = folder,
                                  .reader.run = read_ids,
                                  .expiry.run = expire_handshakes};
    service_init(&listener->service);
    if (folder < 0)
        return;
    listener->fifo = folder_make_fifo(folder, WIRE_LISTENER, O_RDWR);
    if (listener->fifo < 0)
        die("cannot make a FIFO in the run's folder: %s", last_error());
    loop_watch(listener->fifo, EPOLLIN, &listener->reader);
}
