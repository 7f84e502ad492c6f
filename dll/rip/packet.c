/* Parses and writes packets, and works out the prefix that an entry names. */
#include "packet.h"

#include "bytes.h"

enum {
    VERSION = 2
};

static Entry read_entry(const uint8_t *bytes)
{
    return (Entry){
        .family = read16(bytes),
        .tag = read16(bytes + 2),
        .address = read32(bytes + 4),
        .mask = read32(bytes + 8),
        .next_hop = read32(bytes + 12),
        .metric = read32(bytes + 16),
    };
}

/* The size is judged last, because the version and the authentication decide what is right. */
Fault packet_parse(const uint8_t *bytes, size_t size, const Authentication *authentication,
                   Packet *packet, Stamp *stamp)
{
    static const char bad_size[] = "its size is not that of 1 to 25 entries";
    Span routes;

    if (size < RIP_HEADER_SIZE)
        return bad_size;
    if (bytes[1] < VERSION)
        return bytes[1] == 1 ? "it is RIPv1, and this router speaks only RIPv2"
                             : "it is older than RIPv2";
    if (bytes[0] != RIP_REQUEST && bytes[0] != RIP_RESPONSE)
        return "it is neither a request nor a response";
    if (size < RIP_HEADER_SIZE + RIP_ENTRY_SIZE)
        return bad_size;

    const Fault fault = authentication_check(authentication, bytes, size, &routes, stamp);
    if (fault)
        return fault;
    const size_t length = routes.end - routes.start;
    if (length % RIP_ENTRY_SIZE != 0 || length / RIP_ENTRY_SIZE > RIP_MAX_ENTRIES)
        return bad_size;

    packet->command = (Command)bytes[0];
    packet->count = 0;
    for (size_t offset = routes.start; offset < routes.end; offset += RIP_ENTRY_SIZE)
        packet->entries[packet->count++] = read_entry(bytes + offset);
    return NULL;
}

size_t packet_write(const Packet *packet, const Authentication *authentication, uint32_t sequence,
                    uint8_t bytes[RIP_MAX_DATAGRAM])
{
    uint8_t *end = bytes + authentication_offset(authentication);

    bytes[0] = (uint8_t)packet->command;
    bytes[1] = VERSION;
    write16(bytes + 2, 0);
    for (size_t i = 0; i < packet->count; i++) {
        const Entry *entry = &packet->entries[i];

        end = write16(end, entry->family);
        end = write16(end, entry->tag);
        end = write32(end, entry->address);
        end = write32(end, entry->mask);
        end = write32(end, entry->next_hop);
        end = write32(end, entry->metric);
    }
    return authentication_add(authentication, sequence, bytes, (size_t)(end - bytes));
}

Packet whole_table_request(void)
{
    return (Packet){.command = RIP_REQUEST, .count = 1, .entries = {{.metric = RIP_INFINITY}}};
}

bool asks_for_whole_table(const Packet *request)
{
    return request->count == 1 && request->entries[0].family == 0 &&
           request->entries[0].metric == RIP_INFINITY;
}

static uint8_t classful_length(Address address)
{
    if (address >> 24 < 128)
        return 8;
    return address >> 24 < 192 ? 16 : 24;
}

/* Section 3.7: a part of our own classful network is as long as our subnet. What has bits left
 * over is a host. */
static uint8_t implied_length(Address address, Prefix subnet)
{
    const Prefix network = {address, classful_length(address)};
    const bool ours = prefix_contains(network, subnet.address) && subnet.length > network.length;
    const uint8_t length = ours ? subnet.length : network.length;

    return (address & ~mask_of_length(length)) ? 32 : length;
}

Fault entry_destination(const Entry *entry, Prefix subnet, Prefix *destination)
{
    if (entry->family != RIP_FAMILY_IP)
        return "its address family is not IP";

    destination->address = entry->address;
    if (entry->mask == 0 && entry->address != 0)
        destination->length = implied_length(entry->address, subnet);
    else if (!length_of_mask(entry->mask, &destination->length))
        return "its mask has a hole";
    return prefix_is_routable(*destination) ? NULL : "it names no unicast network";
}
