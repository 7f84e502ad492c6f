/*
 * TSO and GRO. The kernel gives and takes up to 64 KiB of a TCP stream as one packet, which saves
 * most of its work. A client knows only ordinary packets, so the pump cuts and joins them here.
 *
 * These functions parse only the pump's own memory, which no client can change meanwhile.
 */
#ifndef RTM_RUN_TUNNEL_OFFLOAD_H
#define RTM_RUN_TUNNEL_OFFLOAD_H

#include <linux/virtio_net.h>

#include "lib/wire/rings.h"

/* What one read or write of the device carries, from `header` on. */
struct device_packet {
    uint32_t size; /* of the IP packet */
    struct virtio_net_hdr header;
    uint8_t bytes[RING_MAX_PACKET + 1]; /* one more shows that a read was cut short */
};

static inline uint8_t *device_bytes(struct device_packet *packet)
{
    return (uint8_t *)packet + offsetof(struct device_packet, header);
}

/* Gives room for a packet of that size, which is filled in at once; or NULL to drop it. */
typedef uint8_t *room_fn(uint32_t size, void *context);

/* Makes ordinary packets, with their checksums, of the kernel's. False if that is malformed. */
bool offload_split(struct device_packet *packet, room_fn *room, void *context);

/* Likewise for a device without offloads, whose packets need no work. */
bool offload_pass(struct device_packet *packet, room_fn *room, void *context);

/* Joins consecutive segments of one TCP stream. The owner zeroes it, and sets `emit`. */
struct joiner {
    void (*emit)(struct joiner *joiner, struct device_packet *packet);
    uint32_t count; /* of the segments in `joined` */
    uint32_t tcp_start;
    uint32_t data_start;
    uint32_t segment_size; /* of the first one's data */
    struct device_packet joined;
    struct device_packet next;
};

/* Copies the packet before it looks at it. The kernel drops and counts what is not IP. */
void joiner_add(struct joiner *joiner, const uint8_t *bytes, uint16_t size);
/* Emits the bytes as they are. */
void joiner_pass(struct joiner *joiner, const uint8_t *bytes, uint16_t size);
void joiner_flush(struct joiner *joiner);

#endif
