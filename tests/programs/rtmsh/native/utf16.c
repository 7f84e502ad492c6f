/* The fuzzer runs natively, so iconv takes the place of the Windows calls in dll/lib/text/wide.c.
 */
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

    assert(converter != (iconv_t)-1 && capacity >= count * 3);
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

/* False if `line` is not in that encoding. */
static bool convert(const char *encoding, const char *line, char *text)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    char *in = (char *)line;
    size_t left = strlen(line) + 1;
    size_t capacity = UTF8_LINE_SIZE;

    assert(converter != (iconv_t)-1 && left <= MAX_LINE + 1);

    const bool converted = iconv(converter, &in, &left, &text, &capacity) != (size_t)-1;
    iconv_close(converter);
    return converted;
}

/* Thai letters take three bytes each, as many as any can. Latin-1 has every byte. */
const char *line_to_utf8(const char *line, char converted[UTF8_LINE_SIZE])
{
    if (convert("UTF-8", line, converted))
        return line;
    if (!convert("CP874", line, converted))
        convert("ISO-8859-1", line, converted);
    return converted;
}
