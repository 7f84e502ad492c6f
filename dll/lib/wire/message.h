/*
 * What a routing table and rtm-run say to each other. Both ends run on one machine, so numbers are
 * in its byte order.
 *
 * A run has a private folder under /tmp, which it names in MIRROR_VARIABLE, and a second one in the
 * Wine prefix, in C:\windows\MIRROR_RUNS. That one is called MIRROR_ALL_RUN if the run is for the
 * whole prefix, and otherwise has the name of the first. Each of the two holds the FIFO
 * MIRROR_DOOR, and the file MIRROR_IMPORT_FLAG if the run has routes for its tables. The first gets
 * the file MIRROR_STOP_FLAG before the program is sent the Ctrl-C that asks it to end.
 *
 * A table knocks by writing an id to a door, in one piece: MIRROR_ID_DIGITS lower-case hexadecimal
 * digits and a newline. rtm-run then makes two FIFOs beside the door, first ID.down and then ID.up.
 * The table opens both, and sends a greeting on the second. rtm-run removes their names then, or
 * after MIRROR_HANDSHAKE_MS without one. Knocking twice with one id does no harm.
 *
 * Upwards, a table sends the best of its own routes to each prefix. When `up` closes, they go.
 * Downwards, a run that imports sends everybody else's, starting with a resync. Other runs send
 * nothing. When `down` closes, the run has ended, or has dropped this table.
 *
 * rtm.dll 0.2.0 speaks version 1, which has no door and no way down. rtm-run keeps FIFOs called 0,
 * 1, 2 and so on in the first folder, and a table takes one by creating the file N.taken. Its
 * messages have no rank, its greeting has no address size, and it never says goodbye.
 */
#ifndef LIB_WIRE_MESSAGE_H
#define LIB_WIRE_MESSAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MIRROR_VARIABLE "RTM_RUN_CHANNEL"
#define MIRROR_RUNS "rtm-run"
#define MIRROR_ALL_RUN "all"
#define MIRROR_DOOR "door"
#define MIRROR_IMPORT_FLAG "import"
#define MIRROR_STOP_FLAG "stop"
#define MIRROR_UP_SUFFIX ".up"
#define MIRROR_DOWN_SUFFIX ".down"
#define MIRROR_TAKEN_SUFFIX ".taken"
/* The last word changes with the format. */
#define MIRROR_GREETING "rtm mirror 2"
#define MIRROR_GREETING_1 "rtm mirror 1"

enum {
    MIRROR_MAX_PATHS = 8,
    MIRROR_ADDRESS_BYTES = 16,
    MIRROR_MAX_FOLDER = 200,
    MIRROR_ID_DIGITS = 16,
    MIRROR_HANDSHAKE_MS = 10000,
    /* The most routes to one prefix that are sent down. */
    MIRROR_MAX_ROUTES = 64,
};

enum mirror_verb {
    /* Up only. It has the table's address size, and the greeting for an address. */
    MIRROR_HELLO = 1,
    /*
     * These four say all that there is to say about a prefix: downwards, together with the messages
     * that `following` counts. Only the first has paths, and the last has no rank.
     */
    MIRROR_FORWARD,
    MIRROR_BLACKHOLE,
    MIRROR_UNREACHABLE,
    MIRROR_WITHDRAW,
    /*
     * A prefix that is not mentioned between these two has no route any more. Downwards, a resync
     * may begin again before it has ended.
     */
    MIRROR_RESYNC_BEGIN,
    MIRROR_RESYNC_END,
    /* Up only: the table ends in order, so its routes are not those of a process that died. */
    MIRROR_GOODBYE,
};

enum mirror_flag {
    /* In a greeting: the table has a router manager, which adds the connected routes itself. */
    MIRROR_WITHOUT_CONNECTED = 0x1,
};

/* The source of the kernel's routes. Every other number stands for one table of one process. */
enum {
    MIRROR_SOURCE_KERNEL = 0
};

/* Bits and fields that are not in use are zero. */
struct mirror_head {
    uint8_t verb; /* enum mirror_verb */
    uint8_t address_size;
    uint8_t length;
    uint8_t path_count;
    uint8_t address[MIRROR_ADDRESS_BYTES];
};

/* Whose route it is, and how good, in the numbers of RTMv2. */
struct mirror_rank {
    uint32_t protocol;
    uint32_t preference;
    uint32_t metric;
    uint16_t source;   /* down only */
    uint8_t following; /* down only: how many more routes to this prefix come next */
    uint8_t flags;     /* enum mirror_flag */
};

struct mirror_path {
    uint32_t interface_index; /* 0 leaves the choice to the kernel */
    uint32_t gateway_size;    /* 0 on a link, else 4 or 16 */
    uint8_t gateway[MIRROR_ADDRESS_BYTES];
};

/* Only the paths that the head counts are sent. */
struct mirror_message {
    struct mirror_head head;
    struct mirror_rank rank;
    struct mirror_path paths[MIRROR_MAX_PATHS];
};

/* The wire tells the two families apart by it. */
static inline bool is_address_size(uint32_t size)
{
    return size == 4 || size == MIRROR_ADDRESS_BYTES;
}

static inline size_t mirror_message_size(const struct mirror_head *head)
{
    return offsetof(struct mirror_message, paths) + head->path_count * sizeof(struct mirror_path);
}

#endif
