/*
 * The output of `netsh interface ipv4 show route`, and of the same for ipv6. Its words are
 * translated, so rows are known by shape:
 *
 *     PUBLISH TYPE METRIC PREFIX INDEX GATEWAY-OR-INTERFACE-NAME
 */
#include <string.h>

#include "listing.h"

/* Returns 0 if the line is no row. */
static size_t find_prefix(const struct words *words)
{
    size_t i = 0;

    while (i < words->count && !resembles_address(words->at[i]))
        i++;
    return i >= 3 && i + 2 < words->count && !is_digit(*words->at[0]) &&
                   strchr(words->at[i], '/') && word_is_number(words->at[i + 1])
               ? i
               : 0;
}

static bool claims(const struct listing *listing)
{
    const struct words *words = &listing->words;

    if (words->count < 6 || is_digit(*words->at[0]))
        return false;

    const size_t prefix = find_prefix(words);
    if (prefix == 0)
        return word_is(words->at[4], "idx") && !names_an_address(words);
    return listing->format != &script_format &&
           (listing->format == &netsh_show_format || word_is_number(words->at[prefix - 1]));
}

static bool read_line(struct listing *listing)
{
    const struct words *words = &listing->words;
    const size_t prefix = find_prefix(words);
    struct route route = {0};

    if (prefix == 0)
        return true;

    /* The persistent store has a word such as "Default" for a metric that was not given. */
    const char *metric = words->at[prefix - 1];
    const char *gateway = words->at[prefix + 2];
    const bool has_gateway =
        resembles_address(gateway) && (is_digit(*gateway) || strchr(gateway, ':'));

    route.metric = NETSH_DEFAULT_METRIC;
    route.given = ATTRIBUTE_METRIC;
    if (!prefix_parse(words->at[prefix], &route.prefix, &listing->problem) ||
        (strpbrk(metric, "0123456789") &&
         !route_set(&route, ATTRIBUTE_METRIC, metric, &listing->problem)) ||
        !route_set(&route, ATTRIBUTE_INTERFACE, words->at[prefix + 1], &listing->problem))
        return false;
    return (!has_gateway || listing_gateway(listing, gateway, &route.paths[0])) &&
           listing_keep(listing, &route) && listing_add_path(listing, route.paths[0]);
}

const struct format netsh_show_format = {
    .name = "netsh's show route", .claims = claims, .read = read_line, .has_headings = true};
