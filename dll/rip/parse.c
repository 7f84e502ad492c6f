/*
 * The export of rtmsettings.h: turns lines such as "cost 5" into a block, and a block back into
 * lines. Nothing here touches the running router.
 */
#include "rtmsettings.h"
#include "settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(MAX_BLOCK_SIZE <= RTM_SETTINGS_MAX_BLOCK, "a manager has room for any block");

enum {
    PROTOCOL_ID = 8 /* MS_IP_RIP */
};

/* What follows a statement's name. The forms before FORM_PASSWORD set one number. */
enum form {
    FORM_TIME,
    FORM_NUMBER,
    FORM_CHOICE,  /* one keyword, of which the first stands for 1 */
    FORM_CHOICES, /* some keywords, each of which stands for a bit */
    FORM_PASSWORD,
    FORM_KEY,
    FORM_FILTER,
};

struct statement {
    const char *name;
    enum form form;
    size_t field; /* the offset in struct settings of what the statement sets */
    const char *usage;
    const char *keywords[6];
    uint32_t most;  /* of a number, which is at least 1 */
    uint32_t alone; /* the value when nothing follows the name, or 0 if something must */
};

/* The words after a statement's name. */
struct values {
    const char *const *at;
    size_t count;
};

struct writer {
    RTM_SETTINGS_WRITER write;
    void *context;
};

static const char *const algorithms[] = {"md5", "hmac-sha-256", "hmac-sha-1", NULL};
static const char *const directions[] = {"in", "out", NULL};
static const char *const actions[] = {"deny", "permit", NULL};
static const char time_usage[] =
    "expected a whole number and its unit, such as 500ms, 30s, 3m or 1h";

#define SETS(member) .field = offsetof(struct settings, member)

static const struct statement statements[] = {
    {"update", FORM_TIME, SETS(update_ms), time_usage},
    {"timeout", FORM_TIME, SETS(timeout_ms), time_usage},
    {"garbage", FORM_TIME, SETS(garbage_ms), time_usage},
    {"trigger", FORM_TIME, SETS(trigger_ms), time_usage},
    {"announce", FORM_CHOICES, SETS(sources),
     "expected 'announce' and some of rip, connected, static, other and imported",
     .keywords = {"rip", "connected", "static", "other", "imported"}},
    {"log", FORM_CHOICE, SETS(log_level), "expected 'log errors', 'log events' or 'log routes'",
     .keywords = {"errors", "events", "routes"}},
    {"multipath", FORM_NUMBER, SETS(paths),
     "expected 'multipath', alone or with a number of paths from 1 to 8", .most = MAX_PATHS,
     .alone = MAX_PATHS},
    {"graceful-restart", FORM_TIME, SETS(restart_ms), time_usage, .alone = 5000},
    {"mode", FORM_CHOICE, SETS(iface.mode), "expected 'mode active', 'mode listen' or 'mode off'",
     .keywords = {"active", "listen", "off"}},
    {"cost", FORM_NUMBER, SETS(iface.cost), "the cost must be from 1 to 15",
     .most = RIP_INFINITY - 1},
    {"max-routes", FORM_NUMBER, SETS(iface.max_routes),
     "expected 'max-routes' and a number from 1 to 100000000, in plain digits",
     .most = HIGHEST_MAX_ROUTES},
    {"authentication", FORM_CHOICE, SETS(iface.no_auth),
     "expected 'authentication none'; 'password' and 'key' turn it on", .keywords = {"none"}},
    {"password", FORM_PASSWORD, SETS(iface.auth),
     "expected 'password SECRET', with quotes around a secret that has spaces"},
    {"key", FORM_KEY, SETS(iface.auth),
     "expected 'key ID md5 SECRET', 'key ID hmac-sha-1 SECRET' or 'key ID hmac-sha-256 SECRET', "
     "with quotes around a secret "
     "that has spaces"},
    {"filter", FORM_FILTER, SETS(iface.filters),
     "expected 'filter in|out permit|deny PREFIX [ge LENGTH] [le LENGTH]'"},
};

/* `keywords` ends with NULL. */
static bool find_word(const char *word, const char *const *keywords, uint32_t *position)
{
    for (*position = 0; keywords[*position]; ++*position) {
        if (word_is(word, keywords[*position]))
            return true;
    }
    return false;
}

/* A number with no unit is refused: blocks count milliseconds, and other routers count seconds. */
static bool parse_time(const char *word, uint32_t *milliseconds, struct problem *problem)
{
    static const char *const units[] = {"ms", "s", "m", "h", NULL};
    static const uint32_t scales[] = {1, 1000, 60 * 1000, 60 * 60 * 1000};
    char *rest;
    uint32_t unit;

    const uint64_t number = strtoull(word, &rest, 10);
    if (!is_digit(*word) || !find_word(rest, units, &unit))
        return fail(problem, "%s", time_usage);
    if (number > LONGEST_TIMER_MS / scales[unit] || number * scales[unit] < SHORTEST_TIMER_MS)
        return fail(problem, "a time must be from 50ms to 24h");
    *milliseconds = (uint32_t)number * scales[unit];
    return true;
}

static bool parse_password(const char *secret, struct settings *settings, struct problem *problem)
{
    const size_t size = strlen(secret);

    if (size == 0 || size > PASSWORD_SIZE)
        return fail(problem, "a password must have 1 to 16 bytes");
    memcpy(settings->iface.auth.password, secret, size);
    return true;
}

static bool parse_key(const struct statement *statement, struct values values,
                      struct settings *settings, struct problem *problem)
{
    struct key key = {0};

    if (values.count != 3 || !parse_decimal(values.at[0], &key.id) ||
        !find_word(values.at[1], algorithms, &key.algorithm))
        return fail(problem, "%s", statement->usage);
    key.algorithm += KEYED_MD5;
    /* A secret that is too long stays empty, which is refused in the same words. */
    if (strlen(values.at[2]) <= sizeof key.secret)
        key.size = (uint32_t)strlen(values.at[2]);
    memcpy(key.secret, values.at[2], key.size);
    return settings_add_key(settings, &key, problem);
}

static bool parse_rule_prefix(const char *word, struct rule *rule)
{
    const size_t size = strcspn(word, "/");
    char dotted[INET_ADDRSTRLEN] = "";
    struct in_addr address;

    if (word[size] != '/' || size >= sizeof dotted)
        return false;
    memcpy(dotted, word, size);
    if (inet_pton(AF_INET, dotted, &address) != 1)
        return false;
    rule->address = ntohl(address.s_addr);
    return parse_decimal(word + size + 1, &rule->length) && rule->length <= 32;
}

/* Takes "KEYWORD LENGTH" off the front of the values, if they start with that. */
static bool take_bound(struct values *values, const char *keyword, uint32_t *length)
{
    if (values->count < 2 || !word_is(values->at[0], keyword) ||
        !parse_decimal(values->at[1], length))
        return false;
    *values = (struct values){values->at + 2, values->count - 2};
    return true;
}

static bool parse_rule(const struct statement *statement, struct values values,
                       struct settings *settings, struct problem *problem)
{
    struct rule rule = {0};

    if (values.count < 3 || !find_word(values.at[0], directions, &rule.direction) ||
        !find_word(values.at[1], actions, &rule.permit))
        return fail(problem, "%s", statement->usage);
    const bool any = word_is(values.at[2], "any");
    if (!any && !word_is(values.at[2], "default") && !parse_rule_prefix(values.at[2], &rule))
        return fail(problem, "a filter's prefix must be 'any', 'default', or such as 10.0.0.0/8");

    struct values bounds = {values.at + 3, values.count - 3};
    rule.shortest = rule.length;
    rule.longest = take_bound(&bounds, "ge", &rule.shortest) || any ? 32 : rule.length;
    take_bound(&bounds, "le", &rule.longest);
    if (bounds.count > 0)
        return fail(problem, "%s", statement->usage);
    return settings_add_rule(settings, &rule, problem);
}

static bool parse_values(const struct statement *statement, struct values values,
                         struct settings *settings, struct problem *problem)
{
    uint32_t *number = (void *)((char *)settings + statement->field);
    uint32_t position;
    size_t taken = 0;

    if (values.count == 0 && statement->alone != 0) {
        *number = statement->alone;
        return true;
    }
    switch (statement->form) {
    case FORM_TIME:
        if (values.count == 1)
            return parse_time(values.at[0], number, problem);
        break;
    case FORM_NUMBER:
        if (values.count == 1 && parse_decimal(values.at[0], number) && *number >= 1 &&
            *number <= statement->most)
            return true;
        break;
    case FORM_CHOICE:
        if (values.count != 1 || !find_word(values.at[0], statement->keywords, &position))
            break;
        *number = position + 1;
        return true;
    case FORM_CHOICES:
        for (; taken < values.count && find_word(values.at[taken], statement->keywords, &position);
             taken++)
            *number |= 1U << position;
        if (taken > 0 && taken == values.count)
            return true;
        break;
    case FORM_PASSWORD:
        if (values.count == 1)
            return parse_password(values.at[0], settings, problem);
        break;
    case FORM_KEY:
        return parse_key(statement, values, settings, problem);
    case FORM_FILTER:
        return parse_rule(statement, values, settings, problem);
    }
    return fail(problem, "%s", statement->usage);
}

/* `given` has a flag for each statement. */
static bool parse_line(enum scope scope, const RTM_SETTINGS_LINE *line, bool *given,
                       struct settings *settings, struct problem *problem)
{
    for (size_t i = 0; i < COUNT_OF(statements) && line->WordCount > 0; i++) {
        const struct statement *statement = &statements[i];
        const struct values values = {line->Words + 1, line->WordCount - 1};
        const bool for_interfaces = statement->field >= offsetof(struct settings, iface) &&
                                    statement->field < offsetof(struct settings, paths);

        if (!word_is(line->Words[0], statement->name))
            continue;
        if (scope == SCOPE_INTERFACE && !for_interfaces)
            return fail(problem, "this setting is for the whole protocol: put it above the first "
                                 "'interface'");
        if (given[i] && statement->form != FORM_KEY && statement->form != FORM_FILTER)
            return fail(problem, "this setting is given twice");
        given[i] = true;
        return parse_values(statement, values, settings, problem) &&
               settings_check_values(settings, problem);
    }
    return fail(
        problem,
        "RIP has no such setting; it has update, timeout, garbage, trigger, "
        "announce, log, multipath, graceful-restart, mode, cost, max-routes, password, key, "
        "authentication and filter");
}

/* A line that has a secret ends with a NULL word in its place. */
static void write_line(const struct writer *writer, const char *text, bool has_secret)
{
    struct words words;

    words_split(text, DIALECT_PLAIN, &words);
    if (has_secret)
        words.at[words.count++] = NULL;
    writer->write(writer->context,
                  &(RTM_SETTINGS_LINE){.WordCount = (uint32_t)words.count, .Words = words.at});
}

static void describe_number(const struct writer *writer, const struct statement *statement,
                            const struct settings *settings)
{
    const uint32_t number = *(const uint32_t *)((const char *)settings + statement->field);
    char text[100] = "";

    if (number == 0)
        return;
    text_append(text, sizeof text, "%s", statement->name);
    if (statement->form == FORM_NUMBER)
        text_append(text, sizeof text, " %u", number);
    else if (statement->form == FORM_TIME && number % 1000 == 0)
        text_append(text, sizeof text, " %us", number / 1000);
    else if (statement->form == FORM_TIME)
        text_append(text, sizeof text, " %ums", number);
    for (uint32_t i = 0; statement->keywords[i]; i++) {
        if (statement->form == FORM_CHOICE ? number == i + 1 : (number >> i & 1))
            text_append(text, sizeof text, " %s", statement->keywords[i]);
    }
    write_line(writer, text, false);
}

static void describe_filter(const struct writer *writer, const struct filter *filter)
{
    for (const struct rule *rule = filter->rules; rule < filter->rules + filter->count; rule++) {
        char text[100];

        snprintf(text, sizeof text, "filter %s %s %s/%u", directions[rule->direction],
                 actions[rule->permit], address_text(rule->address).text, rule->length);
        if (rule->shortest > rule->length)
            text_append(text, sizeof text, " ge %u", rule->shortest);
        if (rule->longest > rule->length)
            text_append(text, sizeof text, " le %u", rule->longest);
        write_line(writer, text, false);
    }
}

/* An interface inherits when its networks open, so its block never depends on the protocol's. */
static enum scope scope_of(const RTM_SETTINGS_SCOPE *scope)
{
    return scope->Kind == RTM_SETTINGS_INTERFACE ? SCOPE_INTERFACE : SCOPE_PROTOCOL;
}

static int32_t refuse(const struct problem *problem, uint32_t line, RTM_SETTINGS_FAULT *fault)
{
    fault->Line = line;
    snprintf(fault->Message, sizeof fault->Message, "%.*s", (int)sizeof fault->Message - 1,
             problem->text);
    return 0;
}

static int32_t RTM_SETTINGS_CALL parse(const RTM_SETTINGS_SCOPE *scope,
                                       const RTM_SETTINGS_LINE *lines, uint32_t count,
                                       uint8_t *block, uint32_t *size, RTM_SETTINGS_FAULT *fault)
{
    bool given[COUNT_OF(statements)] = {false};
    struct settings settings = {0};
    struct problem problem;
    uint32_t restart_line = 0;

    for (size_t i = 0; i < count; i++) {
        if (!parse_line(scope_of(scope), &lines[i], given, &settings, &problem))
            return refuse(&problem, lines[i].Number, fault);
        if (settings.restart_ms != 0 && restart_line == 0)
            restart_line = lines[i].Number;
    }
    /* The restart time is the only setting that a later line can make wrong, or right. */
    if (!settings_check(&settings, &problem))
        return refuse(&problem, restart_line, fault);
    *size = (uint32_t)block_write(scope_of(scope), &settings, block);
    return 1;
}

static int32_t RTM_SETTINGS_CALL check(const RTM_SETTINGS_SCOPE *scope, const uint8_t *block,
                                       uint32_t size, RTM_SETTINGS_FAULT *fault)
{
    struct settings settings;
    struct problem problem;

    if (!block_read(scope_of(scope), block, size, &settings, &problem))
        return refuse(&problem, 0, fault);
    return 1;
}

static void RTM_SETTINGS_CALL describe(const RTM_SETTINGS_SCOPE *scope, const uint8_t *block,
                                       uint32_t size, RTM_SETTINGS_WRITER write, void *context)
{
    const struct writer writer = {write, context};
    struct settings settings;
    const struct auth *auth = &settings.iface.auth;
    struct problem problem;

    if (!block_read(scope_of(scope), block, size, &settings, &problem))
        return;
    for (size_t i = 0; i < COUNT_OF(statements); i++) {
        if (statements[i].form < FORM_PASSWORD)
            describe_number(&writer, &statements[i], &settings);
    }
    if (auth_has_password(auth))
        write_line(&writer, "password", true);
    for (size_t i = 0; i < auth->key_count; i++) {
        char text[100];

        snprintf(text, sizeof text, "key %u %s", auth->keys[i].id,
                 algorithms[auth->keys[i].algorithm - KEYED_MD5]);
        write_line(&writer, text, true);
    }
    describe_filter(&writer, &settings.iface.filters[FILTER_IN]);
    describe_filter(&writer, &settings.iface.filters[FILTER_OUT]);
}

static const char *RTM_SETTINGS_CALL warn_of_no_interface(const RTM_SETTINGS_SCOPE *scope,
                                                          const uint8_t *block, uint32_t size)
{
    struct settings settings;
    struct problem problem;

    if (!block_read(scope_of(scope), block, size, &settings, &problem) || settings.iface.mode != 0)
        return NULL;
    return "RIP runs on no link, because none is named. Under the protocol, write 'interface NAME' "
           "for each link, or 'interface *' for all";
}

#ifdef _WIN32
__declspec(dllexport)
#endif
    const RTM_PROTOCOL_SETTINGS *RTM_SETTINGS_CALL RtmGetProtocolSettings(uint32_t protocol_id);

const RTM_PROTOCOL_SETTINGS *RTM_SETTINGS_CALL RtmGetProtocolSettings(uint32_t protocol_id)
{
    static const uint8_t all_defaults[IFACE_FIXED_SIZE];
    static const RTM_PROTOCOL_SETTINGS functions = {
        .Version = RTM_SETTINGS_VERSION,
        .Families = RTM_SETTINGS_IPV4,
        .Parse = parse,
        .Check = check,
        .Describe = describe,
        .NamedBlock = all_defaults,
        .NamedBlockSize = sizeof all_defaults,
        .WarnOfNoInterface = warn_of_no_interface,
    };

    return protocol_id == PROTOCOL_ID ? &functions : NULL;
}
