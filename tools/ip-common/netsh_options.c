/* First gives each word to its option, and then reads the values. */
#include "netsh_options.h"

#include <string.h>

struct keyword {
    const char *word; /* NULL ends a list */
    uint32_t value;
};

static const struct keyword protocols[] = {
    {"static", 10006}, {"nondod", 10007}, {"autostatic", 10002}, {"local", 2}, {"netmgmt", 3},
    {"rip", 8},        {"ospf", 13},      {"bgp", 14},           {0}};

/* What an option's value may be. */
struct values {
    const struct keyword *keywords;
    uint32_t most; /* as a number; 0 if it cannot be one */
};

static const struct keyword infinite[] = {{"infinite", NETSH_INFINITE}, {0}};

static const struct values allowed[NETSH_OPTION_COUNT] = {
    [NETSH_METRIC] = {.most = UINT32_MAX - 1},
    [NETSH_PREFERENCE] = {.most = UINT32_MAX},
    [NETSH_VIEW] = {.keywords = (const struct keyword[]){{"both", NETSH_BOTH_VIEWS},
                                                         {"unicast", NETSH_UNICAST},
                                                         {"multicast", NETSH_MULTICAST},
                                                         {0}}},
    [NETSH_SITE_PREFIX_LENGTH] = {.most = 128},
    [NETSH_PUBLISH] = {.keywords =
                           (const struct keyword[]){{"no", 0}, {"age", 1}, {"yes", 1}, {0}}},
    [NETSH_VALID_LIFETIME] = {infinite, UINT32_MAX},
    [NETSH_PREFERRED_LIFETIME] = {infinite, UINT32_MAX},
    [NETSH_STORE] = {.keywords = (const struct keyword[]){{"active", NETSH_ACTIVE},
                                                          {"persistent", NETSH_PERSISTENT},
                                                          {0}}},
    [NETSH_LEVEL] = {.keywords = (const struct keyword[]){{"normal", 0}, {0}}},
    [NETSH_FORWARDING] = {.keywords =
                              (const struct keyword[]){{"enabled", 1}, {"disabled", 0}, {0}}},
    [NETSH_MTU] = {.most = UINT32_MAX - 1},
    [NETSH_INTERFACE_METRIC] = {(const struct keyword[]){{"automatic", NETSH_AUTOMATIC}, {0}},
                                UINT32_MAX - 1},
    [NETSH_STATIC_PROTOCOL] = {.keywords = (const struct keyword[]){{"static", 10006},
                                                                    {"nondod", 10007},
                                                                    {0}}},
    [NETSH_PROTOCOL] = {protocols, UINT32_MAX},
};

const char *netsh_protocol_name(uint32_t protocol)
{
    const struct keyword *each = protocols;

    while (each->word && each->value != protocol)
        each++;
    return each->word;
}

bool is_short_for(const char *word, size_t length, const char *keyword)
{
    for (size_t i = 0; i < length; i++) {
        if (to_lower(word[i]) != keyword[i])
            return false;
    }
    return length > 0;
}

/* Returns the end of the list if there is none. */
static const struct netsh_tag *tag_named(const struct netsh_tag *tag, const char *word)
{
    while (tag->name && !is_short_for(word, strcspn(word, "="), tag->name))
        tag++;
    return tag;
}

static const struct netsh_tag *first_free(const struct netsh_tag *tag,
                                          const struct netsh_command *command)
{
    while (tag->name && (tag->tagged_only || command->given[tag->option]))
        tag++;
    return tag;
}

/* Takes the option at words[*next], and moves past it. NULL means that it has no tag. */
static const char *take_tagged_value(size_t count, const char *const words[], size_t *next)
{
    const char *equals = strchr(words[(*next)++], '=');

    /* There may be blanks on either side of the sign. */
    if (!equals && *next < count && words[*next][0] == '=')
        equals = words[(*next)++];
    if (equals && equals[1] == '\0' && *next < count && !strchr(words[*next], '='))
        return words[(*next)++];
    return equals ? &equals[1] : NULL;
}

static bool sort_words(const struct netsh_tag tags[], bool lenient, size_t count,
                       const char *const words[], struct netsh_command *command,
                       struct problem *problem)
{
    for (size_t next = 0; next < count;) {
        const char *word = words[next];
        const char *value = take_tagged_value(count, words, &next);
        const struct netsh_tag *tag = value ? tag_named(tags, word) : first_free(tags, command);

        if (tag->name && command->given[tag->option])
            return fail(problem, "%s= is repeated", tag->name);
        if (tag->name)
            command->given[tag->option] = value ? value : word;
        else if (!value)
            return fail(problem, "unexpected '%.60s'", word);
        else if (command->context != NETSH_ROUTING_IP && !lenient)
            return fail(problem, "this netsh has no option '%.60s' here", word);
        else if (!command->skipped)
            command->skipped = word;
    }
    return true;
}

static bool read_value(const char *tag, const char *word, const struct values *values,
                       uint32_t *value, struct problem *problem)
{
    char choices[128] = "";

    if (values->most > 0 && (!values->keywords || is_digit(*word)))
        return parse_number(word, tag, values->most, value, problem);
    for (const struct keyword *each = values->keywords; each->word; each++) {
        if (is_short_for(word, strlen(word), each->word)) {
            *value = each->value;
            return true;
        }
        text_append(choices, sizeof choices, "%s%s", *choices ? "|" : "", each->word);
    }
    return fail(problem, "%s must be %s%s, not '%.60s'", tag, choices,
                values->most > 0 ? " or a number" : "", word);
}

static bool check_family(const char *word, const struct prefix *address, enum family family,
                         struct problem *problem)
{
    return address->family == family ||
           fail(problem, "'%.60s' is not IPv%c", word, family == FAMILY_IPV4 ? '4' : '6');
}

static bool read_option(const struct netsh_tag *tag, struct netsh_command *command,
                        struct problem *problem)
{
    const char *word = command->given[tag->option];
    const char *mask = command->given[NETSH_MASK];
    const struct values *values = &allowed[tag->option];

    if (*word == '\0')
        return fail(problem, "%s= needs a value", tag->name);
    if (tag->option == NETSH_PREFIX && !strchr(word, '/'))
        return fail(problem, "the prefix '%.60s' needs a length, as in 10.0.0.0/8", word);
    if (tag->option == NETSH_PREFIX || tag->option == NETSH_DESTINATION) {
        return (mask ? prefix_parse_masked(word, mask, &command->prefix, problem)
                     : prefix_parse(word, &command->prefix, problem)) &&
               check_family(word, &command->prefix, command->family, problem);
    }
    if (tag->option == NETSH_NEXT_HOP) {
        const char *zone; /* it adds nothing to the interface that the command names */

        return address_parse_zoned(word, &command->next_hop, &zone, problem) &&
               check_family(word, &command->next_hop, command->family, problem);
    }
    return (!values->keywords && values->most == 0) ||
           read_value(tag->name, word, values, &command->value[tag->option], problem);
}

bool netsh_read_options(const struct netsh_tag tags[], bool lenient, size_t count,
                        const char *const words[], struct netsh_command *command,
                        struct problem *problem)
{
    if (!sort_words(tags, lenient, count, words, command, problem))
        return false;
    for (const struct netsh_tag *tag = tags; tag->name; tag++) {
        if (tag->required && !command->given[tag->option])
            return fail(problem, "%s= is missing", tag->name);
        if (command->given[tag->option] && !(lenient && tag->option > NETSH_VIEW) &&
            !read_option(tag, command, problem))
            return false;
    }
    return true;
}
