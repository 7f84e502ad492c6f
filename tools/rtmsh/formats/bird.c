/*
 * The output of BIRD's `show route`, with or without `all`:
 *
 *     PREFIX unicast [PROTOCOL TIME] * (PREFERENCE)
 *         via GATEWAY on INTERFACE
 *
 * BIRD 1 has a single next hop in the place of `unicast`. Further routes to a prefix leave it out.
 * Only the route that BIRD chose has the star, or a `!` if the kernel has yet to take it.
 */
#include <stdio.h>
#include <string.h>

#include "listing.h"

static const char kinds[] = "unicast multipath via dev blackhole unreachable prohibited";

static bool is_route(const struct listing *listing)
{
    const struct words *words = &listing->words;
    size_t source = 1;

    while (source < words->count && *words->at[source] != '[')
        source++;
    return source + 2 < words->count &&
           find_word(words, 0, kinds) == (size_t)resembles_address(words->at[0]);
}

static bool names_table(const struct words *words)
{
    return words->count == 2 && word_is(words->at[0], "table") && ends_with(words->at[1], ":");
}

static bool claims(const struct listing *listing)
{
    const struct words *words = &listing->words;
    const char *first = words->at[0];

    if (is_route(listing) || names_table(words) ||
        (word_is(first, "bird") && word_is(words->at[words->count - 1], "ready.")))
        return true;
    /* Next hops, attributes, and the counts that `stats` adds. */
    return listing->format == &bird_format && !resembles_address(first) &&
           !resembles_default(first) &&
           (is_blank(*listing->line) || word_is_among(first, "via dev") || ends_with(first, ":") ||
            find_word(words, 0, "of") == 1);
}

static bool read_next_hop(struct listing *listing, size_t at)
{
    const struct words *words = &listing->words;
    const size_t on = find_word(words, at, "on dev");
    struct nexthop path = {0};

    if (at + 1 == words->count)
        return fail(&listing->problem, "'%s' needs a value after it", words->at[at]);
    if (!listing->has_latest)
        return true;
    if (has_word(words, "mpls"))
        return fail(&listing->problem, "routes with MPLS labels have no counterpart here");
    if (has_word(words, "weight"))
        listing_omit(listing, "weight");
    if (on + 1 < words->count)
        path.interface_index = listing_interface(listing, words->at[on + 1]);
    return (on == at || listing_gateway(listing, words->at[at + 1], &path)) &&
           listing_add_path(listing, path);
}

static bool read_route(struct listing *listing)
{
    const struct words *words = &listing->words;
    const size_t at = find_word(words, 0, kinds);
    const char *kind = words->at[at];

    if (at == 1 && !prefix_parse(words->at[0], &listing->bird_prefix, &listing->problem))
        return false;
    listing->has_bird_prefix =
        at == 1 || (listing->has_bird_prefix && listing->format == &bird_format);
    if (!listing->has_bird_prefix)
        return fail(&listing->problem, "the prefix of this route is missing above it");
    if (!has_word(words, "* !"))
        return listing_flush(listing) &&
               listing_note(listing, "skipped a route that its router did not choose");
    if (!listing_check_table(listing, listing->bird_prefix.family) ||
        !listing_begin(listing, &(struct route){.prefix = listing->bird_prefix}))
        return false;
    if (word_is_among(kind, "blackhole unreachable prohibited"))
        listing_set_discard(listing,
                            word_is(kind, "blackhole") ? DISCARD_BLACKHOLE : DISCARD_UNREACHABLE);
    return !word_is_among(kind, "via dev") || read_next_hop(listing, at);
}

static bool read_line(struct listing *listing)
{
    const struct words *words = &listing->words;

    if (is_route(listing))
        return read_route(listing);
    if (names_table(words)) {
        (void)snprintf(listing->table, sizeof listing->table, "%s", words->at[1]);
        listing->has_bird_prefix = false;
    }
    return !word_is_among(words->at[0], "via dev") || read_next_hop(listing, 0);
}

const struct format bird_format = {
    .name = "BIRD's show route", .claims = claims, .read = read_line};
