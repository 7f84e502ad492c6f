/* Whatever passes for an info block can be read to its end, and rebuilt to the same entries. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "lib/router/block.h"

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size);

static void rebuild(const uint8_t *block)
{
    const uint32_t count = block_entry_count(block);
    struct info_entry *entries = calloc((size_t)count + 1, sizeof *entries);

    assert(entries);
    for (uint32_t i = 0; i < count; i++)
        entries[i] = block_entry(block, i);

    const struct block_edit edit = {.entries = entries, .count = count};
    const uint32_t size = block_measure(&edit);
    assert(size >= 16 && size % 8 == 0);

    uint8_t *copy = malloc(size);
    assert(copy);
    block_write(&edit, copy);
    assert(!block_fault(copy, size) && block_fault(copy, size - 1));
    assert(block_entry_count(copy) == count);
    for (uint32_t i = 0; i < count; i++) {
        const struct info_entry old = entries[i];
        const struct info_entry new = block_entry(copy, i);

        assert(new.type == old.type && (new.data - copy) % 8 == 0);
        assert(new.item_size == old.item_size &&new.item_count == old.item_count);
        assert(memcmp(new.data, old.data, (size_t)old.item_size * old.item_count) == 0);
    }

    /* Putting the first entry in its own place changes nothing. */
    if (count > 0) {
        const struct block_edit same = {block, entries[0].type, entries, 1, true};
        uint8_t *again = malloc(size);

        assert(again && block_measure(&same) == size);
        block_write(&same, again);
        assert(memcmp(again, copy, size) == 0);
        free(again);
    }
    free(copy);
    free(entries);
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size)
{
    if (!block_fault(input, size))
        rebuild(input);

    /* Chance seldom makes sizes that nearly fit. So each byte is also tried as a small word. */
    const size_t count = 3 + size % 32;
    uint32_t *words = calloc(count, sizeof *words);

    assert(words);
    words[0] = 1;
    words[1] = (uint32_t)(count * sizeof *words);
    for (size_t i = 2; i < count && i < size; i++)
        words[i] = input[i] % (i > 2 && i % 4 == 2 ? 128U : 4U); /* offsets are larger */
    if (!block_fault((uint8_t *)words, words[1]))
        rebuild((uint8_t *)words);
    free(words);
    return 0;
}
