#include "prefix_text.h"

#include <string.h>

enum {
    IPV4_BYTES = 4,
    IPV6_GROUPS = 8,
};

/* The scanners read from `text` up to `end`, and return what is wrong with it, or NULL. */

static const char *scan_ipv4(const char *text, const char *end, uint8_t bytes[IPV4_BYTES])
{
    static const char malformed[] = "expected four numbers with dots between them";

    for (size_t i = 0; i < IPV4_BYTES; i++) {
        if (i > 0 && (text == end || *text++ != '.'))
            return malformed;

        const char *first = text;
        uint32_t octet = 0;
        for (; text < end && is_digit(*text) && octet <= UINT8_MAX; text++)
            octet = octet * 10 + (uint32_t)(*text - '0');
        if (text == first)
            return malformed;
        if (*first == '0' && text - first > 1)
            return "a number has a leading zero, which could mean octal";
        if (octet > UINT8_MAX)
            return "a number is over 255";
        bytes[i] = (uint8_t)octet;
    }
    return text == end ? NULL : malformed;
}

static int32_t hex_value(char c)
{
    const char lower = to_lower(c);
    if (is_digit(c))
        return c - '0';
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

/* Reads groups with single colons between them: an address, or one side of its "::". */
static const char *scan_groups(const char *text, const char *end, bool may_end_dotted,
                               uint8_t bytes[ADDRESS_BYTES], size_t *size)
{
    static const char too_long[] = "it has more than eight groups";
    static const char malformed[] =
        "expected groups of one to four hex digits, and '::' once at most";

    for (*size = 0; text < end;) {
        if (*size > 0 && *text++ != ':')
            return malformed;

        const char *first = text;
        uint32_t group = 0;
        for (; text < end && text - first < 4 && hex_value(*text) >= 0; text++)
            group = group * 16 + (uint32_t)hex_value(*text);
        if (text == first)
            return malformed;
        if (may_end_dotted && text < end && *text == '.') {
            *size += IPV4_BYTES;
            return *size > ADDRESS_BYTES ? too_long
                                         : scan_ipv4(first, end, &bytes[*size - IPV4_BYTES]);
        }
        if (*size == ADDRESS_BYTES)
            return too_long;
        bytes[(*size)++] = (uint8_t)(group >> 8);
        bytes[(*size)++] = (uint8_t)group;
    }
    return NULL;
}

static const char *scan_ipv6(const char *text, const char *end, uint8_t bytes[ADDRESS_BYTES])
{
    const char *gap = text;
    uint8_t tail[ADDRESS_BYTES];
    size_t head_size = 0;
    size_t tail_size = 0;

    if (memchr(text, '%', (size_t)(end - text)))
        return "give the interface as 'if N', not after '%'";
    while (gap < end && !(gap[0] == ':' && gap + 1 < end && gap[1] == ':'))
        gap++;

    const char *fault = scan_groups(text, gap, gap == end, bytes, &head_size);
    if (fault)
        return fault;
    if (gap == end)
        return head_size == ADDRESS_BYTES ? NULL : "it has fewer than eight groups and no '::'";

    fault = scan_groups(gap + 2, end, true, tail, &tail_size);
    if (fault)
        return fault;
    if (head_size + tail_size >= ADDRESS_BYTES)
        return "it has eight groups or more besides '::'";
    memcpy(&bytes[ADDRESS_BYTES - tail_size], tail, tail_size);
    return NULL;
}

static const char *scan_address(const char *text, const char *end, struct prefix *address)
{
    if (memchr(text, ':', (size_t)(end - text))) {
        *address = (struct prefix){.family = FAMILY_IPV6, .length = 128};
        return scan_ipv6(text, end, address->bytes);
    }
    *address = (struct prefix){.family = FAMILY_IPV4, .length = 32};
    return scan_ipv4(text, end, address->bytes);
}

static bool parse_up_to(const char *word, const char *end, struct prefix *address,
                        struct problem *problem)
{
    const char *fault = scan_address(word, end, address);
    if (!fault)
        return true;
    if (address->family == FAMILY_IPV4 && !is_digit(*word))
        return fail(problem, "'%.60s' is not an IPv4 or IPv6 address", word);
    return fail(problem, "bad address '%.60s': %s", word, fault);
}

bool address_parse(const char *word, struct prefix *address, struct problem *problem)
{
    return parse_up_to(word, word + strlen(word), address, problem);
}

bool is_address(const char *word)
{
    struct prefix address;
    return !scan_address(word, word + strlen(word), &address);
}

static bool scan_dotted_mask(const char *word, uint32_t *length)
{
    uint8_t bytes[IPV4_BYTES];
    uint32_t mask = 0;

    if (scan_ipv4(word, word + strlen(word), bytes))
        return false;
    for (size_t i = 0; i < IPV4_BYTES; i++)
        mask = mask << 8 | bytes[i];
    for (*length = 0; mask >> 31; mask <<= 1)
        ++*length;
    return mask == 0;
}

bool is_dotted_mask(const char *word)
{
    uint32_t length;
    return scan_dotted_mask(word, &length);
}

struct prefix without_host_bits(struct prefix prefix)
{
    size_t i = prefix.length / 8U;

    if (prefix.length % 8 != 0)
        prefix.bytes[i++] &= (uint8_t)(0xFF00U >> prefix.length % 8);
    while (i < ADDRESS_BYTES)
        prefix.bytes[i++] = 0;
    return prefix;
}

static bool apply_mask(const char *mask, struct prefix *prefix, struct problem *problem)
{
    uint32_t length = 0;

    if (prefix->family == FAMILY_IPV4 && strchr(mask, '.')) {
        if (!scan_dotted_mask(mask, &length))
            return fail(problem, "'%.60s' is not a mask such as 255.255.240.0", mask);
    } else if (!parse_number(mask, "the prefix length", prefix->length, &length, problem)) {
        return false;
    }
    prefix->length = (uint8_t)length;

    const struct prefix network = without_host_bits(*prefix);
    if (prefix_equal(prefix, &network))
        return true;

    const struct prefix_text given = prefix_to_text(prefix);
    const struct prefix_text meant = prefix_to_text(&network);
    return fail(problem, "%s has host bits set: its network is %s", given.text, meant.text);
}

bool prefix_parse(const char *word, struct prefix *prefix, struct problem *problem)
{
    const char *slash = strchr(word, '/');
    if (!slash)
        return address_parse(word, prefix, problem);
    return parse_up_to(word, slash, prefix, problem) && apply_mask(slash + 1, prefix, problem);
}

bool prefix_parse_masked(const char *address, const char *mask, struct prefix *prefix,
                         struct problem *problem)
{
    if (strchr(address, '/'))
        return fail(problem, "'%.60s' has a length already, and then '%.60s'", address, mask);
    return address_parse(address, prefix, problem) &&
           apply_mask(*mask == '/' ? mask + 1 : mask, prefix, problem);
}

bool prefix_equal(const struct prefix *a, const struct prefix *b)
{
    return a->family == b->family && a->length == b->length &&
           memcmp(a->bytes, b->bytes, ADDRESS_BYTES) == 0;
}

static char *append_ipv4(char *out, const uint8_t bytes[IPV4_BYTES])
{
    for (size_t i = 0; i < IPV4_BYTES; i++) {
        if (i > 0)
            *out++ = '.';
        out = append_number(out, bytes[i]);
    }
    return out;
}

static char *append_groups(char *out, const uint32_t groups[], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            *out++ = ':';
        for (int32_t shift = 12; shift >= 0; shift -= 4) {
            if (groups[i] >> shift != 0 || shift == 0)
                *out++ = "0123456789abcdef"[groups[i] >> shift & 0xF];
        }
    }
    return out;
}

/* RFC 5952: "::" stands for the first longest run of two or more zero groups. */
static char *append_ipv6(char *out, const uint8_t bytes[ADDRESS_BYTES])
{
    uint32_t groups[IPV6_GROUPS];
    size_t run = 0;
    size_t gap_size = 0;
    size_t gap_end = 0;

    for (size_t i = 0; i < IPV6_GROUPS; i++) {
        groups[i] = (uint32_t)bytes[2 * i] << 8 | bytes[2 * i + 1];
        run = groups[i] == 0 ? run + 1 : 0;
        if (run > gap_size) {
            gap_size = run;
            gap_end = i + 1;
        }
    }
    if (gap_size < 2)
        return append_groups(out, groups, IPV6_GROUPS);
    if (gap_size == 5 && gap_end == 5 && groups[5] == 0xFFFF)
        return append_ipv4(append_text(out, "::ffff:"), &bytes[ADDRESS_BYTES - IPV4_BYTES]);
    out = append_text(append_groups(out, groups, gap_end - gap_size), "::");
    return append_groups(out, &groups[gap_end], IPV6_GROUPS - gap_end);
}

char *append_address(char *out, const struct prefix *address)
{
    return address->family == FAMILY_IPV4 ? append_ipv4(out, address->bytes)
                                          : append_ipv6(out, address->bytes);
}

char *append_prefix(char *out, const struct prefix *prefix)
{
    return append_number(append_text(append_address(out, prefix), "/"), prefix->length);
}

struct prefix_text prefix_to_text(const struct prefix *prefix)
{
    struct prefix_text result = {{0}};
    *append_prefix(result.text, prefix) = '\0';
    return result;
}
