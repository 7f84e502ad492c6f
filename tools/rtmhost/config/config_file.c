/* Reads the configuration file a line at a time. A line's first word chooses its parser. */
#include "rtmhost/config/config_file.h"

#include <inttypes.h>
#include <string.h>
#include <wchar.h>

#include "common/input.h"
#include "lib/net/route.h"
#include "lib/text/wide.h"
#include "rtmhost/base/log.h"
#include "rtmhost/config/loader.h"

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
static bool read_path(struct parser *parser, char path[UTF8_LINE_SIZE])
{
    const char *line = parser->reader.line;
    const size_t offset = (size_t)(parser->words.at[2] - parser->words.storage);
    const char *start = line + offset;
    size_t length = strcspn(start, "#");

    if (line[offset - 1] == '"')
        return parse_quoted(&line[offset - 1], "the DLL's name", path, &parser->problem);
    while (is_blank(start[length - 1]) || strchr(";,", start[length - 1]))
        length--;
    memcpy(path, start, length);
    path[length] = '\0';
    return true;
}

static bool parse_protocol(struct parser *parser)
{
    const struct words *words = &parser->words;
    const enum family family = word_is(words->at[0], "protocol6") ? FAMILY_IPV6 : FAMILY_IPV4;
    char path[UTF8_LINE_SIZE];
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
    if (protocol->line != 0)
        return fail(&parser->problem, "%s %s is given twice", words->at[0], words->at[1]);
    protocol->line = parser->reader.number;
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
    parser->interface = ARRAY_ADD(&parser->protocol->interfaces);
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

static bool append_hex(const char *word, struct bytes *block)
{
    for (; *word != '\0'; word += 2) {
        if (!parse_hex_byte(word, ARRAY_ADD(block)))
            return false;
    }
    return true;
}

static bool append_dword(const char *word, struct bytes *block)
{
    struct problem unused;
    struct prefix address;
    uint32_t value = 0;

    if (strchr(word, '.') && !strchr(word, ':')) {
        if (!address_parse(word, &address, &unused))
            return false;
        value = ipv4_bits(&address);
    } else if (!parse_number_or_hex(word, "a DWORD", &value, &unused)) {
        return false;
    }
    bytes_append(block, &value, sizeof value);
    return true;
}

/* The data that this line adds to, or NULL. */
static struct data *data_for_line(struct parser *parser, bool is_named)
{
    struct data *data = parser->interface ? &parser->interface->data : &parser->protocol->data;

    if ((is_named ? data->block.count : data->settings.count) > 0 &&
        parser->protocol != &parser->rejected) {
        fail(&parser->problem,
             "named settings cannot be mixed with 'bytes' or 'dwords': see line %" PRIu32,
             data->line);
        return NULL;
    }
    if (data->line == 0)
        data->line = parser->reader.number;
    return data;
}

/* A bad value is counted, not shown: it may be part of a password. */
static bool parse_data(struct parser *parser)
{
    const struct words *words = &parser->words;
    const bool is_hex = word_is(words->at[0], "bytes");

    if (!is_in_protocol(parser))
        return false;
    if (words->count == 1)
        return fail(&parser->problem, "'%s' needs values after it", words->at[0]);

    struct data *data = data_for_line(parser, false);
    for (size_t i = 1; data && i < words->count; i++) {
        if (!(is_hex ? append_hex : append_dword)(words->at[i], &data->block))
            return fail(&parser->problem, "value %zu is not %s", i,
                        is_hex ? "pairs of hex digits, such as 01 or 01ff"
                               : "a 32-bit number or an address, such as 30, 0x1e or 192.0.2.1");
    }
    return data != NULL;
}

static bool parse_setting(struct parser *parser)
{
    if (!parser->protocol)
        return fail(&parser->problem, "expected " STATEMENT_NAMES ", not '%.60s'",
                    parser->words.at[0]);

    struct data *data = data_for_line(parser, true);
    return data &&
           data_add_setting(data, parser->reader.verbatim, parser->reader.number, &parser->problem);
}

static bool check_path(const struct static_route *path, struct problem *problem)
{
    const bool has_interface = path->interface.text[0] != '\0';

    if (path->gateway.family != path->dest.family)
        return fail(problem, "the prefix and the gateway must be both IPv4 or both IPv6");
    if (path->blackhole == (has_interface || !prefix_is_zero(&path->gateway)))
        return fail(problem, "a route needs 'via' or 'if', or else 'blackhole' alone");
    if (is_link_local(&path->gateway) && !has_interface)
        return fail(problem, "a link-local gateway needs 'if NAME'");
    return true;
}

static bool parse_route(struct parser *parser)
{
    struct problem *problem = &parser->problem;
    struct route_names names = {.all = true, .protocol = "static"};
    struct route route;
    uint32_t protocol = 0;

    if (!route_parse(&parser->words, 1, &route, &names, problem) ||
        !parse_protocol_id(names.protocol, &protocol, problem))
        return false;
    if (!is_static_protocol(protocol))
        return fail(problem, "a route's protocol is static, static-non-dod, autostatic or netmgmt");
    if (route.discard == DISCARD_UNREACHABLE)
        return fail(problem, "a static route can drop packets only as a 'blackhole'");
    if (!(route.given & ATTRIBUTE_GATEWAY))
        route.paths[0].gateway = zero_address(route.prefix.family);
    for (size_t i = 0; i <= route.last_path; i++) {
        struct static_route path = {.dest = route.prefix,
                                    .gateway = route.paths[i].gateway,
                                    .protocol = protocol,
                                    .metric = route.given & ATTRIBUTE_METRIC ? route.metric : 1,
                                    .preference = route.preference,
                                    .has_preference = route.given & ATTRIBUTE_PREFERENCE,
                                    .blackhole = route.discard == DISCARD_BLACKHOLE,
                                    .continues = i > 0};

        if (names.interfaces[i] &&
            !interface_name_parse(names.interfaces[i], &path.interface, problem))
            return false;
        if (!check_path(&path, problem))
            return false;
        *ARRAY_ADD(&parser->config->routes) = path;
    }
    return true;
}

static bool parse_preference(struct parser *parser)
{
    struct preference *preference = ARRAY_ADD(&parser->config->preferences);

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
    if (address.family != FAMILY_IPV4 || prefix_is_zero(&address))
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

    words_split(parser->reader.line, DIALECT_PLAIN, &parser->words);
    if (parser->words.count == 0)
        return true;
    for (size_t i = 0; i < COUNT_OF(statements); i++) {
        if (word_is_among(parser->words.at[0], statements[i].keywords))
            return statements[i].parse(parser);
    }
    return parse_setting(parser);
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
            log_line(LOG_ERROR, "%s: giving up after %d bad lines", name, MAX_COMPLAINTS);
            break;
        }
        log_line(LOG_ERROR, "%s:%" PRIu32 ": %s", name, parser->reader.number,
                 parser->problem.text);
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
        log_error("%s: %s", name.text, parser.problem.text);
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
