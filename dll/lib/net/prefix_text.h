/*
 * Addresses and prefixes as text. The system's inet_pton and inet_ntop do the conversions. This
 * adds lengths and masks, and says what is wrong with an address that inet_pton refuses.
 */
#ifndef LIB_NET_PREFIX_TEXT_H
#define LIB_NET_PREFIX_TEXT_H

#include "lib/net/prefix.h"
#include "lib/text/text.h"

enum {
    PREFIX_TEXT_SIZE = sizeof "ffff:ffff:ffff:ffff:ffff:ffff:255.255.255.255/128"
};

struct prefix_text {
    char text[PREFIX_TEXT_SIZE];
};

bool address_parse(const char *word, struct prefix *address, struct problem *problem);

/* An IPv6 address may have a zone, as in fe80::1%eth0. `*zone` becomes "eth0", or else NULL. */
bool address_parse_zoned(const char *word, struct prefix *address, const char **zone,
                         struct problem *problem);

/* Reads ADDRESS, ADDRESS/LENGTH or ADDRESS/DOTTED-MASK. Host bits must be clear. */
bool prefix_parse(const char *word, struct prefix *prefix, struct problem *problem);

/* The same, where the length or mask stands apart from the address. */
bool prefix_parse_masked(const char *address, const char *mask, struct prefix *prefix,
                         struct problem *problem);

bool is_address(const char *word);
bool is_dotted_mask(const char *word);

/* IPv6 comes out in the canonical form of RFC 5952. */
struct prefix_text address_to_text(const struct prefix *address);
struct prefix_text prefix_to_text(const struct prefix *prefix);

#endif
