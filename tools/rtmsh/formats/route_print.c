/*
 * The output of Windows' `route print`. Its words are translated, so rows are known by shape:
 *
 *     DESTINATION MASK GATEWAY INTERFACE METRIC      active IPv4
 *     DESTINATION MASK GATEWAY METRIC                persistent IPv4
 *     INTERFACE METRIC PREFIX GATEWAY                IPv6, of either kind
 *
 * "On-link" may stand for a gateway, and "Default" for a persistent route's metric, each in any
 * number of words. Of each family, the active routes come first, and each kind has a heading that
 * ends in a colon.
 */
#include <stdlib.h>
#include <string.h>

#include "listing.h"

enum {
    RULER_WIDTH = 75
};

struct route_key {
    struct prefix prefix;
    struct prefix gateway;
};

static bool has_digit(const char *word)
{
    return strpbrk(word, "0123456789") != NULL;
}

static bool begins_with_words(const struct words *words, const char *first, const char *second)
{
    return words->count >= 2 && word_is(words->at[0], first) && word_is_among(words->at[1], second);
}

static bool is_first_heading(const struct words *words)
{
    return strspn(words->at[0], "=") == RULER_WIDTH ||
           begins_with_words(words, "interface", "list") ||
           begins_with_words(words, "active", "routes:") ||
           begins_with_words(words, "network", "destination") ||
           (begins_with_words(words, "if", "metric") && words->count == 5);
}

/* The number is hexadecimal up to XP, and has a space after it up to Vista. */
static bool lists_interface(const struct words *words)
{
    const char *after = words->at[0] + strspn(words->at[0], "0123456789abcdefxABCDEFX");

    if (*after == '\0' && words->count > 1)
        after = words->at[1];
    return is_digit(*words->at[0]) && strncmp(after, "...", 3) == 0;
}

/* XP repeats the default route below the table. */
static bool names_default_gateway(const struct words *words)
{
    return words->count >= 2 && !has_digit(words->at[0]) &&
           ends_with(words->at[words->count - 2], ":") && is_address(words->at[words->count - 1]);
}

static bool is_ipv6_row(const struct words *words)
{
    return words->count >= 3 && word_is_number(words->at[0]) && word_is_number(words->at[1]);
}

static bool is_ipv4_row(const struct words *words)
{
    return words->count >= 4 && is_digit(*words->at[1]) && is_address(words->at[1]) &&
           !has_word(words, "via if metric preference protocol dev");
}

static bool claims(const struct listing *listing)
{
    const struct words *words = &listing->words;
    const char *last = words->at[words->count - 1];

    if (listing->route_print.wrapped_line || lists_interface(words))
        return true;
    if (listing->format == &route_print_format)
        return is_ipv6_row(words) || is_ipv4_row(words) || !could_be_route(words) ||
               names_default_gateway(words);
    if (is_ipv6_row(words))
        return strchr(words->at[2], ':') && strchr(words->at[2], '/');
    if (is_ipv4_row(words))
        return is_dotted_mask(words->at[1]) && words->count < 8 &&
               (word_is_number(last) || (words->count == 4 && word_is(last, "default")));
    return !is_digit(*words->at[0]) && !strpbrk(listing->line, ",;") && is_first_heading(words);
}

static bool enter(struct listing *listing, enum route_print_section section)
{
    struct route_print_state *state = &listing->route_print;

    if (!listing_flush(listing))
        return false;
    if (section != SECTION_PERSISTENT) {
        free(state->active);
        state->active = NULL;
        state->after_ipv4_row = false;
        state->active_start = listing->file->size;
    }
    state->section = section;
    state->section_has_body = state->after_active_row = false;
    return true;
}

static bool read_heading(struct listing *listing)
{
    struct route_print_state *state = &listing->route_print;
    const char *last = listing->words.at[listing->words.count - 1];

    if (has_word(&listing->words, "ipv4 ipv6"))
        return enter(listing, SECTION_UNKNOWN);
    if (ends_with(last, ":") || ends_with(last, "\xEF\xBC\x9A" /* the full-width colon */))
        return enter(listing, state->section == SECTION_ACTIVE && state->section_has_body
                                  ? SECTION_PERSISTENT
                                  : SECTION_ACTIVE);
    state->section_has_body |= *last != '=';
    return true;
}

static int order_keys(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct route_key));
}

static bool sort_active_routes(struct listing *listing)
{
    struct route_print_state *state = &listing->route_print;
    struct route_line line;
    size_t count = 0;

    for (size_t at = state->active_start; route_file_next(listing->file, &at, &line);)
        count++;
    state->active = calloc(count + 1, sizeof *state->active);
    if (!state->active)
        return fail(&listing->problem, "out of memory");
    state->active_count = 0;
    for (size_t at = state->active_start; route_file_next(listing->file, &at, &line);)
        state->active[state->active_count++] =
            (struct route_key){line.route.prefix, line.route.paths[0].gateway};
    qsort(state->active, count, sizeof *state->active, order_keys);
    return true;
}

/* If a persistent route is active, its row among those has the metric that counts. */
static bool keep_row(struct listing *listing, struct nexthop path)
{
    struct route_print_state *state = &listing->route_print;
    /* A gateway that is the interface's own address is shown there as on-link. */
    const struct route_key keys[] = {{state->row.prefix, path.gateway},
                                     {.prefix = state->row.prefix}};

    state->section_has_body = true;
    if (state->section != SECTION_PERSISTENT)
        return listing_keep(listing, &state->row) && listing_add_path(listing, path);
    if (!state->active && !sort_active_routes(listing))
        return false;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (bsearch(&keys[i], state->active, state->active_count, sizeof keys[i], order_keys))
            return true;
    }
    return listing_note(listing, "skipped a persistent route that is not active");
}

static bool read_ipv6_gateway(struct listing *listing, size_t first)
{
    const struct words *words = &listing->words;
    struct nexthop path = listing->route_print.row.paths[0];

    listing->route_print.wrapped_line = 0;
    if (*words->at[first] == '=')
        return fail(&listing->problem, "expected the gateway of the route above");
    for (size_t i = first; i < words->count; i++) {
        if (!strpbrk(words->at[i], "0123456789:"))
            continue;
        if (words->count - first > 1)
            return fail(&listing->problem, "expected one gateway in this row of 'route print'");
        if (!listing_gateway(listing, words->at[i], &path))
            return false;
    }
    return keep_row(listing, path);
}

static bool read_ipv6_row(struct listing *listing, struct route *row)
{
    const struct words *words = &listing->words;
    const struct route_print_state *state = &listing->route_print;
    /* In a part of a listing, nothing else may tell where this family begins. */
    const bool is_first = state->section == SECTION_UNKNOWN || state->after_ipv4_row;

    if ((is_first && !enter(listing, SECTION_ACTIVE)) ||
        !route_set(row, ATTRIBUTE_INTERFACE, words->at[0], &listing->problem) ||
        !route_set(row, ATTRIBUTE_METRIC, words->at[1], &listing->problem) ||
        !prefix_parse(words->at[2], &row->prefix, &listing->problem))
        return false;
    listing->route_print.wrapped_line = listing->number;
    return words->count == 3 || read_ipv6_gateway(listing, 3);
}

static bool read_ipv4_row(struct listing *listing, struct route *row)
{
    const struct words *words = &listing->words;
    struct route_print_state *state = &listing->route_print;
    const size_t last = words->count - 1;
    /* XP gives an interface that has no address as a hexadecimal number. */
    const bool active =
        last > 3 && (has_digit(words->at[last - 1]) || word_is(words->at[last - 1], "ffffffff"));
    const bool on_link =
        !has_digit(words->at[2]) || (active && strcmp(words->at[2], words->at[last - 1]) == 0);
    struct nexthop path = {0};

    for (size_t i = 3; i < last - active; i++) {
        if (has_digit(words->at[i]))
            return fail(&listing->problem, "expected one gateway in this row of 'route print'");
    }
    if (active)
        listing_omit(listing, "interface addresses");
    if (active && state->section != SECTION_ACTIVE && !enter(listing, SECTION_ACTIVE))
        return false;
    /* With no active routes above them, the persistent ones are all that there is to go by. */
    if (!active && state->after_active_row && !enter(listing, SECTION_PERSISTENT))
        return false;
    state->after_active_row = active;
    state->after_ipv4_row = true;
    return prefix_parse_masked(words->at[0], words->at[1], &row->prefix, &listing->problem) &&
           (on_link || listing_gateway(listing, words->at[2], &path)) &&
           ((!active && !has_digit(words->at[last])) ||
            route_set(row, ATTRIBUTE_METRIC, words->at[last], &listing->problem)) &&
           keep_row(listing, path);
}

static bool read_line(struct listing *listing)
{
    struct route *row = &listing->route_print.row;

    if (listing->route_print.wrapped_line)
        return read_ipv6_gateway(listing, 0);
    *row = (struct route){0};
    if (is_ipv6_row(&listing->words))
        return read_ipv6_row(listing, row);
    if (is_ipv4_row(&listing->words))
        return read_ipv4_row(listing, row);
    return lists_interface(&listing->words) || read_heading(listing);
}

static bool finish(struct listing *listing)
{
    if (!listing->route_print.wrapped_line)
        return true;
    listing->number = listing->route_print.wrapped_line;
    return fail(&listing->problem, "the file ends before this route's gateway");
}

const struct format route_print_format = {.name = "route print",
                                          .claims = claims,
                                          .read = read_line,
                                          .finish = finish,
                                          .outlasts_own_form = true};
