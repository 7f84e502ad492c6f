/*
 * The output of `show ip route` and `show ipv6 route` in FRR, and in Quagga before it:
 *
 *     O>* PREFIX [DISTANCE/METRIC] via GATEWAY, INTERFACE, ...
 *       *                          via GATEWAY, INTERFACE, ...
 *
 * `>` marks the route that was chosen. A recursive next hop is followed by those that it leads to.
 */
#include <stdio.h>
#include <string.h>

#include "listing.h"

static const char marks[] = ">*=qrbto";
static const char hop_words[] = "via is unreachable";

/* The place of the prefix, or 0 if the line starts no route. */
static size_t find_prefix(const struct words *words)
{
    const char *code = words->at[0];

    if (words->count < 3 || !is_letter(*code))
        return 0;

    const char *rest = code + 1 + strspn(code + 1, "[]0123456789");
    const size_t at = 1 + is_made_of(words->at[1], marks);
    return rest[strspn(rest, marks)] == '\0' && strchr(words->at[at], '/') ? at : 0;
}

static bool is_further_hop(const struct words *words)
{
    return find_word(words, 0, hop_words) == (size_t)is_made_of(words->at[0], marks) &&
           words->count > 1;
}

static bool names_table(const struct words *words)
{
    return has_word(words, "vrf") && ends_with(words->at[words->count - 1], ":");
}

static bool claims(const struct listing *listing)
{
    const struct words *words = &listing->words;

    if (listing->format == &frr_format)
        return find_prefix(words) || is_further_hop(words) || names_table(words);
    /* Cisco's listing looks much the same, but has no '>', no weight and no code for the kernel. */
    if (find_prefix(words))
        return strchr(words->at[0], '>') || has_word(words, "weight");
    return word_is(words->at[0], "codes:") && has_word(words, "kernel");
}

static bool has_mark(const struct words *words, size_t end, const char *wanted)
{
    /* A route's first letter is its protocol. */
    return (end > 0 && strpbrk(words->at[0] + (find_prefix(words) > 0), wanted)) ||
           (find_prefix(words) == 2 && strpbrk(words->at[1], wanted));
}

static bool read_next_hop(struct listing *listing)
{
    const struct words *words = &listing->words;
    size_t at = find_word(words, 0, hop_words);
    struct nexthop path = {0};

    if (!listing->has_latest || has_word(words, "inactive (recursive)") ||
        has_mark(words, at, "rb"))
        return true;
    if (has_word(words, "label seg6 seg6local"))
        return fail(&listing->problem, "routes with labels have no counterpart here");
    if (has_word(words, "unreachable null0")) {
        const bool is_silent = has_word(words, "(blackhole) null0") && !has_word(words, "rej");
        listing_set_discard(listing, is_silent ? DISCARD_BLACKHOLE : DISCARD_UNREACHABLE);
        return true;
    }
    /* Early Quagga has the resolved gateway in brackets on the same line. */
    const size_t resolved = find_word(words, at, "(recursive") + 1;
    if (resolved < words->count && word_is(words->at[resolved], "via"))
        at = resolved;
    if (at + 1 >= words->count)
        return fail(&listing->problem, "this route has no next hop");

    const bool has_gateway = word_is(words->at[at], "via");
    const size_t link = at + (has_gateway ? 2 : 3);
    char gateway[MAX_LINE + 1];

    if (link < words->count && is_letter(*words->at[link]))
        path.interface_index = listing_interface(listing, words->at[link]);
    (void)snprintf(gateway, sizeof gateway, "%.*s", (int)strcspn(words->at[at + 1], ")"),
                   words->at[at + 1]);
    return (!has_gateway || listing_gateway(listing, gateway, &path)) &&
           listing_add_path(listing, path);
}

/* Reads [DISTANCE/METRIC], which a connected route lacks. */
static bool read_cost(const char *word, struct route *route, struct problem *problem)
{
    char distance[16];
    char metric[16];

    if (*word != '[')
        return true;
    if (sscanf(word, "[%15[^/]/%15[^]]", distance, metric) != 2)
        return fail(problem, "expected [DISTANCE/METRIC], not '%.60s'", word);
    return route_set(route, ATTRIBUTE_PREFERENCE, distance, problem) &&
           route_set(route, ATTRIBUTE_METRIC, metric, problem);
}

static bool read_route(struct listing *listing, size_t at)
{
    const struct words *words = &listing->words;
    struct route route = {0};

    if (!prefix_parse(words->at[at], &route.prefix, &listing->problem))
        return false;
    if (!has_mark(words, at, ">"))
        return listing_flush(listing) &&
               listing_note(listing, "skipped a route that its router did not choose");
    return (at + 1 == words->count || read_cost(words->at[at + 1], &route, &listing->problem)) &&
           listing_check_table(listing, route.prefix.family) && listing_begin(listing, &route) &&
           read_next_hop(listing);
}

static bool read_line(struct listing *listing)
{
    const struct words *words = &listing->words;

    if (find_prefix(words))
        return read_route(listing, find_prefix(words));
    if (is_further_hop(words))
        return read_next_hop(listing);
    if (names_table(words))
        (void)snprintf(listing->table, sizeof listing->table, "%s", words->at[words->count - 1]);
    return true;
}

const struct format frr_format = {
    .name = "FRR's show ip route", .claims = claims, .read = read_line, .has_headings = true};
