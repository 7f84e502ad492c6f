/*
 * The output of Linux's `route -n` and `netstat -rn`. Headings may be translated, so rows are known
 * by shape:
 *
 *     DESTINATION GATEWAY MASK FLAGS METRIC REF USE INTERFACE ...      IPv4
 *     PREFIX GATEWAY FLAGS METRIC REF USE INTERFACE                    IPv6
 *
 * For IPv4, netstat has MSS WINDOW IRTT in place of METRIC REF USE.
 */
#include <stdio.h>
#include <string.h>

#include "listing.h"

enum {
    /* From the start of an IPv4 row's sixth value to the end of its seventh. */
    REF_AND_USE_WIDTH = 10,
    WINDOW_AND_IRTT_WIDTH = 12,
    EXTENDED_ROW_WORDS = 11, /* `route -ee` has both sets of three */
};

static bool is_flags(const char *word)
{
    return strchr("Uu!", *word) && is_made_of(word, "UGHRDMACNFEughrdmacnfe!");
}

static bool is_ipv4_row(const struct words *words)
{
    return words->count >= 8 && is_flags(words->at[3]) && is_dotted_mask(words->at[2]);
}

static bool is_ipv6_row(const struct words *words)
{
    return words->count == 7 && strchr(words->at[0], '/') && is_flags(words->at[2]) &&
           word_is_number(words->at[4]) && word_is_number(words->at[5]);
}

/* A spreadsheet's columns may be empty or in another order, so they are read by their names. */
static bool is_header(const struct listing *listing)
{
    const struct words *words = &listing->words;

    if (words->count < 8)
        return false;
    if (word_is(words->at[4], "mss") && word_is(words->at[6], "irtt"))
        return true;
    return word_is_among(words->at[7], "iface if") &&
           (word_is(words->at[2], "hop") ||
            (word_is(words->at[2], "genmask") && !strpbrk(listing->line, ",;")));
}

static bool claims(const struct listing *listing)
{
    const struct words *words = &listing->words;
    return is_ipv4_row(words) || is_ipv6_row(words) || is_header(listing);
}

static bool read_ipv6_prefix(const char *word, struct prefix *prefix, struct problem *problem)
{
    char text[MAX_LINE + sizeof "::ffff:"];

    /* An IPv4-mapped address is printed without its first 96 bits. */
    if (strncmp(word, "[::]", 4) == 0)
        (void)snprintf(text, sizeof text, "::%s", &word[4]);
    else
        (void)snprintf(text, sizeof text, "%s%s", strchr(word, ':') ? "" : "::ffff:", word);
    return prefix_parse(text, prefix, problem);
}

static bool read_addresses(struct listing *listing, bool is_ipv4, struct route *route)
{
    const char *const *at = listing->words.at;
    const char *destination = word_is(at[0], "default") ? "0.0.0.0" : at[0];
    struct problem *problem = &listing->problem;

    if ((is_ipv4 ? prefix_parse_masked(destination, at[2], &route->prefix, problem)
                 : read_ipv6_prefix(at[0], &route->prefix, problem)) &&
        (word_is_among(at[1], "* - [::]") || listing_gateway(listing, at[1], &route->paths[0])))
        return true;
    if (!resembles_address(destination) || !resembles_address(at[1]))
        text_append(problem->text, sizeof problem->text, "; list the routes with -n");
    return false;
}

/* With no header, as after grep, only their padding tells the two programs' rows apart. */
static enum fifth_column fifth_column_of(const struct listing *listing)
{
    const char *const *at = listing->words.at;
    const ptrdiff_t width = strchr(at[6], '\0') - at[5];

    if (listing->fifth_column != FIFTH_UNKNOWN)
        return listing->fifth_column;
    if (width == WINDOW_AND_IRTT_WIDTH && strchr(at[4], '\0') + 1 == at[5])
        return FIFTH_MSS;
    return width == REF_AND_USE_WIDTH || listing->words.count == EXTENDED_ROW_WORDS ? FIFTH_METRIC
                                                                                    : FIFTH_UNKNOWN;
}

static bool read_metric(struct listing *listing, const char *word, enum fifth_column meaning,
                        struct route *route)
{
    if (meaning == FIFTH_MSS || word_is(word, "-"))
        return true;
    if (meaning == FIFTH_UNKNOWN && !word_is(word, "0"))
        return fail(&listing->problem,
                    "'%.20s' may be route's metric or netstat's MSS: keep the header row", word);
    return route_set(route, ATTRIBUTE_METRIC, word, &listing->problem);
}

static bool read_line(struct listing *listing)
{
    const struct words *words = &listing->words;
    const bool is_ipv4 = is_ipv4_row(words);
    struct route route = {0};

    if (!is_ipv4 && !is_ipv6_row(words)) {
        listing->fifth_column = word_is(words->at[4], "mss")   ? FIFTH_MSS
                                : word_is(words->at[2], "hop") ? FIFTH_UNKNOWN
                                                               : FIFTH_METRIC;
        return true;
    }

    const char *flags = words->at[2 + is_ipv4];
    const char *metric = words->at[3 + is_ipv4];
    const char *link = words->at[6 + is_ipv4];

    /* The kernel's own entry for "there is no route". */
    if (word_is(metric, "-1") && *flags == '!')
        return true;
    if (!read_addresses(listing, is_ipv4, &route) ||
        !read_metric(listing, metric, is_ipv4 ? fifth_column_of(listing) : FIFTH_METRIC, &route))
        return false;
    if (*flags == '!' || word_is(link, "*")) {
        route_set_discard(&route, *flags == '!' ? DISCARD_UNREACHABLE : DISCARD_BLACKHOLE);
        return listing_keep(listing, &route);
    }
    /* The gateway of an IPv4 route may be IPv6, which these programs cannot show. */
    if (strpbrk(flags, "Gg") && path_is_empty(&route.paths[0]))
        listing_note(listing, "loaded as on-link, since its gateway is not shown; use 'ip route'");
    route.paths[0].interface_index = listing_interface(listing, link);
    return listing_keep(listing, &route) && listing_add_path(listing, route.paths[0]);
}

const struct format net_tools_format = {
    .name = "route -n", .claims = claims, .read = read_line, .has_headings = true};
