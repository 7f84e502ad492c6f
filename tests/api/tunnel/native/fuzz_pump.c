/*
 * Gives the pump any bytes: as the kernel's packet, as a client's ring, and as messages. It also
 * makes a TCP stream of them, which must come out of cutting and joining as it went in.
 */
#undef NDEBUG
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "lib/wire/tunnel.h"
#include "programs/rtm-run/native/pieces.h"
#include "rtm-run/tunnel/copier.h"

enum {
    CAPACITY = RING_MIN_CAPACITY,
    PARAMETER_BYTES = 16,
    TCP_BYTES = 20,
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static struct copier copier;
static struct device_packet packet;

/* Packets, each after its size. */
static struct list {
    size_t size;
    uint8_t bytes[1 << 20];
} segments, rejoined;
static uint32_t emitted;

static uint8_t *add_to_list(uint32_t size, void *context)
{
    struct list *list = context;
    uint8_t *room = list->bytes + list->size;

    assert(size <= RING_MAX_PACKET);
    list->size += sizeof size + size;
    assert(list->size <= sizeof list->bytes);
    memcpy(room, &size, sizeof size);
    return room + sizeof size;
}

static void cut_again(struct joiner *joiner, struct device_packet *joined)
{
    static struct device_packet copy;

    (void)joiner;
    emitted++;
    memcpy(&copy, joined, offsetof(struct device_packet, bytes) + joined->size);
    if (!offload_split(&copy, add_to_list, &rejoined))
        abort();
}

static void ignore(struct joiner *joiner, struct device_packet *joined)
{
    (void)joiner;
    assert(joined->size <= RING_MAX_PACKET);
}

static uint32_t plain_sum(const uint8_t *bytes, size_t size, uint32_t sum)
{
    for (size_t at = 0; at < size; at++)
        sum += (uint32_t)bytes[at] << (at % 2 ? 0 : 8);
    while (sum >> 16)
        sum = (sum & 0xFFFF) + (sum >> 16);
    return sum;
}

static uint32_t pseudo_sum(const uint8_t *ip, uint32_t tcp_start, uint32_t size)
{
    const uint32_t addresses = tcp_start == 20 ? 12 : 8;

    return plain_sum(ip + addresses, tcp_start - addresses, 6 + size - tcp_start);
}

static void make_stream(const uint8_t *parameters, const uint8_t *data, size_t size)
{
    const uint16_t tcp_start = parameters[0] & 1 ? 40 : 20;
    uint8_t *tcp = packet.bytes + tcp_start;

    packet.size = tcp_start + TCP_BYTES + (uint32_t)size;
    packet.header = (struct virtio_net_hdr){.flags = VIRTIO_NET_HDR_F_NEEDS_CSUM,
                                            .gso_type = VIRTIO_NET_HDR_GSO_TCPV4,
                                            .gso_size = 1 + parameters[1],
                                            .csum_start = tcp_start};
    memset(packet.bytes, parameters[2], tcp_start + TCP_BYTES);
    memcpy(packet.bytes,
           tcp_start == 20 ? "\x45\0\0\0\xFF\xFE\0\0\x40\6" : "\x60\0\0\0\0\0\6\1\2\3", 10);
    tcp[12] = 0x50;
    tcp[13] = 0x18;
    memcpy(tcp + TCP_BYTES, data, size);

    const uint32_t sum = pseudo_sum(packet.bytes, tcp_start, packet.size);

    tcp[16] = (uint8_t)(sum >> 8);
    tcp[17] = (uint8_t)sum;
}

/* With one byte damaged, the segments must still come out as they went in. */
static void cut_and_join(const uint8_t *parameters, const uint8_t *data, size_t data_size)
{
    const bool damages = parameters[0] & 2;
    uint32_t size;
    size_t found = 0;

    segments.size = rejoined.size = emitted = 0;
    make_stream(parameters, data, data_size);

    const uint32_t tcp_start = packet.header.csum_start;

    if (!offload_split(&packet, add_to_list, &segments))
        abort();
    copier.joiner.emit = cut_again;
    for (size_t at = 0, number = 0; at < segments.size; at += sizeof size + size, number++) {
        uint8_t *ip = segments.bytes + at + sizeof size;

        memcpy(&size, segments.bytes + at, sizeof size);
        assert(tcp_start == 40 || plain_sum(ip, tcp_start, 0) == 0xFFFF);
        assert(plain_sum(ip + tcp_start, size - tcp_start, pseudo_sum(ip, tcp_start, size)) ==
               0xFFFF);
        assert(memcmp(ip + tcp_start + TCP_BYTES, data + found, size - tcp_start - TCP_BYTES) == 0);
        found += size - tcp_start - TCP_BYTES;
        if (damages && number == parameters[3] % 4U)
            ip[1 + parameters[4] % (size - 1)] ^= 1;
        joiner_add(&copier.joiner, ip, (uint16_t)size);
    }
    joiner_flush(&copier.joiner);
    assert(found == data_size);
    assert(damages || emitted == 1);
    assert(rejoined.size == segments.size);
    assert(memcmp(rejoined.bytes, segments.bytes, segments.size) == 0);
}

static void copy_anything(const uint8_t *parameters, const uint8_t *data, size_t size)
{
    uint32_t numbers[PARAMETER_BYTES / sizeof(uint32_t)];

    memcpy(numbers, parameters, sizeof numbers);
    copier.joiner.emit = ignore;
    copier.receive_tail = copier.send_head = numbers[0] & ~3U;
    copier.rings->at[RING_RECEIVE].head = copier.receive_tail - numbers[1];
    copier.rings->at[RING_SEND].tail = copier.send_head + numbers[2];
    memcpy((void *)(uintptr_t)record_at(copier.rings, CAPACITY, RING_SEND, copier.send_head), data,
           size);
    copier_send(&copier);
    joiner_flush(&copier.joiner);

    memcpy(device_bytes(&packet), data, size);
    packet.size = (uint32_t)(size - sizeof packet.header);
    copier_receive(&copier, &packet);
}

static void check_messages(const uint8_t *data, size_t size)
{
    struct pieces pieces = {.unread = data, .size = size, .piece = size};

    for (const struct frame *frame; (frame = pieces_next(&pieces)) != NULL;) {
        if (!tunnel_check_question(frame) || !tunnel_check_answer(frame))
            assert(frame_bytes(frame) <= sizeof(struct tunnel_message));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!copier.rings) {
        copier.capacity = CAPACITY;
        copier.rings = aligned_alloc(RINGS_HEAD_BYTES, rings_bytes(CAPACITY));
        memset(copier.rings, 0, rings_bytes(CAPACITY));
    }
    check_messages(data, size);
    if (size <= PARAMETER_BYTES || size > 10000)
        return 0;
    cut_and_join(data, data + PARAMETER_BYTES, size - PARAMETER_BYTES);
    copy_anything(data, data + PARAMETER_BYTES, size - PARAMETER_BYTES);
    return 0;
}
