/*
 * The pump's end of the rings of lib/wire/rings.h. A client can write anything there at any time.
 * So the copier keeps its own positions, and reads each of the client's numbers once.
 */
#ifndef RTM_RUN_TUNNEL_COPIER_H
#define RTM_RUN_TUNNEL_COPIER_H

#include "rtm-run/tunnel/offload.h"

/* The owner zeroes it, and sets the first four fields. */
struct copier {
    struct joiner joiner;
    struct rings *rings;
    uint32_t capacity;
    bool is_ethernet; /* frames pass as they are */
    uint32_t receive_tail;
    uint32_t send_head;
    uint64_t drops; /* of the kernel's packets, for which the ring had no room */
};

/* Hands the kernel's packet to the client. */
void copier_receive(struct copier *copier, struct device_packet *packet);
bool copier_has_sends(const struct copier *copier);
/* Gives some of the client's packets to the joiner's `emit`. False if the ring makes no sense. */
bool copier_send(struct copier *copier);

#endif
