/* Reads a route from words, and prints it in a form that reads back the same. */
#include "route.h"

#include <inttypes.h>
#include <string.h>

static const struct {
    enum attribute attribute;
    const char *keyword;
} keywords[] = {
    {ATTRIBUTE_GATEWAY, "via"},       {ATTRIBUTE_INTERFACE, "if"},
    {ATTRIBUTE_METRIC, "metric"},     {ATTRIBUTE_PREFERENCE, "preference"},
    {ATTRIBUTE_PROTOCOL, "protocol"},
};

enum attribute attribute_named(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (word_is(word, keywords[i].keyword))
            return keywords[i].attribute;
    }
    return ATTRIBUTE_NONE;
}

bool protocol_name_parse(const char *word, struct protocol_name *name, struct problem *problem)
{
    struct protocol_name parsed = {{0}};

    if (attribute_named(word) != ATTRIBUTE_NONE)
        return fail(problem, "'protocol' needs a name, and '%s' is a keyword", word);
    for (size_t i = 0; word[i] != '\0'; i++) {
        const char c = word[i];
        if (i == PROTOCOL_NAME_SIZE - 1 || !(is_letter(c) || is_digit(c) || c == '-' || c == '_'))
            return fail(problem,
                        "a protocol's name is up to %d letters, digits, '-' or '_', not '%.60s'",
                        PROTOCOL_NAME_SIZE - 1, word);
        parsed.text[i] = to_lower(c);
    }
    *name = parsed;
    return true;
}

bool route_set(struct route *route, enum attribute attribute, const char *value,
               struct problem *problem)
{
    route->given |= attribute;
    switch (attribute) {
    case ATTRIBUTE_GATEWAY:
        return address_parse(value, &route->gateway, problem);
    case ATTRIBUTE_INTERFACE:
        return parse_number(value, "the interface", UINT32_MAX, &route->interface_index, problem);
    case ATTRIBUTE_METRIC:
        return parse_number(value, "the metric", UINT32_MAX, &route->metric, problem);
    case ATTRIBUTE_PREFERENCE:
        return parse_number(value, "the preference", UINT32_MAX, &route->preference, problem);
    default:
        return protocol_name_parse(value, &route->protocol, problem);
    }
}

static bool reject_word(const char *word, struct problem *problem)
{
    if (is_dotted_mask(word))
        return fail(problem, "'%s' is a mask, but the prefix has a length already", word);
    if (is_address(word))
        return fail(problem, "'%s' is not a mask; if it is a gateway, write 'via %s'", word, word);
    return fail(problem, "expected via, if, metric, preference or protocol, not '%.60s'", word);
}

bool route_parse_attributes(const struct words *words, size_t first, struct route *route,
                            struct problem *problem)
{
    for (size_t i = first; i < words->count; i += 2) {
        const char *keyword = words->at[i];
        const enum attribute attribute = attribute_named(keyword);

        if (attribute == ATTRIBUTE_NONE)
            return reject_word(keyword, problem);
        if (route->given & attribute)
            return fail(problem, "'%s' is given twice", keyword);
        if (i + 1 == words->count)
            return fail(problem, "'%s' needs a value after it", keyword);
        if (!route_set(route, attribute, words->at[i + 1], problem))
            return false;
    }
    return true;
}

bool route_parse_prefix(const struct words *words, size_t *next, struct prefix *prefix,
                        struct problem *problem)
{
    if (*next >= words->count)
        return fail(problem, "expected a prefix such as 10.0.0.0/8");

    const char *address = words->at[(*next)++];
    if (word_is(address, "default")) {
        *prefix = (struct prefix){.family = FAMILY_IPV4};
        return true;
    }
    if (*next < words->count && !strchr(address, '/')) {
        const char *following = words->at[*next];
        if (word_is_among(following, "mask netmask /") && *next + 1 < words->count) {
            *next += 2;
            return prefix_parse_masked(address, words->at[*next - 1], prefix, problem);
        }
        if (*following == '/' || is_dotted_mask(following))
            return prefix_parse_masked(address, words->at[(*next)++], prefix, problem);
    }
    return prefix_parse(address, prefix, problem);
}

bool route_parse(const struct words *words, size_t first, struct route *route,
                 struct problem *problem)
{
    size_t next = first;

    *route = (struct route){0};
    if (!route_parse_prefix(words, &next, &route->prefix, problem) ||
        !route_parse_attributes(words, next, route, problem))
        return false;
    if (word_is(words->at[first], "default"))
        route->prefix.family = route->gateway.family;
    return true;
}

bool route_matches(const struct route *route, const struct route *pattern)
{
    const uint32_t given = pattern->given;

    return (!(given & ATTRIBUTE_GATEWAY) || prefix_equal(&route->gateway, &pattern->gateway)) &&
           (!(given & ATTRIBUTE_INTERFACE) || route->interface_index == pattern->interface_index) &&
           (!(given & ATTRIBUTE_METRIC) || route->metric == pattern->metric) &&
           (!(given & ATTRIBUTE_PREFERENCE) || route->preference == pattern->preference) &&
           (!(given & ATTRIBUTE_PROTOCOL) ||
            strcmp(route->protocol.text, pattern->protocol.text) == 0);
}

struct route_text route_to_text(const struct route *route)
{
    struct route_text result = {{0}};
    const size_t size = sizeof result.text;

    memcpy(result.text, prefix_to_text(&route->prefix).text, PREFIX_TEXT_SIZE);
    if (route->given & ATTRIBUTE_GATEWAY)
        text_append(result.text, size, " via %s", address_to_text(&route->gateway).text);
    if (route->given & ATTRIBUTE_INTERFACE)
        text_append(result.text, size, " if %" PRIu32, route->interface_index);
    if (route->given & ATTRIBUTE_METRIC)
        text_append(result.text, size, " metric %" PRIu32, route->metric);
    if (route->given & ATTRIBUTE_PREFERENCE)
        text_append(result.text, size, " preference %" PRIu32, route->preference);
    if (route->given & ATTRIBUTE_PROTOCOL)
        text_append(result.text, size, " protocol %s", route->protocol.text);
    return result;
}
