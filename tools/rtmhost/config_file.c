/* Reads the configuration file a line at a time. A line's first word chooses its parser. */
#include "config_file.h"

#include <string.h>
#include <wchar.h>

#include "../common/input.h"
#include "../common/output.h"
#include "../common/route.h"
#include "../common/wide.h"
#include "addresses.h"
#include "loader.h"

enum {
    MAX_COMPLAINTS = 20
};

struct parser {
    struct config *config;
    wchar_t folder[PATH_SIZE];
    struct line_reader reader;
    struct words words;
    struct problem problem;

    /* What data lines belong to: the interface if there is one, else the protocol. */
    struct protocol_config *protocol;
    struct interface_config *interface;
    struct protocol_config rejected; /* takes the lines under a bad `protocol` line */
};

static bool has_words(struct parser *parser, size_t count, const char *form)
{
    return parser->words.count == count || fail(&parser->problem, "expected '%s'", form);
}

static bool is_in_protocol(struct parser *parser)
{
    return parser->protocol ||
           fail(&parser->problem, "'%s' belongs under a 'protocol' line", parser->words.at[0]);
}

/* A path may hold spaces and commas, so it runs to its closing quote or to the comment. */
static bool read_path(struct parser *parser, char path[MAX_LINE + 1])
{
    const char *start = &parser->reader.line[parser->words.at[2] - parser->words.storage];
    const bool quoted = start[-1] == '"';
    size_t length = strcspn(start, quoted ? "\"" : "#");

    if (quoted) {
        if (start[length] != '"')
            return fail(&parser->problem, "the DLL's name has no closing quote");

        const char *rest = skip_blanks(&start[length + 1]);
        if (*rest != '\0' && *rest != '#')
            return fail(&parser->problem, "unexpected '%.60s' after the DLL's name", rest);
    }
    while (!quoted && (is_blank(start[length - 1]) || strchr(";,", start[length - 1])))
        length--;
    memcpy(path, start, length);
    path[length] = '\0';
    return true;
}

static bool parse_protocol(struct parser *parser)
{
    const struct words *words = &parser->words;
    const enum family family = word_is(words->at[0], "protocol6") ? FAMILY_IPV6 : FAMILY_IPV4;
    char path[MAX_LINE + 1];
    uint32_t id = 0;

    parser->protocol = &parser->rejected;
    parser->interface = NULL;
    if (words->count < 2)
        return fail(&parser->problem, "expected '%s ID [DLL]'", words->at[0]);
    if (!parse_protocol_id(words->at[1], &id, &parser->problem))
        return false;

    struct protocol_config *protocol =
        config_add_protocol(parser->config, family, id, &parser->problem);
    if (!protocol)
        return false;
    if (protocol->in_file)
        return fail(&parser->problem, "%s %s is given twice", words->at[0], words->at[1]);
    protocol->in_file = true;
    parser->protocol = protocol;
    if (words->count == 2 || protocol->dll[0] != L'\0')
        return true;
    return read_path(parser, path) &&
           loader_locate(path, parser->folder, protocol->dll, &parser->problem);
}

static bool parse_interface(struct parser *parser)
{
    struct interface_name name;

    if (!is_in_protocol(parser) || !has_words(parser, 2, "interface NAME") ||
        !interface_name_parse(parser->words.at[1], &name, &parser->problem))
        return false;
    for (size_t i = 0; i < parser->protocol->interfaces.count; i++) {
        if (strcmp(parser->protocol->interfaces.at[i].name.text, name.text) == 0 &&
            parser->protocol != &parser->rejected)
            return fail(&parser->problem, "interface %s is given twice", name.text);
    }
    parser->interface = LIST_ADD(&parser->protocol->interfaces);
    parser->interface->name = name;
    parser->interface->origin = word_is(name.text, "*") ? ORIGIN_WILDCARD : ORIGIN_FILE;
    return true;
}

static bool parse_autostatic(struct parser *parser)
{
    if (!parser->interface)
        return fail(&parser->problem, "'autostatic' belongs under an 'interface' line");
    parser->interface->autostatic = true;
    return has_words(parser, 1, "autostatic");
}

static bool append_hex(const char *word, struct bytes *info, struct problem *problem)
{
    const size_t digits = strspn(word, "0123456789abcdefABCDEF");

    if (word[digits] != '\0' || digits % 2 != 0)
        return fail(problem, "'%.60s' is not pairs of hex digits, such as 01 or 01ff", word);
    for (; *word != '\0'; word += 2) {
        const char pair[] = {word[0], word[1], '\0'};
        *LIST_ADD(info) = (uint8_t)strtoul(pair, NULL, 16);
    }
    return true;
}

static bool append_dword(const char *word, struct bytes *info, struct problem *problem)
{
    struct prefix address;
    uint32_t value = 0;

    if (strchr(word, '.') && !strchr(word, ':')) {
        if (!address_parse(word, &address, problem))
            return false;
        value = ipv4_bits(&address);
    } else if (!parse_dword(word, "a DWORD", &value, problem)) {
        return false;
    }
    bytes_append(info, &value, sizeof value);
    return true;
}

static bool parse_data(struct parser *parser)
{
    const struct words *words = &parser->words;
    const bool is_hex = word_is(words->at[0], "bytes");

    if (!is_in_protocol(parser))
        return false;
    if (words->count == 1)
        return fail(&parser->problem, "'%s' needs values after it", words->at[0]);

    struct bytes *info = parser->interface ? &parser->interface->info : &parser->protocol->info;
    for (size_t i = 1; i < words->count; i++) {
        if (!(is_hex ? append_hex : append_dword)(words->at[i], info, &parser->problem))
            return false;
    }
    return true;
}

static bool set_route_attribute(struct static_route *route, enum attribute attribute,
                                const char *value, struct problem *problem)
{
    switch (attribute) {
    case ATTRIBUTE_GATEWAY:
        return address_parse(value, &route->gateway, problem);
    case ATTRIBUTE_INTERFACE:
        return interface_name_parse(value, &route->interface, problem);
    case ATTRIBUTE_METRIC:
        return parse_number(value, "the metric", UINT32_MAX, &route->metric, problem);
    case ATTRIBUTE_PREFERENCE:
        route->has_preference = true;
        return parse_number(value, "the preference", UINT32_MAX, &route->preference, problem);
    default:
        return parse_protocol_id(value, &route->protocol, problem) &&
               (is_static_protocol(route->protocol) ||
                fail(problem,
                     "a route's protocol is static, static-non-dod, autostatic or netmgmt"));
    }
}

static bool parse_route_attributes(struct parser *parser, size_t next, struct static_route *route)
{
    const struct words *words = &parser->words;
    uint32_t given = 0;

    while (next < words->count) {
        const char *keyword = words->at[next++];
        const enum attribute attribute =
            word_is(keyword, "dev") ? ATTRIBUTE_INTERFACE : attribute_named(keyword);

        if (word_is(keyword, "blackhole")) {
            route->blackhole = true;
            continue;
        }
        if (attribute == ATTRIBUTE_NONE)
            return fail(&parser->problem,
                        "expected via, if, metric, preference, protocol or blackhole, not '%.60s'",
                        keyword);
        if (given & attribute)
            return fail(&parser->problem, "'%s' is given twice", keyword);
        if (next == words->count)
            return fail(&parser->problem, "'%s' needs a value after it", keyword);
        if (!set_route_attribute(route, attribute, words->at[next++], &parser->problem))
            return false;
        given |= attribute;
    }
    if (!(given & ATTRIBUTE_GATEWAY))
        route->gateway = unspecified_address(route->dest.family);
    return true;
}

static bool parse_route(struct parser *parser)
{
    struct static_route route = {.protocol = PROTO_IP_NT_STATIC, .metric = 1};
    struct problem *problem = &parser->problem;
    size_t next = 1;

    if (!route_parse_prefix(&parser->words, &next, &route.dest, problem) ||
        !parse_route_attributes(parser, next, &route))
        return false;
    if (word_is(parser->words.at[1], "default"))
        route.dest.family = route.gateway.family;

    const bool has_interface = route.interface.text[0] != '\0';
    if (route.gateway.family != route.dest.family)
        return fail(problem, "the prefix and the gateway must be both IPv4 or both IPv6");
    if (route.blackhole == (has_interface || !is_unspecified(&route.gateway)))
        return fail(problem, "a route needs 'via' or 'if', or else 'blackhole' alone");
    if (is_ipv6_link_local(&route.gateway) && !has_interface)
        return fail(problem, "a link-local gateway needs 'if NAME'");
    *LIST_ADD(&parser->config->routes) = route;
    return true;
}

static bool parse_preference(struct parser *parser)
{
    struct preference *preference = LIST_ADD(&parser->config->preferences);

    return has_words(parser, 3, "preference ID NUMBER") &&
           parse_protocol_id(parser->words.at[1], &preference->protocol, &parser->problem) &&
           parse_number(parser->words.at[2], "the preference", UINT32_MAX, &preference->value,
                        &parser->problem);
}

static bool parse_router_id(struct parser *parser)
{
    struct prefix address;

    if (!has_words(parser, 2, "router-id ADDRESS") ||
        !address_parse(parser->words.at[1], &address, &parser->problem))
        return false;
    if (address.family != FAMILY_IPV4 || is_unspecified(&address))
        return fail(&parser->problem, "a router id is an IPv4 address other than 0.0.0.0");
    if (parser->config->router_id != 0)
        return fail(&parser->problem, "'router-id' is given twice");
    parser->config->router_id = ipv4_bits(&address);
    return true;
}

static bool parse_line(struct parser *parser)
{
    static const struct {
        const char *keywords;
        bool (*parse)(struct parser *parser);
    } statements[] = {
        {"protocol protocol6", parse_protocol},
        {"interface", parse_interface},
        {"bytes dwords", parse_data},
        {"autostatic", parse_autostatic},
        {"route", parse_route},
        {"preference", parse_preference},
        {"router-id", parse_router_id},
    };

    words_split(parser->reader.line, &parser->words);
    if (parser->words.count == 0)
        return true;
    for (size_t i = 0; i < COUNT_OF(statements); i++) {
        if (word_is_among(parser->words.at[0], statements[i].keywords))
            return statements[i].parse(parser);
    }
    return fail(&parser->problem,
                "expected protocol, protocol6, interface, bytes, dwords, autostatic, route, "
                "preference or router-id, not '%.60s'",
                parser->words.at[0]);
}

static bool parse_lines(struct parser *parser, const char *name)
{
    size_t complaints = 0;
    enum line_status status = LINE_READ;

    while (status != LINE_UNREADABLE &&
           (status = line_reader_next(&parser->reader, &parser->problem)) != LINE_END) {
        if (status == LINE_READ && parse_line(parser))
            continue;
        if (complaints++ == MAX_COMPLAINTS) {
            message("%s: giving up after %d bad lines", name, MAX_COMPLAINTS);
            break;
        }
        message_at(name, parser->reader.number, parser->problem.text);
    }
    return complaints == 0;
}

bool config_file_read(const wchar_t *path, struct config *config)
{
    static struct parser parser;
    const struct narrow name = to_narrow(path);
    struct input input;
    wchar_t *last_part = NULL;

    memset(&parser, 0, sizeof parser);
    parser.config = config;
    if (!input_open(&input, path, &parser.problem)) {
        message("rtmhost: %s: %s", name.text, parser.problem.text);
        return false;
    }
    if (GetFullPathNameW(path, PATH_SIZE, parser.folder, &last_part) < PATH_SIZE && last_part)
        *last_part = L'\0';
    line_reader_start(&parser.reader, &input.source);

    const bool faultless = parse_lines(&parser, name.text);
    input_close(&input);
    protocol_config_free(&parser.rejected);
    return faultless;
}
