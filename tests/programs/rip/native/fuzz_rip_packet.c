/* Whatever a datagram holds, the parser stays inside it, and what it lets through is sound. */
#include "rip/packet.h"

#include <assert.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void check_entry(const struct entry *entry)
{
    const struct prefix subnet = {0x0A000100, 24};
    struct prefix destination;

    if (entry_destination(entry, subnet, &destination))
        return;
    const uint64_t span = UINT64_C(1) << (32 - destination.length);
    const uint32_t first_byte = destination.address >> 24;

    assert(entry->family == 2 && destination.address == entry->address);
    assert(destination.address % span == 0);
    assert(entry->mask == 0 || entry->mask == (uint32_t)-span);
    assert(first_byte < 224 && first_byte != 127 && (first_byte != 0 || destination.length < 8));
}

/*
 * The fuzzer could never forge a real digest, and so never get past one. This stand-in depends only
 * on the key, but reads what a real one would.
 */
bool digest_compute(const struct key *key, const uint8_t *bytes, size_t size, uint8_t *digest)
{
    uint8_t copy[RIP_MAX_DATAGRAM];

    memcpy(copy, bytes, size);
    assert(key->algorithm != KEYED_MD5 || !memcmp(copy + size - MD5_SIZE, key->secret, MD5_SIZE));
    memset(digest, (uint8_t)key->id, digest_size(key));
    return true;
}

static void check_datagram(const uint8_t *bytes, size_t size, struct auth auth)
{
    uint8_t again[RIP_MAX_DATAGRAM];
    struct packet packet;

    if (packet_parse(bytes, size, &auth, &packet))
        return;
    assert(packet.count <= RIP_MAX_ENTRIES);
    for (size_t i = 0; i < packet.count; i++)
        check_entry(&packet.entries[i]);

    if (auth.key_count > 0)
        auth.keys[0] = *auth_find_key(&auth, packet.seq.key_id);
    /* Writing puts in our own password or digest, so this also holds that no other was accepted. */
    const size_t written = packet_write(&packet, &auth, again);
    assert(written == size && again[0] == bytes[0] && bytes[1] >= 2);
    for (size_t i = RIP_HEADER_SIZE; i < size; i++) {
        /* MD5's size has two spellings, and a key's entry ends with eight unused bytes. */
        const bool is_free = auth.key_count > 0 && (i == 11 || (i >= 16 && i < 24));

        assert(is_free || again[i] == bytes[i]);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    check_datagram(bytes, size, (struct auth){0});
    check_datagram(bytes, size, (struct auth){.password = {"sesame"}});
    check_datagram(bytes, size,
                   (struct auth){.key_count = 3,
                                 .keys = {{1, KEYED_MD5, 3, "one"},
                                          {2, HMAC_SHA_256, 3, "two"},
                                          {3, HMAC_SHA_1, 5, "three"}}});
    return 0;
}
