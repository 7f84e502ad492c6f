/*
 * Addresses and prefixes as text. Winsock's inet_pton cannot say what is wrong with an address, and
 * its inet_ntop strays from RFC 5952 (it prints ISATAP addresses with dots), so neither is used.
 */
#ifndef COMMON_PREFIX_H
#define COMMON_PREFIX_H

#include "text.h"

enum family {
    FAMILY_IPV4,
    FAMILY_IPV6,
    FAMILY_COUNT,
};

enum {
    ADDRESS_BYTES = 16,
    PREFIX_TEXT_SIZE = sizeof "ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff/128",
};

/* An address is a prefix of its family's full length. */
struct prefix {
    uint8_t family; /* enum family, kept small because a file can hold millions */
    uint8_t length;
    uint8_t bytes[ADDRESS_BYTES];
};

struct prefix_text {
    char text[PREFIX_TEXT_SIZE];
};

bool address_parse(const char *word, struct prefix *address, struct problem *problem);

/* Reads ADDRESS, ADDRESS/LENGTH or ADDRESS/DOTTED-MASK. Host bits must be clear. */
bool prefix_parse(const char *word, struct prefix *prefix, struct problem *problem);

/* The same, where the length or mask stands apart from the address. */
bool prefix_parse_masked(const char *address, const char *mask, struct prefix *prefix,
                         struct problem *problem);

bool is_address(const char *word);
bool is_dotted_mask(const char *word);
bool prefix_equal(const struct prefix *a, const struct prefix *b);
struct prefix without_host_bits(struct prefix prefix);

char *append_address(char *out, const struct prefix *address);
char *append_prefix(char *out, const struct prefix *prefix);
struct prefix_text prefix_to_text(const struct prefix *prefix);

#endif
