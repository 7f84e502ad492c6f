/* Reads a route from words, and prints it in a form that reads back the same. */
#include "lib/net/route.h"

#include <inttypes.h>
#include <string.h>

enum {
    PATH_ATTRIBUTES = ATTRIBUTE_GATEWAY | ATTRIBUTE_INTERFACE
};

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

enum discard discard_named(const char *word)
{
    if (word_is(word, "blackhole"))
        return DISCARD_BLACKHOLE;
    return word_is_among(word, "unreachable prohibit reject discard") ? DISCARD_UNREACHABLE
                                                                      : DISCARD_NONE;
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
    struct nexthop *path = &route->paths[route->last_path];

    route->given |= attribute;
    switch (attribute) {
    case ATTRIBUTE_GATEWAY:
        return address_parse(value, &path->gateway, problem);
    case ATTRIBUTE_INTERFACE:
        return parse_number(value, "the interface", UINT32_MAX, &path->interface_index, problem);
    case ATTRIBUTE_METRIC:
        return parse_number(value, "the metric", UINT32_MAX, &route->metric, problem);
    case ATTRIBUTE_PREFERENCE:
        return parse_number(value, "the preference", UINT32_MAX, &route->preference, problem);
    default:
        return protocol_name_parse(value, &route->protocol, problem);
    }
}

void route_set_discard(struct route *route, enum discard discard)
{
    route->discard = (uint8_t)discard;
    route->last_path = 0;
    route->paths[0] = (struct nexthop){0};
    route->given &= ~(uint32_t)PATH_ATTRIBUTES;
}

static struct nexthop with_gateway(struct nexthop path, enum family family)
{
    if (path.gateway.length == 0)
        path.gateway = (struct prefix){.family = (uint8_t)family, .length = full_length(family)};
    return path;
}

bool route_add_path(struct route *route, struct nexthop path)
{
    const enum family family = route->prefix.family;

    if (!path_is_empty(&route->paths[0])) {
        path = with_gateway(path, family);
        for (size_t i = 0; i <= route->last_path; i++) {
            const struct nexthop known = with_gateway(route->paths[i], family);
            if (nexthop_equal(&known, &path))
                return true;
        }
        if (route->last_path == MAX_NEXTHOPS - 1)
            return false;
        route->paths[0] = with_gateway(route->paths[0], family);
        route->last_path++;
    }
    route->paths[route->last_path] = path;
    route->given = (route->given & ~(uint32_t)PATH_ATTRIBUTES) |
                   (path.gateway.length != 0 ? ATTRIBUTE_GATEWAY : 0U) |
                   (path.interface_index != 0 ? ATTRIBUTE_INTERFACE : 0U);
    return true;
}

/* A word that names no attribute can only say that the route drops packets. */
static bool take_discard(const char *word, struct route *route, const struct route_names *names,
                         struct problem *problem)
{
    const enum discard discard = discard_named(word);

    if (discard && (!route->discard || route->discard == discard)) {
        route->discard = (uint8_t)discard;
        return true;
    }
    if (is_dotted_mask(word))
        return fail(problem, "'%s' is a mask, but the prefix has a length already", word);
    if (is_address(word))
        return fail(problem, "'%s' is not a mask; if it is a gateway, write 'via %s'", word, word);
    return fail(problem, "expected via, if, metric, preference%s, not '%.60s'",
                names && names->all ? ", protocol or blackhole" : " or protocol", word);
}

static bool start_further_path(struct route *route, struct problem *problem)
{
    if (route->last_path == MAX_NEXTHOPS - 1)
        return fail(problem, "a route has at most %d paths", MAX_NEXTHOPS);
    route->paths[++route->last_path] = (struct nexthop){0};
    route->given &= ~(uint32_t)PATH_ATTRIBUTES;
    return true;
}

/* False if the value is not one of those that are left to the caller. */
static bool leave_as_name(struct route_names *names, const struct route *route, bool is_dev,
                          enum attribute attribute, const char *value)
{
    if (!names || !(names->all || is_dev))
        return false;
    if (attribute == ATTRIBUTE_INTERFACE)
        names->interfaces[route->last_path] = value;
    if (attribute == ATTRIBUTE_PROTOCOL)
        names->protocol = value;
    return attribute == ATTRIBUTE_INTERFACE || attribute == ATTRIBUTE_PROTOCOL;
}

bool route_parse_attributes(const struct words *words, size_t first, struct route *route,
                            struct route_names *names, struct problem *problem)
{
    for (size_t i = first; i < words->count; i++) {
        const char *keyword = words->at[i];
        const bool is_dev = names && word_is(keyword, "dev");
        const enum attribute attribute = is_dev ? ATTRIBUTE_INTERFACE : attribute_named(keyword);

        if (attribute == ATTRIBUTE_NONE) {
            if (!take_discard(keyword, route, names, problem))
                return false;
            continue;
        }
        if ((route->given & attribute) == ATTRIBUTE_GATEWAY && !start_further_path(route, problem))
            return false;
        if (route->given & attribute)
            return fail(problem, "'%s' is given twice", keyword);
        if (++i == words->count)
            return fail(problem, "'%s' needs a value after it", keyword);
        route->given |= attribute;
        if (!leave_as_name(names, route, is_dev, attribute, words->at[i]) &&
            !route_set(route, attribute, words->at[i], problem))
            return false;
    }
    return (names && names->all) || !route->discard || !(route->given & PATH_ATTRIBUTES) ||
           fail(problem, "a route that drops packets has no 'via' or 'if'");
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
                 struct route_names *names, struct problem *problem)
{
    *route = (struct route){0};
    /* `ip route` has the word before the prefix. */
    if (first < words->count && !is_digit(*words->at[first]))
        route->discard = (uint8_t)discard_named(words->at[first]);
    first += route->discard != DISCARD_NONE;

    size_t next = first;
    if (!route_parse_prefix(words, &next, &route->prefix, problem) ||
        !route_parse_attributes(words, next, route, names, problem))
        return false;
    if (word_is(words->at[first], "default"))
        route->prefix.family = route->paths[0].gateway.family;
    return true;
}

/* `if 0` counts where it was given for the only path. */
static bool shows_interface(const struct route *route, size_t path)
{
    return route->paths[path].interface_index != 0 ||
           (route->last_path == 0 && (route->given & ATTRIBUTE_INTERFACE));
}

static bool paths_match(const struct route *route, const struct route *pattern)
{
    if (!(pattern->given & PATH_ATTRIBUTES))
        return true;
    if (route->last_path != pattern->last_path)
        return false;
    for (size_t i = 0; i <= route->last_path; i++) {
        struct nexthop wanted = pattern->paths[i];

        if (wanted.gateway.length == 0)
            wanted.gateway = route->paths[i].gateway;
        if (!shows_interface(pattern, i))
            wanted.interface_index = route->paths[i].interface_index;
        if (!nexthop_equal(&wanted, &route->paths[i]))
            return false;
    }
    return true;
}

bool route_matches(const struct route *route, const struct route *pattern)
{
    const uint32_t given = pattern->given;

    return paths_match(route, pattern) &&
           (!pattern->discard || route->discard == pattern->discard) &&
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
    if (route->discard)
        text_append(result.text, size,
                    route->discard == DISCARD_BLACKHOLE ? " blackhole" : " unreachable");
    for (size_t i = 0; i <= route->last_path; i++) {
        const struct nexthop *path = &route->paths[i];

        if (path->gateway.length != 0)
            text_append(result.text, size, " via %s", address_to_text(&path->gateway).text);
        if (shows_interface(route, i))
            text_append(result.text, size, " if %" PRIu32, path->interface_index);
    }
    if (route->given & ATTRIBUTE_METRIC)
        text_append(result.text, size, " metric %" PRIu32, route->metric);
    if (route->given & ATTRIBUTE_PREFERENCE)
        text_append(result.text, size, " preference %" PRIu32, route->preference);
    if (route->given & ATTRIBUTE_PROTOCOL)
        text_append(result.text, size, " protocol %s", route->protocol.text);
    return result;
}
