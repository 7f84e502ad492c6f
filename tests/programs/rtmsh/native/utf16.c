/* The fuzzer runs natively, so iconv takes the place of the Windows call in dll/lib/text/wide.c. */
#include <assert.h>
#include <iconv.h>
#include <string.h>

#include "lib/text/wide.h"

size_t utf16_to_utf8(const uint16_t *units, size_t count, char *text, size_t capacity)
{
    static const char replacement[] = "\xEF\xBF\xBD";
    iconv_t converter = iconv_open("UTF-8", "UTF-16LE");
    char *in = (char *)units;
    char *out = text;
    size_t left = count * sizeof *units;

    assert(converter != (iconv_t)-1 && capacity >= count * UTF8_BYTES_PER_UNIT);
    /* iconv stops at half a surrogate pair. */
    while (iconv(converter, &in, &left, &out, &capacity) == (size_t)-1) {
        memcpy(out, replacement, sizeof replacement - 1);
        out += sizeof replacement - 1;
        capacity -= sizeof replacement - 1;
        in += sizeof *units;
        left -= sizeof *units;
    }
    iconv_close(converter);
    return (size_t)(out - text);
}
