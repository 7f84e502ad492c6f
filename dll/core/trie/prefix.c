#include "core/trie/prefix.h"

#include <assert.h>
#include <string.h>

/* The first `bits` of four bytes in network order, whatever the processor's. */
static uint32_t word_mask(uint32_t bits)
{
    const uint32_t ones = (uint32_t)(UINT64_C(0xffffffff00000000) >> bits);
    const uint8_t bytes[] = {(uint8_t)(ones >> 24), (uint8_t)(ones >> 16), (uint8_t)(ones >> 8),
                             (uint8_t)ones};
    uint32_t mask;

    memcpy(&mask, bytes, sizeof mask);
    return mask;
}

void trie_prefix_make(struct trie_prefix *prefix, const uint8_t *address, uint32_t size,
                      uint32_t length)
{
    assert(length <= size * 8);
    *prefix = (struct trie_prefix){.length = (uint8_t)length};
    for (uint32_t offset = 0; offset < size; offset += sizeof(uint32_t)) {
        const uint32_t bits = length < 32 ? length : 32;
        uint32_t word;

        memcpy(&word, address + offset, sizeof word);
        word &= word_mask(bits);
        memcpy(prefix->bytes + offset, &word, sizeof word);
        length -= bits;
    }
}

bool trie_prefix_covers(const struct trie_prefix *prefix, const uint8_t *address)
{
    const uint32_t whole = prefix->length / 8U;
    const uint32_t rest = prefix->length % 8U;

    for (uint32_t i = 0; i < whole; i++) {
        if (prefix->bytes[i] != address[i])
            return false;
    }
    return rest == 0 || (prefix->bytes[whole] ^ address[whole]) >> (8 - rest) == 0;
}

bool trie_prefix_equal(const struct trie_prefix *a, const struct trie_prefix *b)
{
    return a->length == b->length && memcmp(a->bytes, b->bytes, sizeof a->bytes) == 0;
}
