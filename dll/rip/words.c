/* Turns lines such as "cost 5" into settings. A line's first word chooses its reader. */
#include "words.h"

#include <string.h>

enum {
    DEFAULT_RESTART_MS = 5000
};

const char *const mode_words[] = {"active", "listen", "off", NULL};
const char *const log_words[] = {"errors", "events", "routes", NULL};
const char *const algorithm_words[] = {"md5", "hmac-sha-256", NULL};
const char *const source_words[] = {"rip", "connected", "static", "other", "imported", NULL};
const char *const direction_words[] = {"in", "out", NULL};
const char *const action_words[] = {"deny", "permit", NULL};

/* The words after a setting's name. */
typedef struct {
    const char *const *at;
    size_t count;
} Values;

/* In any letter case, whatever the locale. */
static bool word_is(const char *word, const char *keyword)
{
    for (; *keyword; word++, keyword++) {
        if ((*word >= 'A' && *word <= 'Z' ? *word - 'A' + 'a' : *word) != *keyword)
            return false;
    }
    return *word == '\0';
}

static bool find_word(const char *word, const char *const *keywords, uint32_t *position)
{
    for (*position = 0; keywords[*position]; ++*position) {
        if (word_is(word, keywords[*position]))
            return true;
    }
    return false;
}

/* Returns what follows the digits, or NULL if there are none or they exceed MOST. */
static const char *read_digits(const char *text, uint32_t most, uint32_t *number)
{
    const size_t digits = strspn(text, "0123456789");
    uint64_t value = 0;

    for (size_t i = 0; i < digits && value <= most; i++)
        value = value * 10 + (uint64_t)(text[i] - '0');
    *number = (uint32_t)value;
    return digits > 0 && value <= most ? text + digits : NULL;
}

static bool read_number(const char *word, uint32_t least, uint32_t most, uint32_t *number)
{
    const char *rest = read_digits(word, most, number);

    return rest && *rest == '\0' && *number >= least;
}

/* A number with no unit is refused: blocks count milliseconds, and other routers seconds. */
static Fault read_time(Values values, uint32_t *milliseconds)
{
    static const char *const units[] = {"ms", "s", "m", "h", NULL};
    static const uint64_t scales[] = {1, 1000, 60 * 1000, 60 * 60 * 1000};
    uint32_t number, unit;

    const char *rest = values.count == 1 ? read_digits(values.at[0], UINT32_MAX, &number) : NULL;
    if (!rest || !find_word(rest, units, &unit))
        return "expected a whole number and its unit, such as 500ms, 30s, 3m or 1h";
    const uint64_t time = number * scales[unit];
    if (time < SHORTEST_TIMER_MS || time > LONGEST_TIMER_MS)
        return "a time must be from 50ms to 24h";
    *milliseconds = (uint32_t)time;
    return NULL;
}

/* For the lists whose first word stands for 1. */
static bool read_choice(Values values, const char *const *keywords, uint32_t *choice)
{
    const bool found = values.count == 1 && find_word(values.at[0], keywords, choice);

    ++*choice;
    return found;
}

static Fault read_update(Values values, Settings *settings)
{
    return read_time(values, &settings->update_ms);
}

static Fault read_timeout(Values values, Settings *settings)
{
    return read_time(values, &settings->timeout_ms);
}

static Fault read_garbage(Values values, Settings *settings)
{
    return read_time(values, &settings->garbage_ms);
}

static Fault read_trigger(Values values, Settings *settings)
{
    return read_time(values, &settings->trigger_ms);
}

static Fault read_restart(Values values, Settings *settings)
{
    settings->restart_ms = DEFAULT_RESTART_MS;
    return values.count == 0 ? NULL : read_time(values, &settings->restart_ms);
}

static Fault read_sources(Values values, Settings *settings)
{
    uint32_t bit;
    size_t i = 0;

    for (; i < values.count && find_word(values.at[i], source_words, &bit); i++)
        settings->sources |= 1U << bit;
    return i > 0 && i == values.count
               ? NULL
               : "expected 'announce' and some of rip, connected, static, other and imported";
}

static Fault read_log(Values values, Settings *settings)
{
    return read_choice(values, log_words, &settings->log_level)
               ? NULL
               : "expected 'log errors', 'log events' or 'log routes'";
}

static Fault read_multipath(Values values, Settings *settings)
{
    settings->paths = MAX_PATHS;
    return values.count == 0 ||
                   (values.count == 1 && read_number(values.at[0], 1, MAX_PATHS, &settings->paths))
               ? NULL
               : "expected 'multipath', alone or with a number of paths from 1 to 8";
}

static Fault read_mode(Values values, Settings *settings)
{
    return read_choice(values, mode_words, &settings->interfaces.mode)
               ? NULL
               : "expected 'mode active', 'mode listen' or 'mode off'";
}

static Fault read_cost(Values values, Settings *settings)
{
    return values.count == 1 &&
                   read_number(values.at[0], 1, RIP_INFINITY - 1, &settings->interfaces.cost)
               ? NULL
               : "the cost must be from 1 to 15";
}

static Fault read_password(Values values, Settings *settings)
{
    Password *password = &settings->interfaces.authentication.password;

    if (values.count != 1)
        return "expected 'password SECRET', with quotes around a secret that has spaces";
    const size_t size = strlen(values.at[0]);
    if (size == 0 || size > sizeof password->bytes)
        return "a password must have 1 to 16 bytes";
    memcpy(password->bytes, values.at[0], size);
    return NULL;
}

static Fault read_key(Values values, Settings *settings)
{
    GivenKey key = {0};

    if (values.count != 3 || !read_number(values.at[0], 0, UINT32_MAX, &key.id) ||
        !read_choice((Values){values.at + 1, 1}, algorithm_words, &key.algorithm))
        return "expected 'key ID md5 SECRET' or 'key ID hmac-sha-256 SECRET', with quotes around "
               "a secret that has spaces";
    const size_t size = strlen(values.at[2]);
    if (size <= sizeof key.secret) { /* else it stays empty, which is refused in the same words */
        key.size = (uint32_t)size;
        memcpy(key.secret, values.at[2], size);
    }
    return settings_add_key(&settings->interfaces, &key);
}

static Fault read_authentication(Values values, Settings *settings)
{
    settings->interfaces.unauthenticated = true;
    return values.count == 1 && word_is(values.at[0], "none")
               ? NULL
               : "expected 'authentication none'; 'password' and 'key' turn it on";
}

/* A byte with a leading zero is refused, because some programs read it as octal. */
static bool read_prefix(const char *text, GivenRule *rule)
{
    for (const char *separator = ".../"; *separator; separator++) {
        uint32_t byte;
        const char *rest = read_digits(text, UINT8_MAX, &byte);

        if (!rest || *rest != *separator || (*text == '0' && rest > text + 1))
            return false;
        rule->address = rule->address << 8 | byte;
        text = rest + 1;
    }
    return read_number(text, 0, 32, &rule->length);
}

/* Takes "KEYWORD LENGTH" off the front of the values, if they start with that. */
static bool take_bound(Values *values, const char *keyword, uint32_t *length)
{
    if (values->count < 2 || !word_is(values->at[0], keyword) ||
        !read_number(values->at[1], 0, UINT32_MAX, length))
        return false;
    *values = (Values){values->at + 2, values->count - 2};
    return true;
}

static Fault read_filter(Values values, Settings *settings)
{
    static const char form[] =
        "expected 'filter in|out permit|deny PREFIX [ge LENGTH] [le LENGTH]'";
    GivenRule rule = {0};

    if (values.count < 3 || !find_word(values.at[0], direction_words, &rule.direction) ||
        !find_word(values.at[1], action_words, &rule.permit))
        return form;
    const bool any = word_is(values.at[2], "any");
    if (!any && !word_is(values.at[2], "default") && !read_prefix(values.at[2], &rule))
        return "a filter's prefix must be 'any', 'default', or such as 10.0.0.0/8";

    Values bounds = {values.at + 3, values.count - 3};
    rule.shortest = rule.length;
    rule.longest = take_bound(&bounds, "ge", &rule.shortest) || any ? 32 : rule.length;
    take_bound(&bounds, "le", &rule.longest);
    return bounds.count > 0 ? form : settings_add_rule(&settings->interfaces, &rule);
}

typedef struct {
    const char *name;
    Fault (*read)(Values values, Settings *settings);
    bool for_interfaces;
    bool repeats;
} Statement;

static const Statement statements[] = {
    {"update", read_update, false, false},
    {"timeout", read_timeout, false, false},
    {"garbage", read_garbage, false, false},
    {"trigger", read_trigger, false, false},
    {"announce", read_sources, false, false},
    {"log", read_log, false, false},
    {"multipath", read_multipath, false, false},
    {"graceful-restart", read_restart, false, false},
    {"mode", read_mode, true, false},
    {"cost", read_cost, true, false},
    {"password", read_password, true, false},
    {"key", read_key, true, true},
    {"authentication", read_authentication, true, false},
    {"filter", read_filter, true, true},
};

enum {
    STATEMENT_COUNT = sizeof statements / sizeof *statements
};

static Fault read_line(Scope scope, const RTM_SETTINGS_LINE *line, bool given[STATEMENT_COUNT],
                       Settings *settings)
{
    for (size_t i = 0; i < STATEMENT_COUNT && line->WordCount > 0; i++) {
        const Statement *statement = &statements[i];

        if (!word_is(line->Words[0], statement->name))
            continue;
        if (scope == SCOPE_INTERFACE && !statement->for_interfaces)
            return "this setting is for the whole protocol: put it above the first 'interface'";
        if (given[i] && !statement->repeats)
            return "this setting is given twice";
        given[i] = true;

        const Fault fault =
            statement->read((Values){line->Words + 1, line->WordCount - 1}, settings);
        return fault ? fault : settings_check_values(settings);
    }
    return "RIP has no such setting; it has update, timeout, garbage, trigger, announce, log, "
           "multipath, graceful-restart, mode, cost, password, key, authentication and filter";
}

Fault words_read(Scope scope, const RTM_SETTINGS_LINE *lines, size_t count, Settings *settings,
                 uint32_t *line)
{
    bool given[STATEMENT_COUNT] = {false};
    uint32_t restart_line = 0;

    *settings = (Settings){0};
    for (size_t i = 0; i < count; i++) {
        const Fault fault = read_line(scope, &lines[i], given, settings);

        *line = lines[i].Number;
        if (fault)
            return fault;
        if (settings->restart_ms != 0 && restart_line == 0)
            restart_line = *line;
    }
    *line = restart_line; /* the only setting that a later line can make wrong, or right */
    return settings_check(settings);
}
