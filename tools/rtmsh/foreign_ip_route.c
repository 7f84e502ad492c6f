/* The output of Linux's `ip route` and `ip -6 route`. */
#include "foreign.h"

static const char details_with_value[] =
    "dev proto scope src weight expires mtu advmss hoplimit error nhid realm realms rtt rttvar "
    "rto_min ssthresh cwnd initcwnd initrwnd window reordering features quickack congctl "
    "fastopen_no_cookie ttl-propagate";
/*
 * These decide which packets take a route, or what is done to them. Dropping one would change what
 * the route means, so they are errors.
 */
static const char essentials[] = "tos dsfield from encap as table";
static const char details_alone[] =
    "onlink linkdown dead pervasive notify offload trap rt_offload rt_trap rt_offload_failed";

/* How many words from words->at[i] on are a detail that only Linux has. */
static size_t detail_size(const struct words *words, size_t i)
{
    const char *word = words->at[i];

    if (word_is_among(word, details_alone))
        return 1;
    if (i + 1 == words->count)
        return 0;

    const char *value = words->at[i + 1];
    if (word_is_among(word, details_with_value))
        return word_is(value, "lock") && i + 2 < words->count ? 3 : 2;
    if (word_is(word, "pref"))
        return word_is_among(value, "low medium high") ? 2 : 0;
    return word_is(word, "table") && word_is(value, "main") ? 2 : 0;
}

/* `ip` names a gateway's family only where it is not the route's. */
static const char *default_for_gateway_family(const char *family)
{
    return word_is(family, "inet6") ? "0.0.0.0/0" : "::/0";
}

bool ip_route_simplify(struct words *words, struct omissions *omissions, struct problem *problem)
{
    const char *default_prefix = NULL;
    size_t kept = 0;
    size_t i = 0;

    if (words->count == 1)
        return true;
    if (word_is_among(words->at[0], "local broadcast multicast anycast throw nat"))
        return fail(problem, "Linux's '%s' routes have no counterpart here", words->at[0]);
    if (word_is_among(words->at[0], "unicast blackhole unreachable prohibit"))
        omissions_add(omissions, words->at[i++]);
    words->at[kept++] = words->at[i++];

    while (i < words->count) {
        const char *word = words->at[i];

        if (attribute_named(word) != ATTRIBUTE_NONE && i + 1 < words->count) {
            words->at[kept++] = words->at[i++];
            if (word_is(word, "via") && word_is_among(words->at[i], "inet inet6") &&
                i + 1 < words->count)
                default_prefix = default_for_gateway_family(words->at[i++]);
            words->at[kept++] = words->at[i++];
            continue;
        }

        const size_t size = detail_size(words, i);
        if (size == 0 && word_is_among(word, essentials))
            return fail(problem, "Linux's routes with '%s' have no counterpart here", word);
        if (size == 0) {
            words->at[kept++] = words->at[i++];
            continue;
        }
        /* Only IPv6 routes have a `pref`. */
        if (word_is(word, "pref"))
            default_prefix = "::/0";
        omissions_add(omissions, word);
        i += size;
    }
    words->count = kept;
    if (default_prefix && word_is(words->at[0], "default"))
        words->at[0] = default_prefix;
    return true;
}
