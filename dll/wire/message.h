/*
 * What the DLL says to rtm-run. Both ends run on one machine, so numbers are in its byte order.
 *
 * rtm-run names a private folder in MIRROR_VARIABLE, and keeps FIFOs there called 0, 1, 2 and so
 * on. Each table takes one by creating the file N.taken. It sends a greeting and then any number of
 * messages: a head, and the paths that the head counts. When the FIFO closes, its routes go.
 */
#ifndef WIRE_MESSAGE_H
#define WIRE_MESSAGE_H

#include <stddef.h>
#include <stdint.h>

#define MIRROR_VARIABLE "RTM_RUN_CHANNEL"
#define MIRROR_TAKEN_SUFFIX ".taken"
/* The last word changes with the format. */
#define MIRROR_GREETING "rtm mirror 1"

enum {
    MIRROR_MAX_PATHS = 8,
    MIRROR_ADDRESS_BYTES = 16,
    MIRROR_MAX_FOLDER = 200,
};

enum mirror_verb {
    MIRROR_HELLO = 1, /* has the greeting for an address */
    /* These four say all that there is to say about a prefix. Only the first has paths. */
    MIRROR_FORWARD,
    MIRROR_BLACKHOLE,
    MIRROR_UNREACHABLE,
    MIRROR_WITHDRAW,
    /* A prefix that is not mentioned between these two has no route any more. */
    MIRROR_RESYNC_BEGIN,
    MIRROR_RESYNC_END,
};

/* Bits and fields that are not in use are zero. */
struct mirror_head {
    uint8_t verb; /* enum mirror_verb */
    uint8_t address_size;
    uint8_t length;
    uint8_t path_count;
    uint8_t address[MIRROR_ADDRESS_BYTES];
};

struct mirror_path {
    uint32_t interface_index; /* 0 leaves the choice to the kernel */
    uint32_t gateway_size;    /* 0 on a link, else 4 or 16 */
    uint8_t gateway[MIRROR_ADDRESS_BYTES];
};

struct mirror_message {
    struct mirror_head head;
    struct mirror_path paths[MIRROR_MAX_PATHS];
};

static inline size_t mirror_message_size(const struct mirror_head *head)
{
    return sizeof *head + head->path_count * sizeof(struct mirror_path);
}

#endif
