#include "rtm-run/ipc/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "rtm-run/base/rate_limit.h"

enum {
    READ_BYTES = 64 << 10,
    FIFO_BYTES = 1 << 20,
    READS_TO_DRAIN = FIFO_BYTES / READ_BYTES + 2,
};

static struct rate_limit rate_limit;

bool may_tell_of_client(void)
{
    return rate_limit_admit(&rate_limit);
}

void widen_fifo(int fifo)
{
    fcntl(fifo, F_SETPIPE_SZ, FIFO_BYTES);
}

/* False if nothing came, or if the stream has closed. A partial frame only means a dead sender. */
static bool read_some(struct stream *stream)
{
    struct inbox *inbox = &stream->inbox;
    const uint32_t room = inbox_make_room(inbox);
    const ssize_t size = read(stream->up, inbox->bytes + inbox->end, room);
    const char *fault = NULL;

    if (size < 0 && errno == EAGAIN)
        return false;
    inbox->end += size > 0 ? (uint32_t)size : 0;
    for (const struct frame *frame; !fault && (frame = inbox_take(inbox, &fault)) != NULL;)
        fault = stream->service->receive(stream, frame);
    if (size > 0 && !fault)
        return true;
    stream_close(stream, fault);
    return false;
}

static void run_reader(struct task *task)
{
    read_some(OWNER_OF(task, struct stream, reader));
}

static void put_losses(struct stream *stream)
{
    if (stream->lost > 0)
        stream_put(stream, (struct frame){WIRE_LOST, 0, sizeof stream->lost}, &stream->lost);
    stream->lost = 0;
}

/* A FIFO is open for reading here too, so writing to one fails only for lack of room. */
bool stream_flush(struct stream *stream)
{
    const size_t unsent = stream_unsent(stream);
    const ssize_t written =
        unsent > 0 ? write(stream->down, stream->bytes + stream->sent, unsent) : 0;

    if (written < 0 && errno != EAGAIN)
        return false;
    stream->sent += written > 0 ? (size_t)written : 0;

    const bool is_full = stream_unsent(stream) > 0;

    if (is_full && !stream->is_full)
        loop_watch(stream->down, EPOLLOUT, &stream->writer);
    if (!is_full && stream->is_full)
        loop_unwatch(stream->down);
    stream->is_full = is_full;
    if (!is_full) {
        stream->sent = stream->size = 0;
        put_losses(stream);
    }
    return true;
}

static void run_writer(struct task *task)
{
    struct stream *stream = OWNER_OF(task, struct stream, writer);
    const struct service *service = stream->service;
    const bool may_have_more = service->refill && (stream->size > 0 || service->refill(stream));

    if (!stream_flush(stream) || (stream->is_closing && stream->size == 0))
        stream_close(stream, NULL);
    else
        task_schedule(task, !stream->is_full && (may_have_more || stream->size > 0) ? 0 : NEVER);
}

static void join(struct stream *stream, struct service *service)
{
    stream->service = service;
    TAILQ_INSERT_TAIL(&service->streams, stream, link);
    service->count++;
}

static void leave(struct stream *stream)
{
    TAILQ_REMOVE(&stream->service->streams, stream, link);
    stream->service->count--;
    free(stream->client);
    stream->client = NULL;
}

struct stream *stream_open(struct service *service, int up, int down)
{
    struct stream *stream = allocate(sizeof *stream);

    *stream = (struct stream){
        .up = up,
        .down = down,
        .reader.run = run_reader,
        .writer.run = run_writer,
        .inbox = {.bytes = reallocate(NULL, READ_BYTES, 1), .capacity = READ_BYTES}};
    join(stream, service);
    loop_watch(up, EPOLLIN, &stream->reader);
    return stream;
}

void stream_move(struct stream *stream, struct service *service)
{
    leave(stream);
    join(stream, service);
}

void stream_close(struct stream *stream, const char *fault)
{
    stream->service->close(stream, fault);
    leave(stream);
    task_schedule(&stream->reader, NEVER);
    task_schedule(&stream->writer, NEVER);
    loop_unwatch(stream->up);
    loop_unwatch(stream->down);
    close(stream->up);
    close(stream->down);
    if (stream->down_name[0])
        unlinkat(stream->folder, stream->down_name, 0);
    free(stream->inbox.bytes);
    free(stream->bytes);
    free(stream);
}

uint8_t *stream_reserve(struct stream *stream, size_t size)
{
    if (stream->size + size > stream->capacity) {
        stream->capacity = 2 * stream->size + size;
        stream->bytes = reallocate(stream->bytes, stream->capacity, 1);
    }
    return stream->bytes + stream->size;
}

void stream_put(struct stream *stream, struct frame frame, const void *body)
{
    uint8_t *room = stream_reserve(stream, frame_bytes(&frame));

    memcpy(room, &frame, sizeof frame);
    if (frame.size > 0)
        memcpy(room + sizeof frame, body, frame.size);
    stream->size += frame_bytes(&frame);
    if (!stream->is_full)
        task_wake(&stream->writer);
}

static const struct frame *frame_at(const struct stream *stream, size_t offset)
{
    return (const void *)(stream->bytes + offset);
}

/* Frees the room of the frames that have gone whole. */
static void drop_sent(struct stream *stream)
{
    size_t gone = 0;

    while (gone + frame_bytes(frame_at(stream, gone)) <= stream->sent)
        gone += frame_bytes(frame_at(stream, gone));
    stream->size -= gone;
    stream->sent -= gone;
    memmove(stream->bytes, stream->bytes + gone, stream->size);
}

/* Once one change is lost, so are all until the client has caught up, and hears their number. */
void stream_put_change(struct stream *stream, struct frame frame, const void *body, size_t backlog)
{
    /* Waiting until half of the buffer has gone keeps the cost of moving the rest low. */
    if (stream->sent > stream_unsent(stream) + WIRE_MAX_BODY)
        drop_sent(stream);
    if (stream->lost == 0 && stream_unsent(stream) < backlog)
        stream_put(stream, frame, body);
    else if (++stream->lost == UINT32_MAX)
        put_losses(stream);
}

void stream_cut_backlog(struct stream *stream, size_t backlog)
{
    size_t kept = 0;

    while (kept < earlier(stream->size, stream->sent + backlog))
        kept += frame_bytes(frame_at(stream, kept));
    for (size_t at = kept; at < stream->size; at += frame_bytes(frame_at(stream, at))) {
        const struct frame *frame = frame_at(stream, at);
        const uint32_t count = frame->kind == WIRE_LOST ? *(const uint32_t *)frame_body(frame) : 1;

        stream->lost = (uint32_t)earlier((uint64_t)stream->lost + count, UINT32_MAX);
    }
    stream->size = kept;
    put_losses(stream);
}

void service_init(struct service *service)
{
    TAILQ_INIT(&service->streams);
}

void service_drain(struct service *service)
{
    for (struct stream *stream = TAILQ_FIRST(&service->streams), *next; stream; stream = next) {
        /* A FIFO that its client has yet to open is not ready, but would read as closed. */
        struct pollfd up = {.fd = stream->up, .events = POLLIN};

        next = TAILQ_NEXT(stream, link);
        for (uint32_t reads = 0; reads < READS_TO_DRAIN && poll(&up, 1, 0) > 0 && read_some(stream);
             reads++) {
        }
    }
}

void service_close(struct service *service)
{
    for (struct stream *stream = TAILQ_FIRST(&service->streams), *next; stream; stream = next) {
        next = TAILQ_NEXT(stream, link);
        stream_close(stream, NULL);
    }
    rate_limit_summarize(&rate_limit);
}
