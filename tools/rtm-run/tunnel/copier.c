#include "rtm-run/tunnel/copier.h"

enum {
    /* Then the other direction has its turn. */
    SENDS_PER_TURN = 256
};

static uint8_t *take_room(uint32_t size, void *context)
{
    struct copier *copier = context;
    const uint32_t used = copier->receive_tail - atomic_load(&copier->rings->at[RING_RECEIVE].head);
    _Atomic uint32_t *record =
        record_at(copier->rings, copier->capacity, RING_RECEIVE, copier->receive_tail);

    if (used > copier->capacity - record_bytes(size)) {
        copier->drops++;
        return NULL;
    }
    atomic_store_explicit(record, size, memory_order_relaxed);
    copier->receive_tail += record_bytes(size);
    return record_packet(record);
}

void copier_receive(struct copier *copier, struct device_packet *packet)
{
    if (!(copier->is_ethernet ? offload_pass : offload_split)(packet, take_room, copier))
        copier->drops++;
    atomic_store(&copier->rings->at[RING_RECEIVE].tail, copier->receive_tail);
}

bool copier_has_sends(const struct copier *copier)
{
    return atomic_load(&copier->rings->at[RING_SEND].tail) != copier->send_head;
}

bool copier_send(struct copier *copier)
{
    struct ring *ring = &copier->rings->at[RING_SEND];

    for (uint32_t count = 0, filled;
         count < SENDS_PER_TURN && (filled = atomic_load(&ring->tail) - copier->send_head) > 0;
         count++) {
        _Atomic uint32_t *record =
            record_at(copier->rings, copier->capacity, RING_SEND, copier->send_head);
        const uint32_t size = atomic_load_explicit(record, memory_order_relaxed);

        if (filled > copier->capacity || size > RING_MAX_PACKET || record_bytes(size) > filled)
            return false;
        (copier->is_ethernet ? joiner_pass : joiner_add)(&copier->joiner, record_packet(record),
                                                         (uint16_t)size);
        copier->send_head += record_bytes(size);
        atomic_store_explicit(&ring->head, copier->send_head, memory_order_release);
    }
    joiner_flush(&copier->joiner);
    return true;
}
