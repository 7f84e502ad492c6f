/*
 * The memory in which a tunnel's client and its pump pass packets. It has the same layout on x86
 * and x64: a `struct rings`, and then the bytes of each ring.
 *
 * A ring has one producer and one consumer. Positions count bytes for ever, and wrap at 2^32. A
 * record is a uint32_t with the packet's size, the packet, and padding to four bytes. A record that
 * begins near the ring's end runs on into spare room behind it, so that every packet is in one
 * piece.
 *
 * Each ring has a bell, which is a pipe. A consumer that wants to be woken sets `is_armed`, and
 * then looks at the ring once more. A producer that finds the flag clears it, and writes a byte.
 */
#ifndef LIB_WIRE_RINGS_H
#define LIB_WIRE_RINGS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    RING_MIN_CAPACITY = 0x20000,
    RING_MAX_CAPACITY = 0x4000000,
    RING_MAX_PACKET = 0xFFFF,
    RING_SPARE_BYTES = 0x10000,
    RINGS_HEAD_BYTES = 4096,
    RING_CACHE_LINE = 64,
};

/* As the client sees them. */
enum ring_direction {
    RING_RECEIVE,
    RING_SEND,
    RING_COUNT,
};

struct ring {
    _Alignas(RING_CACHE_LINE) _Atomic uint32_t head; /* the consumer is done with all before it */
    _Alignas(RING_CACHE_LINE) _Atomic uint32_t tail; /* the producer is done with all before it */
    _Alignas(RING_CACHE_LINE) _Atomic uint32_t is_armed;
};

struct rings {
    struct ring at[RING_COUNT];
    /* The client asks the pump to send what is left, and then to close its bell. */
    _Atomic uint32_t is_ending;
};

static inline bool is_ring_capacity(uint32_t capacity)
{
    return capacity >= RING_MIN_CAPACITY && capacity <= RING_MAX_CAPACITY &&
           (capacity & (capacity - 1)) == 0;
}

static inline size_t rings_bytes(uint32_t capacity)
{
    return RINGS_HEAD_BYTES + RING_COUNT * ((size_t)capacity + RING_SPARE_BYTES);
}

static inline uint32_t record_bytes(uint32_t packet_size)
{
    return (uint32_t)sizeof(uint32_t) + ((packet_size + 3) & ~UINT32_C(3));
}

/* Whatever the position is, the largest record fits there. */
static inline _Atomic uint32_t *record_at(struct rings *rings, uint32_t capacity,
                                          enum ring_direction direction, uint32_t position)
{
    return (void *)((uint8_t *)rings + RINGS_HEAD_BYTES +
                    direction * ((size_t)capacity + RING_SPARE_BYTES) +
                    (position & (capacity - sizeof(uint32_t))));
}

static inline uint8_t *record_packet(_Atomic uint32_t *record)
{
    return (uint8_t *)(uintptr_t)(record + 1);
}

/* For the producer, after it has moved the tail. */
static inline bool ring_needs_bell(struct ring *ring)
{
    return atomic_load(&ring->is_armed) && atomic_exchange(&ring->is_armed, false);
}

#endif
