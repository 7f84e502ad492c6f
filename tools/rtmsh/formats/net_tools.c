/*
 * The output of Linux's `route -n` and `netstat -rn`. Headings may be translated, so rows are known
 * by shape:
 *
 *     DESTINATION GATEWAY MASK FLAGS METRIC REF USE INTERFACE ...      IPv4
 *     PREFIX GATEWAY FLAGS METRIC REF USE INTERFACE                    IPv6
 */
#include <stdio.h>
#include <string.h>

#include "listing.h"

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

static bool read_line(struct listing *listing)
{
    const struct words *words = &listing->words;
    const bool is_ipv4 = is_ipv4_row(words);
    struct route route = {0};

    if (!is_ipv4 && !is_ipv6_row(words)) {
        listing->has_no_metrics = word_is(words->at[4], "mss");
        return true;
    }

    const char *flags = words->at[2 + is_ipv4];
    const char *metric = words->at[3 + is_ipv4];
    const char *link = words->at[6 + is_ipv4];

    /* The kernel's own entry for "there is no route". */
    if (word_is(metric, "-1") && *flags == '!')
        return true;
    if (!read_addresses(listing, is_ipv4, &route) ||
        (!(is_ipv4 && listing->has_no_metrics) && !word_is(metric, "-") &&
         !route_set(&route, ATTRIBUTE_METRIC, metric, &listing->problem)))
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
