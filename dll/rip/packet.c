/*
 * Parses and writes packets, checks their password, and works out the prefix that an entry names.
 */
#include "packet.h"

#include <string.h>

enum {
    HEADER_SIZE = 4,
    ENTRY_SIZE = 20,
    VERSION = 2,
    FAMILY_AUTHENTICATION = 0xFFFF,
    AUTHENTICATION_PASSWORD = 2,
};

static uint16_t read16(const uint8_t *bytes)
{
    return (uint16_t)(bytes[0] << 8 | bytes[1]);
}

static uint32_t read32(const uint8_t *bytes)
{
    return (uint32_t)read16(bytes) << 16 | read16(bytes + 2);
}

static uint8_t *write16(uint8_t *bytes, uint16_t value)
{
    bytes[0] = (uint8_t)(value >> 8);
    bytes[1] = (uint8_t)value;
    return bytes + 2;
}

static uint8_t *write32(uint8_t *bytes, uint32_t value)
{
    return write16(write16(bytes, (uint16_t)(value >> 16)), (uint16_t)value);
}

bool password_is_set(const Password *password)
{
    static const Password none;

    return memcmp(password, &none, sizeof none) != 0;
}

/* Section 5.2. Only the first entry can authenticate. */
static Fault authenticate(const uint8_t *first_entry, const Password *password)
{
    const bool announced = read16(first_entry) == FAMILY_AUTHENTICATION;

    if (!password_is_set(password))
        return announced ? "it is authenticated, and no password is set here" : NULL;
    if (!announced)
        return "it has no password";
    if (read16(first_entry + 2) != AUTHENTICATION_PASSWORD)
        return "its authentication is not a plain password";
    if (memcmp(first_entry + 4, password->bytes, sizeof password->bytes) != 0)
        return "its password is wrong";
    return NULL;
}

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

Fault packet_parse(const uint8_t *bytes, size_t size, const Password *password, Packet *packet)
{
    if (size < HEADER_SIZE + ENTRY_SIZE || size > RIP_MAX_DATAGRAM ||
        (size - HEADER_SIZE) % ENTRY_SIZE != 0)
        return "its size is not that of 1 to 25 entries";
    if (bytes[0] != RIP_REQUEST && bytes[0] != RIP_RESPONSE)
        return "it is neither a request nor a response";
    if (bytes[1] < VERSION)
        return "it is older than RIPv2";

    const Fault fault = authenticate(bytes + HEADER_SIZE, password);
    if (fault)
        return fault;

    packet->command = (Command)bytes[0];
    packet->count = 0;
    const size_t first = HEADER_SIZE + (password_is_set(password) ? ENTRY_SIZE : 0);
    for (size_t offset = first; offset < size; offset += ENTRY_SIZE)
        packet->entries[packet->count++] = read_entry(bytes + offset);
    return NULL;
}

size_t packet_capacity(const Password *password)
{
    return password_is_set(password) ? RIP_MAX_ENTRIES - 1 : RIP_MAX_ENTRIES;
}

size_t packet_write(const Packet *packet, const Password *password, uint8_t bytes[RIP_MAX_DATAGRAM])
{
    bytes[0] = (uint8_t)packet->command;
    bytes[1] = VERSION;
    uint8_t *end = write16(bytes + 2, 0);

    if (password_is_set(password)) {
        end = write16(end, FAMILY_AUTHENTICATION);
        end = write16(end, AUTHENTICATION_PASSWORD);
        memcpy(end, password->bytes, sizeof password->bytes);
        end += sizeof password->bytes;
    }
    for (size_t i = 0; i < packet->count; i++) {
        const Entry *entry = &packet->entries[i];

        end = write16(end, entry->family);
        end = write16(end, entry->tag);
        end = write32(end, entry->address);
        end = write32(end, entry->mask);
        end = write32(end, entry->next_hop);
        end = write32(end, entry->metric);
    }
    return (size_t)(end - bytes);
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
