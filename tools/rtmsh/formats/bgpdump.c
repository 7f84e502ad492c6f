/*
 * The output of `bgpdump -m` for a table dump:
 *
 *     TABLE_DUMP2|TIME|B|PEER|PEER-AS|PREFIX|AS-PATH|ORIGIN|NEXT-HOP|...
 *
 * The length of the AS path becomes the metric. A collector lists each prefix once for each of its
 * dozens of peers, side by side, so only the first of the shortest is kept.
 */
#include <stdio.h>
#include <string.h>

#include "listing.h"

enum field {
    FIELD_KIND = 2,
    FIELD_PEER = 3,
    FIELD_PREFIX = 5,
    FIELD_PATH = 6,
    FIELD_NEXT_HOP = 8,
};

/* A spreadsheet saves the file with a separator of its own. */
static const char separators[] = "|,;\t";

static bool claims(const struct listing *listing)
{
    const char *first = listing->words.at[0];

    return (strncmp(first, "TABLE_DUMP", 10) == 0 || strncmp(first, "BGP4MP", 6) == 0) &&
           strpbrk(listing->line, separators);
}

/* As BGP counts: a set {1,2} is one, and a confederation's (1 2) or [1,2] is none. */
static uint32_t path_length(const char *path)
{
    uint32_t length = 0;

    while (*(path = skip_blanks(path)) != '\0') {
        const bool is_internal = *path == '(' || *path == '[';

        length += !is_internal;
        path += strcspn(path, is_internal ? ")]" : " \t");
        path += *path != '\0';
    }
    return length;
}

/* BGP ignores the bits past a prefix's length, and some peers do set them. */
static bool read_prefix(const char *text, struct prefix *prefix, struct problem *problem)
{
    const char *slash = strchr(text, '/');
    char address[PREFIX_TEXT_SIZE];
    uint32_t length = 0;

    if (!slash)
        return fail(problem, "expected a prefix, not '%.60s'", text);
    (void)snprintf(address, sizeof address, "%.*s", (int)(slash - text), text);
    if (!address_parse(address, prefix, problem) ||
        !parse_number(slash + 1, "the prefix length", prefix->length, &length, problem))
        return false;
    *prefix = prefix_cut(*prefix, (uint8_t)length);
    return true;
}

static bool keep_if_shortest(struct listing *listing, const struct route *route)
{
    const struct route *latest = &listing->latest.route;

    if (listing->format == &bgpdump_format && listing->has_latest &&
        prefix_equal(&latest->prefix, &route->prefix)) {
        listing_note(listing, "kept only the shortest AS path to this prefix");
        if (latest->metric <= route->metric)
            return true;
        listing->has_latest = false;
    }
    return listing_keep(listing, route) && listing_add_path(listing, route->paths[0]);
}

static bool read_line(struct listing *listing)
{
    split_cells(listing->line, *strpbrk(listing->line, separators), &listing->words);

    const char *const *fields = listing->words.at;
    const size_t count = listing->words.count;
    /* -p adds a field before the time, and ADD-PATH one after the prefix. */
    const size_t shift = count > FIELD_KIND && !word_is(fields[FIELD_KIND], "b");
    const size_t later = shift + (ends_with(fields[0], "_AP"));
    struct route route = {.given = ATTRIBUTE_METRIC};

    if (count > FIELD_KIND + shift && !word_is(fields[FIELD_KIND + shift], "b")) {
        listing->hopeless = true;
        return fail(&listing->problem, "these are BGP updates; 'load' needs the dump of a table");
    }
    if (count <= FIELD_NEXT_HOP + later + listing->line_is_cut) {
        listing->hopeless = true;
        return fail(&listing->problem, "the next hop is missing; use 'bgpdump -m', not -M");
    }

    /* With these addresses bgpdump says that there is no next hop, as in a peer's own route. */
    const char *next_hop = fields[FIELD_NEXT_HOP + later];
    if (word_is_among(next_hop, "255.255.255.255 0.0.0.0 ::"))
        next_hop = fields[FIELD_PEER + shift];
    route.metric = path_length(fields[FIELD_PATH + later]);
    return read_prefix(fields[FIELD_PREFIX + shift], &route.prefix, &listing->problem) &&
           listing_gateway(listing, next_hop, &route.paths[0]) && keep_if_shortest(listing, &route);
}

const struct format bgpdump_format = {.name = "bgpdump -m", .claims = claims, .read = read_line};
