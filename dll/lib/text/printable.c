/* Checks UTF-8 by itself, because the C library's decoders need a locale that may be missing. */
#include "lib/text/printable.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* The length of the character that starts here; 0 if it is a control character, or malformed. */
static size_t printable_length(const uint8_t *bytes)
{
    /* Below these, a sequence of that length is overlong, or a control character. */
    static const uint32_t least[] = {[2] = 0xa0, [3] = 0x800, [4] = 0x10000};

    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return bytes[0] >= ' ' && bytes[0] <= '~';

    const size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    uint32_t character = bytes[0] & (0x7fU >> length);

    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        character = character << 6 | (bytes[i] & 0x3fU);
    }
    if (character >= 0xd800 && character <= 0xdfff)
        return 0;
    return character >= least[length] && character <= 0x10ffff ? length : 0;
}

void printable_copy(char *to, size_t size, const char *text)
{
    size_t used = 0;

    if (size == 0)
        return;
    for (const uint8_t *next = (const uint8_t *)text; *next;) {
        const size_t length = printable_length(next);
        const size_t needed = length ? length : strlen("\\xHH");

        if (needed >= size - used)
            break;
        if (length)
            memcpy(to + used, next, length);
        else
            snprintf(to + used, size - used, "\\x%02x", *next);
        used += needed;
        next += length ? length : 1;
    }
    to[used] = '\0';
}
