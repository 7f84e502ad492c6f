/*
 * The wire: how the DLLs and rtmctl talk to rtm-run. Both ends run on one machine, so numbers are
 * in its byte order, and both are of one release, so the messages may change with each.
 *
 * Every message is a `struct frame` and a body. A client's first is a `struct greeting`, which
 * names one of four services:
 *
 *     mirror.h    a table of rtm.dll sends its routes, and may import everybody else's
 *     helper.h    iphlpapi.dll asks about the machine's routes and interfaces, and changes them
 *     tunnel.h    a tunnel's driver makes an adapter, and starts its sessions
 *     control.h   rtmctl asks what the run has
 *
 * Each of those headers has the checker of its messages, which both ends use. A reader collects
 * bytes in a `struct inbox`, which cuts them into frames. connect.h is the clients' end of the
 * handshake below, and client.h asks questions on top of that.
 *
 * A run has a private folder under /tmp, which it names in WIRE_VARIABLE, and a second one in the
 * Wine prefix, in C:\windows\WIRE_RUNS. The second is called WIRE_ALL_RUN if the run is for the
 * whole prefix, and otherwise has the name of the first. Each holds the FIFO WIRE_LISTENER, and the
 * file WIRE_IMPORT_FLAG if the run has routes for its tables. A dry run's have the file
 * WIRE_DRY_FLAG, and their name begins with WIRE_DRY_STEM, so that its processes know what it was
 * when it has gone. The first gets the file
 * WIRE_STOP_FLAG before the program is sent the Ctrl-C that asks it to end. The second holds the
 * stream socket WIRE_SOCKET, whose modification time is the run's start.
 *
 * rtmctl connects to the socket. A Windows program cannot, so it writes an id to WIRE_LISTENER, in
 * one piece: WIRE_ID_DIGITS lower-case hexadecimal digits and a newline. rtm-run then makes two
 * FIFOs in that folder, first ID.down and then ID.up. The client opens both, and greets on the
 * second. rtm-run then removes the name ID.up, and ID.down when the connection ends. It ends after
 * WIRE_HANDSHAKE_MS without a greeting.
 * Writing one id twice does no harm. An end that reads a bad message closes the connection.
 */
#ifndef LIB_WIRE_WIRE_H
#define LIB_WIRE_WIRE_H

#include <rtmversion.h>
#include <stddef.h>
#include <string.h>

#include "lib/net/prefix.h"

#define WIRE_VARIABLE "RTM_RUN_CHANNEL"
#define WIRE_RUNS "rtm-run"
#define WIRE_ALL_RUN "all"
#define WIRE_LISTENER "door"
#define WIRE_SOCKET "control"
#define WIRE_IMPORT_FLAG "import"
#define WIRE_DRY_FLAG "dry"
#define WIRE_DRY_STEM "rtm-run.dry-"
#define WIRE_STOP_FLAG "stop"
#define WIRE_UP_SUFFIX ".up"
#define WIRE_DOWN_SUFFIX ".down"
/* A greeting has this text, and so does the file of each DLL that can send one. */
#define WIRE_RELEASE "rtm wire " RTM_WINE_VERSION

/* Whether an array of a message holds a whole string. */
#define IS_ENDED(text) (memchr(text, '\0', sizeof(text)) != NULL)

enum {
    WIRE_MAX_FOLDER = 200,
    WIRE_ID_DIGITS = 16,
    WIRE_HANDSHAKE_MS = 10000,
    WIRE_MAX_BODY = 1024,
};

/* Finds the ids in what is written to WIRE_LISTENER. Ready when zeroed. */
struct wire_id {
    uint32_t digits;
    char text[WIRE_ID_DIGITS + 1];
};

/*
 * True if this byte completes an id, which becomes a file's name, so that nothing else may pass.
 * What came before the digits does not matter, so one client's rubbish cannot spoil another's id.
 */
bool wire_id_take(struct wire_id *id, uint8_t byte);

enum wire_kind {
    WIRE_GREETING = 1,
    WIRE_END,        /* of an answer; it has no body */
    WIRE_LOST,       /* the client read too slowly, and a uint32_t of changes were left out here */
    WIRE_FIRST_KIND, /* from which each service numbers its own */
};

/* The body follows. Its size is a multiple of four, so that every frame and body is aligned. */
struct frame {
    _Alignas(uint32_t) uint8_t kind;
    uint8_t code; /* what this means depends on the kind; usually 0 */
    uint16_t size;
};

enum wire_service {
    WIRE_MIRROR,
    WIRE_HELPER,
    WIRE_CONTROL,
    WIRE_TUNNEL,
    WIRE_SERVICE_COUNT,
};

struct greeting {
    struct frame frame;
    char release[24];
    uint8_t service; /* enum wire_service */
    /* These two are for a table. A router manager's adds the connected routes itself. */
    uint8_t family;
    uint8_t without_connected;
    uint8_t unused;
};

struct greeting greeting_for(enum wire_service service);
/* NULL if the frame is not a greeting of this release. */
const struct greeting *greeting_in(const struct frame *frame);

static inline const void *frame_body(const struct frame *frame)
{
    return frame + 1;
}

static inline size_t frame_bytes(const struct frame *frame)
{
    return sizeof *frame + frame->size;
}

/* The owner supplies `bytes`, aligned for a frame. The unread ones lie from `start` to `end`. */
struct inbox {
    uint8_t *bytes;
    uint32_t capacity;
    uint32_t start;
    uint32_t end;
};

/* Moves the unread bytes to the front, and gives the room at `end`, for the owner to read into. */
uint32_t inbox_make_room(struct inbox *inbox);
/*
 * Takes the next frame, which is valid until room is made. Gives NULL if it has not all come, and
 * then sets `*fault` if its size is impossible.
 */
const struct frame *inbox_take(struct inbox *inbox, const char **fault);

#endif
