/* Whatever a datagram holds, the parser stays inside it, and what it lets through is sound. */
#include "../../../../dll/rip/packet.h"

#include <assert.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void check_entry(const Entry *entry)
{
    const Prefix subnet = {0x0A000100, 24};
    Prefix destination;

    if (entry_destination(entry, subnet, &destination))
        return;
    const uint64_t span = UINT64_C(1) << (32 - destination.length);
    const uint32_t first_byte = destination.address >> 24;

    assert(entry->family == 2 && destination.address == entry->address);
    assert(destination.address % span == 0);
    assert(entry->mask == 0 || entry->mask == (uint32_t)-span);
    assert(first_byte < 224 && first_byte != 127 && (first_byte != 0 || destination.length < 8));
}

static void check_datagram(const uint8_t *bytes, size_t size, const Password *password)
{
    uint8_t again[RIP_MAX_DATAGRAM];
    Packet packet;

    if (packet_parse(bytes, size, password, &packet))
        return;
    assert(packet.count <= packet_capacity(password));
    for (size_t i = 0; i < packet.count; i++)
        check_entry(&packet.entries[i]);

    /* Writing puts in our own password, so this also holds that no other was accepted. */
    const size_t written = packet_write(&packet, password, again);
    assert(written == size && again[0] == bytes[0] && bytes[1] >= 2);
    assert(memcmp(again + 4, bytes + 4, size - 4) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    check_datagram(bytes, size, &(Password){{0}});
    check_datagram(bytes, size, &(Password){"sesame"});
    return 0;
}
