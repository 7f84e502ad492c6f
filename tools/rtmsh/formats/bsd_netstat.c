/*
 * The output of `netstat -rn` on macOS and the BSDs:
 *
 *     DESTINATION GATEWAY FLAGS [REFS USE MTU PRIO] INTERFACE [EXPIRE]
 *
 * A network may be cut short, as in 10.64/10 or 192.168.12. A route that is on the link has the
 * link, or a hardware address, for a gateway.
 */
#include <stdio.h>
#include <string.h>

#include "listing.h"

/* In the plain dialect the '#' of link#4, or of FreeBSD's heading Nhop#, would start a comment. */
static void split_line(const struct listing *listing, struct words *words)
{
    words_split(listing->line, DIALECT_WINDOWS, words);
}

static bool is_header(const struct listing *listing)
{
    struct words headings;
    const struct words *words = &headings;

    if (!word_is(listing->words.at[0], "destination"))
        return false;
    split_line(listing, &headings);
    return words->count >= 4 && word_is(words->at[1], "gateway") &&
           word_is(words->at[2], "flags") && has_word(words, "netif iface interface") &&
           !has_word(words, "metric mask netmask genmask") && !strpbrk(listing->line, ",;");
}

static bool split_row(const struct listing *listing, struct words *row)
{
    split_line(listing, row);
    return row->count >= 4 && could_be_route(row) && is_letter(*row->at[2]) &&
           !strpbrk(row->at[2], ".:") && !word_is_among(row->at[1], "via dev proto protocol");
}

static bool claims(const struct listing *listing)
{
    const struct words *words = &listing->words;
    struct words row;

    if (listing->format == &bsd_netstat_format && split_row(listing, &row))
        return true;
    return !is_digit(*words->at[0]) &&
           (is_header(listing) ||
            (words->count == 1 && word_is_among(words->at[0], "internet: internet6:")));
}

static bool read_heading(struct listing *listing)
{
    const struct words *words = &listing->words;
    struct bsd_state *state = &listing->bsd;

    state->has_row = false;
    if (words->count == 1) {
        state->knows_family = true;
        state->has_header = false;
        state->family = word_is(words->at[0], "internet:") ? FAMILY_IPV4 : FAMILY_IPV6;
        return true;
    }

    const size_t link = find_word(words, 0, "netif iface interface");
    state->knows_family &= !state->has_header;
    state->has_header = true;
    state->has_priority = has_word(words, "prio");
    /* A locked MTU has a letter after it, so where the MTU is shown, count from the end. */
    state->interface_column = link == words->count - 1 && link > 3 ? 0 : link;
    return true;
}

static bool read_destination(struct listing *listing, bool is_host, struct prefix *prefix)
{
    const char *word = listing->words.at[0];
    const char *slash = strchr(word, '/');
    char text[MAX_LINE + 16];
    int octets = 1;

    (void)snprintf(text, sizeof text, "%.*s", (int)strcspn(word, "%/"), word);
    for (const char *at = text; *at != '\0'; at++)
        octets += *at == '.';
    if (!slash && !is_host && ends_with(text, ".0") && octets == IPV4_BYTES)
        return fail(&listing->problem, "'%.60s' is a network, but has no length", word);
    if (is_made_of(text, "0123456789.") && octets < IPV4_BYTES) {
        text_append(text, sizeof text, "%s", &".0.0.0"[2 * (octets - 1)]);
        if (!slash)
            text_append(text, sizeof text, "/%d", 8 * octets);
    }
    text_append(text, sizeof text, "%s", slash ? slash : "");
    return prefix_parse(text, prefix, &listing->problem);
}

/*
 * A multipath route has a row for each path. OpenBSD marks those with P, and FreeBSD does not. But
 * a prefix with a zone, such as fe80::%em0/64, is another destination on each link.
 */
static bool continues_route(const struct listing *listing, const struct route *route)
{
    const struct route *latest = &listing->latest.route;

    return listing->bsd.has_row && listing->has_latest && !latest->discard &&
           !strchr(listing->words.at[0], '%') && prefix_equal(&latest->prefix, &route->prefix) &&
           latest->preference == route->preference;
}

static bool has_path(const struct route *route, const struct nexthop *path)
{
    for (size_t i = 0; i <= route->last_path; i++) {
        if (nexthop_equal(&route->paths[i], path))
            return true;
    }
    return false;
}

static bool read_row(struct listing *listing)
{
    const struct words *row = &listing->words;
    struct bsd_state *state = &listing->bsd;
    const char *flags = row->at[2];
    const size_t link = state->interface_column ? state->interface_column : row->count - 1;
    struct nexthop path = {0};
    struct route route = {0};

    if (!strchr(flags, 'U'))
        return listing_note(listing, "skipped a route that is down");
    if (strchr(flags, 'I'))
        return listing_note(listing, "skipped a route that only serves one interface's sockets");
    if (link >= row->count)
        return fail(&listing->problem, "this row has fewer values than the header has columns");
    path.interface_index = listing_interface(listing, row->at[link]);
    if (strchr(flags, 'G') && !listing_gateway(listing, row->at[1], &path))
        return false;
    route.prefix.family = (uint8_t)(state->knows_family ? state->family : path.gateway.family);
    if (word_is(row->at[0], "0.0.0.0") && !strchr(flags, 'H'))
        route.prefix.family = FAMILY_IPV4;
    else if (!word_is(row->at[0], "default") &&
             !read_destination(listing, strchr(flags, 'H'), &route.prefix))
        return false;
    if (state->has_priority &&
        !route_set(&route, ATTRIBUTE_PREFERENCE, row->at[link - 1], &listing->problem))
        return false;
    if (strpbrk(flags, "BR")) {
        route_set_discard(&route, strchr(flags, 'B') ? DISCARD_BLACKHOLE : DISCARD_UNREACHABLE);
        return listing_keep(listing, &route);
    }

    if (continues_route(listing, &route))
        return has_path(&listing->latest.route, &path)
                   ? listing_note(listing, "skipped a path that its route has already")
                   : listing_add_path(listing, path);
    state->has_row = true;
    return listing_keep(listing, &route) && listing_add_path(listing, path);
}

static bool read_line(struct listing *listing)
{
    return split_row(listing, &listing->words) ? read_row(listing) : read_heading(listing);
}

const struct format bsd_netstat_format = {
    .name = "netstat -rn", .claims = claims, .read = read_line, .has_headings = true};
