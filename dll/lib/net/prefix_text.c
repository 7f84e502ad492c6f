/* Reads and prints addresses, prefixes and masks, on Windows and on Linux. */
#include "lib/net/prefix_text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <ws2tcpip.h>
#else
#include <arpa/inet.h>
#endif

/* What is wrong with a number of the dotted address at `text`, or NULL if the numbers are fine. */
static const char *dotted_number_fault(const char *text)
{
    for (size_t i = 0; i < IPV4_BYTES && is_digit(*text); i++) {
        char *end = NULL;
        const unsigned long number = strtoul(text, &end, 10);

        if (text[0] == '0' && is_digit(text[1]))
            return "a number has a leading zero, which could mean octal";
        if (number > UINT8_MAX)
            return "a number is over 255";
        text = *end == '.' ? end + 1 : "";
    }
    return NULL;
}

/* The IPv4 address with which an IPv6 address may end, or NULL. */
static char *dotted_tail(const char *ipv6)
{
    char *tail = strrchr(ipv6, ':') + 1;
    return strchr(tail, '.') ? tail : NULL;
}

/* inet_pton gives no reason for refusing an address, so ipv4_fault and ipv6_fault look for one. */
static const char *ipv4_fault(const char *text)
{
    const char *fault = dotted_number_fault(text);
    return fault ? fault : "expected four numbers with dots between them";
}

static const char *ipv6_fault(const char *text)
{
    const char *gap = strstr(text, "::");
    size_t groups = 0;

    if (strchr(text, '%'))
        return "give the interface as 'if N', not after '%'";
    for (const char *at = text; *at != '\0'; groups++) {
        if (at == gap)
            at += 2;
        else if (groups > 0)
            at++;

        const size_t digits = strspn(at, "0123456789abcdefABCDEF");
        if (digits > 0 && at[digits] == '.') {
            if (!is_address(at) || strchr(at, ':'))
                return ipv4_fault(at);
            groups += 2;
            break;
        }
        if (gap && at == gap + 2 && *at == '\0')
            break;
        if (digits == 0 || digits > 4 || (at[digits] != ':' && at[digits] != '\0'))
            return "expected groups of one to four hex digits, and '::' once at most";
        at += digits;
    }
    /* Each group is sound, so their number is wrong. */
    if (gap)
        return "it has eight groups or more besides '::'";
    return groups > 8 ? "it has more than eight groups"
                      : "it has fewer than eight groups and no '::'";
}

/* Sets the address's family even if the text is bad. */
static bool scan_address(const char *text, struct prefix *address)
{
    const enum family family = strchr(text, ':') ? FAMILY_IPV6 : FAMILY_IPV4;

    *address = (struct prefix){.family = (uint8_t)family, .length = full_length(family)};
    if (family == FAMILY_IPV4)
        return inet_pton(AF_INET, text, address->bytes) == 1;

    /* Wine refuses a leading zero in an IPv4 address, but not in the tail of an IPv6 address. */
    const char *tail = dotted_tail(text);
    return !(tail && dotted_number_fault(tail)) && inet_pton(AF_INET6, text, address->bytes) == 1;
}

/* `text` is the part of `word` that should be an address. Messages quote the whole word. */
static bool parse_part(const char *text, const char *word, struct prefix *address,
                       struct problem *problem)
{
    if (scan_address(text, address))
        return true;
    if (address->family == FAMILY_IPV4 && !is_digit(*text))
        return fail(problem, "'%.60s' is not an IPv4 or IPv6 address", word);
    return fail(problem, "bad address '%.60s': %s", word,
                address->family == FAMILY_IPV4 ? ipv4_fault(text) : ipv6_fault(text));
}

bool address_parse(const char *word, struct prefix *address, struct problem *problem)
{
    return parse_part(word, word, address, problem);
}

/* Copies the part of `word` that comes before `end`. */
static const char *cut_at(const char *word, const char *end, char copy[MAX_LINE + 1])
{
    const size_t length = end - word < MAX_LINE ? (size_t)(end - word) : MAX_LINE;

    copy[length] = '\0';
    return memcpy(copy, word, length);
}

bool address_parse_zoned(const char *word, struct prefix *address, const char **zone,
                         struct problem *problem)
{
    const char *percent = strchr(word, ':') ? strchr(word, '%') : NULL;
    char copy[MAX_LINE + 1];

    *zone = percent ? percent + 1 : NULL;
    return address_parse(percent ? cut_at(word, percent, copy) : word, address, problem);
}

bool is_address(const char *word)
{
    struct prefix address;
    return scan_address(word, &address);
}

static bool scan_dotted_mask(const char *word, uint32_t *length)
{
    uint8_t bytes[IPV4_BYTES];
    uint32_t mask = 0;

    if (inet_pton(AF_INET, word, bytes) != 1)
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
    return prefix_equal(prefix, &network) ||
           fail(problem, "%s has host bits set: its network is %s", prefix_to_text(prefix).text,
                prefix_to_text(&network).text);
}

bool prefix_parse(const char *word, struct prefix *prefix, struct problem *problem)
{
    const char *slash = strchr(word, '/');
    char copy[MAX_LINE + 1];

    if (!slash)
        return address_parse(word, prefix, problem);
    return parse_part(cut_at(word, slash, copy), word, prefix, problem) &&
           apply_mask(slash + 1, prefix, problem);
}

bool prefix_parse_masked(const char *address, const char *mask, struct prefix *prefix,
                         struct problem *problem)
{
    if (strchr(address, '/'))
        return fail(problem, "'%.60s' has a length already, and then '%.60s'", address, mask);
    return address_parse(address, prefix, problem) &&
           apply_mask(*mask == '/' ? mask + 1 : mask, prefix, problem);
}

/*
 * Wine's inet_ntop ends several kinds of IPv6 address with dots, ISATAP's among them, and leaves
 * the dots out of some IPv4-mapped ones. Here exactly the mapped ones have them (RFC 5952, 5).
 */
static void print_ipv6(const uint8_t bytes[IPV6_BYTES], char text[PREFIX_TEXT_SIZE])
{
    static const uint8_t mapped[IPV6_BYTES - IPV4_BYTES] = {[10] = 0xFF, [11] = 0xFF};
    const uint8_t *last = &bytes[sizeof mapped];

    if (memcmp(bytes, mapped, sizeof mapped) == 0) {
        const size_t used = (size_t)snprintf(text, PREFIX_TEXT_SIZE, "::ffff:");
        inet_ntop(AF_INET, last, &text[used], PREFIX_TEXT_SIZE - used);
        return;
    }
    inet_ntop(AF_INET6, bytes, text, PREFIX_TEXT_SIZE);

    char *tail = dotted_tail(text);
    if (!tail)
        return;

    const bool needs_gap = strcmp(tail, "0.0.0.0") == 0 && !strstr(text, "::");
    *tail = '\0';
    if (needs_gap)
        text_append(text, PREFIX_TEXT_SIZE, ":");
    else
        text_append(text, PREFIX_TEXT_SIZE, "%x:%x", last[0] * 256U + last[1],
                    last[2] * 256U + last[3]);
}

struct prefix_text address_to_text(const struct prefix *address)
{
    struct prefix_text result = {{0}};

    if (address->family == FAMILY_IPV4)
        inet_ntop(AF_INET, address->bytes, result.text, sizeof result.text);
    else
        print_ipv6(address->bytes, result.text);
    return result;
}

struct prefix_text prefix_to_text(const struct prefix *prefix)
{
    struct prefix_text result = address_to_text(prefix);

    text_append(result.text, sizeof result.text, "/%d", prefix->length);
    return result;
}
