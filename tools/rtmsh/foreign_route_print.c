/*
 * The output of Windows' `route print`. Its headings are translated, so rows are known by shape:
 *
 *     DESTINATION MASK GATEWAY INTERFACE-ADDRESS METRIC      active IPv4
 *     DESTINATION MASK GATEWAY METRIC                        persistent IPv4
 *     INTERFACE METRIC PREFIX GATEWAY                        IPv6
 */
#include "foreign.h"

#include <string.h>

enum {
    RULER_WIDTH = 75
};

static bool begins_with_words(const struct words *words, const char *first, const char *second)
{
    return words->count >= 2 && word_is(words->at[0], first) && word_is(words->at[1], second);
}

bool route_print_begins(const struct words *words)
{
    return strspn(words->at[0], "=") == RULER_WIDTH ||
           begins_with_words(words, "interface", "list") ||
           begins_with_words(words, "active", "routes:") ||
           begins_with_words(words, "network", "destination") ||
           (begins_with_words(words, "if", "metric") && words->count == 5);
}

bool route_print_is_heading(const struct words *words)
{
    const char *first = words->at[0];
    const size_t digits = strspn(first, "0123456789");
    const bool lists_interface = digits > 0 && strncmp(&first[digits], "...", 3) == 0;

    return lists_interface || !could_be_route(words);
}

static bool is_ipv6_row(const struct words *words)
{
    return words->count >= 3 && word_is_number(words->at[0]) && word_is_number(words->at[1]);
}

bool route_print_is_row(const struct words *words)
{
    return is_ipv6_row(words) || (words->count >= 4 && is_address(words->at[1]) &&
                                  attribute_named(words->at[2]) == ATTRIBUTE_NONE);
}

/* "On-link" is translated too, sometimes as two words. */
bool route_print_parse_gateway(const struct words *words, size_t first, size_t end,
                               struct route *route, struct problem *problem)
{
    for (size_t i = first; i < end; i++) {
        if (!strpbrk(words->at[i], "0123456789:"))
            continue;
        if (end - first > 1)
            return fail(problem, "expected one gateway in this row of 'route print'");
        return route_set(route, ATTRIBUTE_GATEWAY, words->at[i], problem);
    }
    return true;
}

static bool parse_ipv4_row(const struct words *words, struct route *route,
                           struct omissions *omissions, struct problem *problem)
{
    const char *metric = words->at[words->count - 1];
    size_t gateway_end = words->count - 1;
    const bool active = gateway_end > 3 && is_address(words->at[gateway_end - 1]);

    if (active) {
        omissions_add(omissions, "interface addresses");
        gateway_end--;
    }
    /* A persistent route may have "Default" for a metric. */
    return prefix_parse_masked(words->at[0], words->at[1], &route->prefix, problem) &&
           route_print_parse_gateway(words, 2, gateway_end, route, problem) &&
           ((!active && !strpbrk(metric, "0123456789")) ||
            route_set(route, ATTRIBUTE_METRIC, metric, problem));
}

bool route_print_parse_row(const struct words *words, struct route *route, bool *wrapped,
                           struct omissions *omissions, struct problem *problem)
{
    *route = (struct route){0};
    *wrapped = words->count == 3;
    if (!is_ipv6_row(words))
        return parse_ipv4_row(words, route, omissions, problem);
    return route_set(route, ATTRIBUTE_INTERFACE, words->at[0], problem) &&
           route_set(route, ATTRIBUTE_METRIC, words->at[1], problem) &&
           prefix_parse(words->at[2], &route->prefix, problem) &&
           route_print_parse_gateway(words, 3, words->count, route, problem);
}
