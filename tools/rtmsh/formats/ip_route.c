/*
 * rtmsh's own form, and the output of Linux's `ip route`, which is that form with more details.
 * The paths of a multipath route follow it, each after the word `nexthop`.
 */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "listing.h"

/* A route or a next hop, in rtmsh's own words. */
struct clause {
    struct words words;
    bool is_dead;
    const char *default_prefix; /* what `default` stands for, if the line tells */
    size_t index_count;
    char indexes[MAX_NEXTHOPS][sizeof "4294967295"];
};

static const char details_with_value[] =
    "proto scope src weight expires mtu advmss hoplimit error nhid realm realms rtt rttvar "
    "rto_min ssthresh cwnd initcwnd initrwnd window reordering features quickack congctl "
    "fastopen_no_cookie ttl-propagate";
/*
 * These words decide which packets take a route, or what is done to them. Dropping one would change
 * what the route means, so they are errors.
 */
static const char essentials[] = "tos dsfield from encap as table";
static const char details_alone[] =
    "onlink linkdown pervasive notify offload trap rt_offload rt_trap rt_offload_failed";

/* How many words from words->at[i] on are a detail that only Linux has. */
static size_t detail_size(const struct words *words, size_t i)
{
    const char *word = words->at[i];

    if (word_is_among(word, details_alone))
        return 1;
    if (i + 1 == words->count)
        return 0;

    const char *value = words->at[i + 1];
    if (word_is_among(word, details_with_value) || word_is(word, "dev"))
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

static void add_word(struct clause *clause, const char *word)
{
    clause->words.at[clause->words.count++] = word;
}

/* `dev NAME` becomes `if N`, if this machine has that interface. */
static void add_device(struct listing *listing, struct clause *clause, const char *name)
{
    const uint32_t index = has_word(&listing->words, "if") ? 0 : listing_interface(listing, name);

    if (index == 0 || clause->index_count == MAX_NEXTHOPS)
        return;

    char *text = clause->indexes[clause->index_count++];
    (void)snprintf(text, sizeof clause->indexes[0], "%" PRIu32, index);
    add_word(clause, "if");
    add_word(clause, text);
}

/* Takes words from `*next` up to the next clause, and leaves out what only Linux knows. */
static bool take_clause(struct listing *listing, size_t *next, struct clause *clause)
{
    const struct words *words = &listing->words;
    size_t i = *next;

    clause->words.count = clause->index_count = 0;
    clause->is_dead = false;
    clause->default_prefix = NULL;
    add_word(clause, words->at[i++]);
    while (i < words->count) {
        const char *word = words->at[i];

        if (attribute_named(word) != ATTRIBUTE_NONE && i + 1 < words->count) {
            add_word(clause, words->at[i++]);
            if (word_is(word, "via") && word_is_among(words->at[i], "inet inet6") &&
                i + 1 < words->count)
                clause->default_prefix = default_for_gateway_family(words->at[i++]);
            add_word(clause, words->at[i++]);
            continue;
        }
        if (word_is_among(word, "nexthop nh_info"))
            break;

        const size_t size = detail_size(words, i);
        if (size == 0 && word_is_among(word, essentials))
            return fail(&listing->problem, "Linux's routes with '%s' have no counterpart here",
                        word);
        /* Only IPv6 routes have a `pref`. */
        if (size > 0 && word_is(word, "pref"))
            clause->default_prefix = "::/0";
        if (word_is(word, "dead"))
            clause->is_dead = true;
        else if (size == 0)
            add_word(clause, word);
        else if (word_is(word, "dev"))
            add_device(listing, clause, words->at[i + 1]);
        else
            listing_omit(listing, word);
        i += size > 0 ? size : 1;
    }
    *next = i;
    return true;
}

/* After a prefix whose length is given, an address that is no mask can only be the gateway. */
static void name_bare_gateway(struct words *words)
{
    struct problem ignored;
    struct prefix address;
    size_t next = 0;

    if (words->count == 1 || words->count == MAX_WORDS ||
        attribute_named(words->at[1]) != ATTRIBUTE_NONE ||
        !route_parse_prefix(words, &next, &address, &ignored) || next == words->count)
        return;
    if (next == 1 && is_address(words->at[0]))
        return;
    if (!address_parse(words->at[next], &address, &ignored) || address.bytes[0] == 0 ||
        address.bytes[0] == 255)
        return;
    memmove(&words->at[next + 1], &words->at[next], (words->count++ - next) * sizeof words->at[0]);
    words->at[next] = "via";
}

static bool read_route(struct listing *listing, size_t *next, struct clause *clause)
{
    struct ip_route_state *state = &listing->ip_route;
    struct route *route = &state->head;
    const char *type = listing->words.at[0];
    const bool may_have_type = listing->words.count > 1 && is_letter(*type);
    const enum discard discard = may_have_type ? discard_named(type) : DISCARD_NONE;

    state->takes_next_hops = false;
    if (may_have_type && word_is_among(type, "local broadcast multicast anycast throw nat"))
        return fail(&listing->problem, "Linux's '%s' routes have no counterpart here", type);
    *next = discard || (may_have_type && word_is(type, "unicast"));
    if (!take_clause(listing, next, clause))
        return false;
    if (clause->default_prefix && word_is(clause->words.at[0], "default"))
        clause->words.at[0] = clause->default_prefix;
    name_bare_gateway(&clause->words);
    if (!route_parse(&clause->words, 0, route, NULL, &listing->problem))
        return false;
    if (discard)
        route_set_discard(route, discard);
    state->takes_next_hops = !(route->given & ATTRIBUTE_GATEWAY) && !route->discard;
    state->family_is_open =
        !(route->given & ATTRIBUTE_GATEWAY) && word_is(clause->words.at[0], "default");
    if (state->family_is_open)
        state->bare_default_line = listing->number;
    return clause->is_dead ? listing_begin(listing, route) : listing_keep(listing, route);
}

static bool read_next_hop(struct listing *listing, size_t *next, struct clause *clause)
{
    struct ip_route_state *state = &listing->ip_route;
    struct route *latest = &listing->latest.route;
    struct route hop = state->head;

    if (!state->takes_next_hops || !listing->has_latest)
        return fail(&listing->problem, "'nexthop' must follow a route that has no gateway");
    route_set_discard(&hop, DISCARD_NONE);
    if (!take_clause(listing, next, clause) ||
        !route_parse_attributes(&clause->words, 1, &hop, NULL, &listing->problem))
        return false;
    if (state->family_is_open && !clause->default_prefix)
        hop.prefix.family = hop.paths[0].gateway.family;
    if (state->family_is_open)
        state->bare_default_line = 0;
    state->family_is_open = false;
    latest->prefix = state->head.prefix = hop.prefix;
    listing->needs_path = true;
    if (clause->is_dead)
        return listing_note(listing, "skipped a dead next hop");
    if (hop.last_path > 0 || hop.discard)
        return fail(&listing->problem, "a 'nexthop' is one path");
    /* Paths that do not cost the same cannot share a route. */
    if (hop.metric != latest->metric || hop.preference != latest->preference ||
        strcmp(hop.protocol.text, latest->protocol.text) != 0) {
        listing->has_latest = listing->has_path;
        if (!listing_keep(listing, &hop))
            return false;
    }
    return listing_add_path(listing, hop.paths[0]);
}

static bool read_line(struct listing *listing)
{
    const struct words *words = &listing->words;
    struct clause clause;
    size_t next = 0;

    if (*skip_blanks(listing->line) == ';')
        return fail(&listing->problem,
                    "a leading ';' could be a comment or an empty cell: use '#', or remove it");
    /* A line that begins like a route shows that this is a route file, even if it has an error. */
    if (!listing->recognised && is_digit(*words->at[0]) && resembles_address(words->at[0]))
        listing->recognised = words->count == 1 || attribute_named(words->at[1]);
    if (!word_is_among(words->at[0], "nexthop nh_info") && !read_route(listing, &next, &clause))
        return false;
    while (next < words->count) {
        /* `ip -details` describes a next-hop object, and then lists its paths all the same. */
        if (word_is(words->at[next], "nh_info"))
            next = find_word(words, next, "nexthop");
        else if (!read_next_hop(listing, &next, &clause))
            return false;
    }
    return true;
}

static bool claims(const struct listing *listing)
{
    (void)listing;
    return true;
}

static bool finish(struct listing *listing)
{
    if (!listing->ip_route.bare_default_line || listing->kept[FAMILY_IPV4] != 1 ||
        listing->kept[FAMILY_IPV6] == 0)
        return true;
    listing->number = listing->ip_route.bare_default_line;
    return fail(&listing->problem,
                "'default' is unclear among IPv6 routes: write ::/0 or 0.0.0.0/0");
}

const struct format ip_route_format = {.claims = claims, .read = read_line, .finish = finish};
