#include "rtm-run/tunnel/offload.h"

#include <netinet/in.h>
#include <string.h>

/* Offsets and sizes in the headers. */
enum {
    IPV4_LENGTH = 2,
    IPV4_ID = 4,
    IPV4_FRAGMENT = 6,
    IPV4_PROTOCOL = 9,
    IPV4_CHECKSUM = 10,
    IPV4_ADDRESSES = 12,
    IPV4_BYTES = 20,
    IPV6_LENGTH = 4,
    IPV6_NEXT_HEADER = 6,
    IPV6_ADDRESSES = 8,
    IPV6_BYTES = 40,
    TCP_SEQUENCE = 4,
    TCP_ACKNOWLEDGEMENT = 8,
    TCP_DATA_OFFSET = 12,
    TCP_FLAGS = 13,
    TCP_WINDOW = 14,
    TCP_CHECKSUM = 16,
    TCP_URGENT = 18,
    TCP_BYTES = 20,
};

enum {
    PLAIN_IPV4 = 0x45, /* the first byte of a header without options */
    DONT_FRAGMENT = 0x4000,
    FLAG_FIN = 0x01,
    FLAG_PSH = 0x08,
    FLAG_ACK = 0x10,
    FLAG_CWR = 0x80,
};

static uint16_t get16(const uint8_t *at)
{
    return (uint16_t)(at[0] << 8 | at[1]);
}

static uint32_t get32(const uint8_t *at)
{
    return (uint32_t)get16(at) << 16 | get16(at + 2);
}

static void put16(uint8_t *at, uint32_t value)
{
    at[0] = (uint8_t)(value >> 8);
    at[1] = (uint8_t)value;
}

static void put32(uint8_t *at, uint32_t value)
{
    put16(at, value >> 16);
    put16(at + 2, value);
}

static uint16_t fold(uint64_t sum)
{
    while (sum > UINT16_MAX)
        sum = (sum & UINT16_MAX) + (sum >> 16);
    return (uint16_t)sum;
}

/* The sum of RFC 1071, which may be taken in any byte order and in wider words. */
static uint32_t sum_of(const uint8_t *bytes, size_t size)
{
    uint64_t sum = 0;
    uint64_t words[4];
    uint8_t rest[sizeof words] = {0};

    memcpy(rest, bytes + size - size % sizeof words, size % sizeof words);
    for (size_t left = size / sizeof words + 1; left > 0; left--, bytes += sizeof words) {
        memcpy(words, left > 1 ? bytes : rest, sizeof words);
        for (size_t i = 0; i < 4; i++)
            sum += (words[i] & UINT32_MAX) + (words[i] >> 32);
    }
    return ntohs(fold(sum));
}

static uint32_t version_of(const uint8_t *packet)
{
    return packet[0] >> 4;
}

static uint32_t tcp_header_size(const uint8_t *tcp)
{
    return (tcp[TCP_DATA_OFFSET] >> 4) * 4U;
}

/* An IPv4 header ends where TCP's begins. */
static void set_ip_length(uint8_t *packet, uint32_t tcp_start, uint32_t size)
{
    if (version_of(packet) == 6) {
        put16(packet + IPV6_LENGTH, size - IPV6_BYTES);
        return;
    }
    put16(packet + IPV4_LENGTH, size);
    put16(packet + IPV4_CHECKSUM, 0);
    put16(packet + IPV4_CHECKSUM, ~sum_of(packet, tcp_start));
}

/* The kernel has left the pseudo-header's sum in the field. To UDP, 0 would mean no checksum. */
static bool finish_checksum(struct device_packet *packet)
{
    const uint32_t start = packet->header.csum_start;
    const uint32_t field = start + packet->header.csum_offset;

    if (field + sizeof(uint16_t) > packet->size)
        return false;

    const uint32_t sum = sum_of(packet->bytes + start, packet->size - start);

    put16(packet->bytes + field, sum == UINT16_MAX ? sum : ~sum);
    return true;
}

static bool split_stream(struct device_packet *packet, room_fn *room, void *context)
{
    uint8_t *ip = packet->bytes;
    const uint32_t tcp_start = packet->header.csum_start;
    const uint32_t step = packet->header.gso_size;

    if (step == 0 || tcp_start < (version_of(ip) == 4 ? IPV4_BYTES : IPV6_BYTES) ||
        tcp_start + TCP_BYTES > packet->size)
        return false;

    uint8_t *tcp = ip + tcp_start;
    const uint32_t tcp_size = tcp_header_size(tcp);
    const uint32_t data_start = tcp_start + tcp_size;
    const uint8_t flags = tcp[TCP_FLAGS];
    /* The pseudo-header's sum, less the length. */
    const uint32_t pseudo_sum = get16(tcp + TCP_CHECKSUM) + UINT16_MAX - (packet->size - tcp_start);

    if (tcp_size < TCP_BYTES || data_start >= packet->size)
        return false;
    for (uint32_t at = data_start; at < packet->size; at += step) {
        const bool is_last = packet->size - at <= step;
        const uint32_t size = is_last ? packet->size - at : step;
        uint8_t *segment = room(data_start + size, context);

        if (segment) {
            tcp[TCP_FLAGS] = (uint8_t)(flags & ~((is_last ? 0 : FLAG_FIN | FLAG_PSH) |
                                                 (at == data_start ? 0 : FLAG_CWR)));
            set_ip_length(ip, tcp_start, data_start + size);
            put16(tcp + TCP_CHECKSUM, fold(pseudo_sum + tcp_size + size));
            put16(tcp + TCP_CHECKSUM, ~fold(sum_of(tcp, tcp_size) + sum_of(ip + at, size)));
            memcpy(segment, ip, data_start);
            memcpy(segment + data_start, ip + at, size);
        }
        put32(tcp + TCP_SEQUENCE, get32(tcp + TCP_SEQUENCE) + size);
        if (version_of(ip) == 4)
            put16(ip + IPV4_ID, get16(ip + IPV4_ID) + 1U);
    }
    return true;
}

static bool is_ip(const struct device_packet *packet)
{
    return packet->size >= IPV4_BYTES && packet->size <= RING_MAX_PACKET &&
           (version_of(packet->bytes) == 4 ||
            (version_of(packet->bytes) == 6 && packet->size >= IPV6_BYTES));
}

bool offload_split(struct device_packet *packet, room_fn *room, void *context)
{
    const uint8_t type = packet->header.gso_type;
    const bool needs_checksum = packet->header.flags & VIRTIO_NET_HDR_F_NEEDS_CSUM;

    if (!is_ip(packet))
        return false;
    if (type != VIRTIO_NET_HDR_GSO_NONE)
        return (type == VIRTIO_NET_HDR_GSO_TCPV4 || type == VIRTIO_NET_HDR_GSO_TCPV6) &&
               needs_checksum && split_stream(packet, room, context);
    if (needs_checksum && !finish_checksum(packet))
        return false;
    return offload_pass(packet, room, context);
}

bool offload_pass(struct device_packet *packet, room_fn *room, void *context)
{
    if (packet->size > RING_MAX_PACKET)
        return false;

    uint8_t *copy = room(packet->size, context);

    if (copy)
        memcpy(copy, packet->bytes, packet->size);
    return true;
}

static uint32_t pseudo_header_sum(const struct device_packet *packet, uint32_t tcp_start)
{
    const uint32_t addresses = tcp_start == IPV4_BYTES ? IPV4_ADDRESSES : IPV6_ADDRESSES;

    return sum_of(packet->bytes + addresses, tcp_start - addresses) + IPPROTO_TCP + packet->size -
           tcp_start;
}

/* Where TCP's header begins, if only a plain and right IP header comes before it. Otherwise 0. */
static uint32_t find_tcp(const struct device_packet *packet)
{
    const uint8_t *ip = packet->bytes;

    if (version_of(ip) == 6)
        return ip[IPV6_NEXT_HEADER] == IPPROTO_TCP &&
                       get16(ip + IPV6_LENGTH) == packet->size - IPV6_BYTES
                   ? IPV6_BYTES
                   : 0;
    return ip[0] == PLAIN_IPV4 && ip[IPV4_PROTOCOL] == IPPROTO_TCP &&
                   get16(ip + IPV4_LENGTH) == packet->size &&
                   (get16(ip + IPV4_FRAGMENT) & ~DONT_FRAGMENT) == 0 &&
                   sum_of(ip, IPV4_BYTES) == UINT16_MAX
               ? IPV4_BYTES
               : 0;
}

/* The kernel checks no checksum of a joined packet, so a damaged segment must go alone. */
static bool is_plain_data(const struct device_packet *packet, uint32_t tcp_start)
{
    const uint8_t *tcp = packet->bytes + tcp_start;
    const uint32_t size = packet->size - tcp_start;

    return size > TCP_BYTES && tcp_header_size(tcp) >= TCP_BYTES && tcp_header_size(tcp) < size &&
           (tcp[TCP_FLAGS] & ~FLAG_PSH) == FLAG_ACK &&
           fold(pseudo_header_sum(packet, tcp_start) + sum_of(tcp, size)) == UINT16_MAX;
}

static bool agree(const struct joiner *joiner, uint32_t start, uint32_t end)
{
    return memcmp(joiner->joined.bytes + start, joiner->next.bytes + start, end - start) == 0;
}

/* Whether cutting the joined packet up again would give `next` back, in all but an unused id. */
static bool continues(const struct joiner *joiner)
{
    const uint8_t *first = joiner->joined.bytes;
    const uint8_t *next = joiner->next.bytes;
    const uint32_t tcp = joiner->tcp_start;
    const uint32_t data_size = joiner->next.size - joiner->data_start;

    if (joiner->next.size <= joiner->data_start || data_size > joiner->segment_size ||
        joiner->joined.size + data_size > RING_MAX_PACKET)
        return false;

    const bool ip_agrees =
        tcp == IPV6_BYTES
            ? agree(joiner, 0, IPV6_LENGTH) && agree(joiner, IPV6_NEXT_HEADER, tcp)
            : agree(joiner, 0, IPV4_LENGTH) && agree(joiner, IPV4_FRAGMENT, IPV4_CHECKSUM) &&
                  agree(joiner, IPV4_ADDRESSES, tcp) &&
                  (get16(first + IPV4_FRAGMENT) == DONT_FRAGMENT ||
                   get16(next + IPV4_ID) == (uint16_t)(get16(first + IPV4_ID) + joiner->count));

    return ip_agrees && agree(joiner, tcp, tcp + TCP_SEQUENCE) &&
           agree(joiner, tcp + TCP_ACKNOWLEDGEMENT, tcp + TCP_FLAGS) &&
           agree(joiner, tcp + TCP_WINDOW, tcp + TCP_CHECKSUM) &&
           agree(joiner, tcp + TCP_URGENT, joiner->data_start) &&
           get32(next + tcp + TCP_SEQUENCE) ==
               get32(first + tcp + TCP_SEQUENCE) + (joiner->joined.size - joiner->data_start);
}

void joiner_flush(struct joiner *joiner)
{
    struct device_packet *packet = &joiner->joined;
    const uint32_t tcp_start = joiner->tcp_start;

    packet->header = (struct virtio_net_hdr){0};
    if (joiner->count > 1) {
        packet->header =
            (struct virtio_net_hdr){.flags = VIRTIO_NET_HDR_F_NEEDS_CSUM,
                                    .gso_type = tcp_start == IPV4_BYTES ? VIRTIO_NET_HDR_GSO_TCPV4
                                                                        : VIRTIO_NET_HDR_GSO_TCPV6,
                                    .hdr_len = (uint16_t)joiner->data_start,
                                    .gso_size = (uint16_t)joiner->segment_size,
                                    .csum_start = (uint16_t)tcp_start,
                                    .csum_offset = TCP_CHECKSUM};
        set_ip_length(packet->bytes, tcp_start, packet->size);
        put16(packet->bytes + tcp_start + TCP_CHECKSUM, fold(pseudo_header_sum(packet, tcp_start)));
    }
    if (joiner->count > 0)
        joiner->emit(joiner, packet);
    joiner->count = 0;
}

void joiner_pass(struct joiner *joiner, const uint8_t *bytes, uint16_t size)
{
    memcpy(joiner->next.bytes, bytes, size);
    joiner->next.size = size;
    joiner->emit(joiner, &joiner->next);
}

void joiner_add(struct joiner *joiner, const uint8_t *bytes, uint16_t size)
{
    struct device_packet *next = &joiner->next;
    struct device_packet *joined = &joiner->joined;

    memcpy(next->bytes, bytes, size);
    next->size = size;

    const uint32_t tcp_start = is_ip(next) ? find_tcp(next) : 0;

    if (tcp_start == 0 || !is_plain_data(next, tcp_start)) {
        joiner_flush(joiner);
        joiner->emit(joiner, next);
        return;
    }

    const uint8_t flags = next->bytes[tcp_start + TCP_FLAGS];
    const uint32_t data_start = tcp_start + tcp_header_size(next->bytes + tcp_start);

    if (joiner->count == 0 || !continues(joiner)) {
        joiner_flush(joiner);
        joiner->tcp_start = tcp_start;
        joiner->data_start = joined->size = data_start;
        joiner->segment_size = size - data_start;
        memcpy(joined->bytes, next->bytes, data_start);
    }
    memcpy(joined->bytes + joined->size, next->bytes + data_start, size - data_start);
    joined->size += size - data_start;
    joined->bytes[tcp_start + TCP_FLAGS] = flags;
    joiner->count++;
    if (flags & FLAG_PSH || size - data_start < joiner->segment_size)
        joiner_flush(joiner);
}
