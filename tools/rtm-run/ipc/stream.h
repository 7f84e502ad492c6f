/*
 * rtm-run's end of the wire, whose messages lib/wire/wire.h describes.
 *
 * A `struct stream` is one client's connection: two FIFOs, or a socket. It cuts what comes up into
 * frames, and buffers what goes down, and never blocks. Each stream belongs to one `struct
 * service`, whose functions give its frames a meaning. A Windows program's stream begins with a
 * `struct listener` (listener.h), which hands it to the service that its greeting names: `struct
 * tables` (tables.h) or IP Helper. rtmctl's begins with its own service.
 *
 * So a route of rtm.dll comes up a stream, and tables.c offers it to the RIB. If the run imports,
 * the `struct feed` of each other table (feed.h) then finds the route in the journal, and sends it
 * down that table's stream.
 */
#ifndef RTM_RUN_IPC_STREAM_H
#define RTM_RUN_IPC_STREAM_H

#include "lib/wire/wire.h"
#include "rtm-run/base/loop.h"

enum {
    FIFO_NAME_BYTES = WIRE_ID_DIGITS + sizeof WIRE_DOWN_SUFFIX
};

struct stream {
    struct service *service;
    void *client; /* the service's own state; freed with the stream */
    TAILQ_ENTRY(stream) link;
    int up;
    int down;
    /* A FIFO keeps its name for wire_interrupt, until the stream closes. Empty for a socket. */
    int folder;
    char down_name[FIFO_NAME_BYTES];
    struct task reader;
    struct task writer;
    struct inbox inbox;
    /* The frames that go down. The first `sent` bytes have gone. */
    uint8_t *bytes;
    size_t capacity;
    size_t size;
    size_t sent;
    uint32_t lost;   /* changes that were left out, which the client has yet to hear */
    bool is_full;    /* `down` is, and the loop watches it for room */
    bool is_closing; /* the stream closes when all has been sent */
};

/* The owner embeds this, sets the functions, and calls service_init. */
struct service {
    const char *client_name; /* for messages */
    /* Takes a stream that has greeted. */
    void (*open)(struct stream *stream, const struct greeting *greeting);
    /* Gives what is wrong with the frame, which closes the stream, or NULL. */
    const char *(*receive)(struct stream *stream, const struct frame *frame);
    /* May put more, now that all has been sent. True if it is to be called again. May be NULL. */
    bool (*refill)(struct stream *stream);
    /* `fault` is NULL unless the client broke the format. */
    void (*close)(struct stream *stream, const char *fault);
    TAILQ_HEAD(stream_list, stream) streams; /* oldest first */
    uint32_t count;
};

void service_init(struct service *service);
/* Reads as much as can be waiting in the FIFOs of the service's streams. */
void service_drain(struct service *service);
void service_close(struct service *service);
/* Whether there is room for one more message about a client, of which there may be floods. */
bool may_tell_of_client(void);

/* Takes over the descriptors, which must differ. */
struct stream *stream_open(struct service *service, int up, int down);
/* The first service is not told. */
void stream_move(struct stream *stream, struct service *service);
void stream_close(struct stream *stream, const char *fault);

/* Room for so many more bytes. The caller fills in whole frames, and adds to `size`. */
uint8_t *stream_reserve(struct stream *stream, size_t size);
void stream_put(struct stream *stream, struct frame frame, const void *body);
/* Puts a change, or else counts it as lost if the client is `backlog` bytes behind. */
void stream_put_change(struct stream *stream, struct frame frame, const void *body, size_t backlog);
/* Counts as lost the changes that begin more than so many bytes ahead, and puts the count. */
void stream_cut_backlog(struct stream *stream, size_t backlog);
/* Writes what the client will take now. False if it has gone. */
bool stream_flush(struct stream *stream);

/* Makes a FIFO as large as Linux lets an ordinary user. */
void widen_fifo(int fifo);

static inline size_t stream_unsent(const struct stream *stream)
{
    return stream->size - stream->sent;
}

#endif
