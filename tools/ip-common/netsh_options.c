/* Gives each word to its option, and reads the values. */
#include "netsh_options.h"

#include <string.h>

#include "lib/router/block.h"

struct keyword {
    const char *word; /* NULL ends a list */
    uint32_t value;
};

static const struct keyword protocols[] = {KNOWN_PROTOCOLS("nondod"), {0}};

/* What an option's value may be. */
struct values {
    const struct keyword *keywords;
    uint32_t most; /* as a number; 0 if it cannot be one */
};

static const struct keyword infinite[] = {{"infinite", NETSH_INFINITE}, {0}};
static const struct keyword enabled_or_disabled[] = {{"enabled", 1}, {"disabled", 0}, {0}};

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
    [NETSH_DETAIL] = {.keywords = (const struct keyword[]){{"normal", 0}, {"verbose", 1}, {0}}},
    [NETSH_SOURCE] = {.keywords = (const struct keyword[]){{"dhcp", NETSH_DHCP},
                                                           {"static", NETSH_STATIC},
                                                           {0}}},
    [NETSH_GATEWAY_METRIC] = {.most = UINT32_MAX - 1},
    [NETSH_ANYCAST] = {.keywords = (const struct keyword[]){{"unicast", 0}, {"anycast", 1}, {0}}},
    [NETSH_SKIP_AS_SOURCE] = {.keywords = (const struct keyword[]){{"true", 1}, {"false", 0}, {0}}},
    [NETSH_REGISTER] = {.keywords = (const struct keyword[]){{"none", NETSH_REGISTER_NONE},
                                                             {"primary", NETSH_REGISTER_PRIMARY},
                                                             {"both", NETSH_REGISTER_BOTH},
                                                             {0}}},
    [NETSH_VALIDATE] = {.keywords = (const struct keyword[]){{"yes", 1}, {"no", 0}, {0}}},
    [NETSH_POSITION] = {.most = UINT32_MAX},
    [NETSH_CONNECT] = {.keywords =
                           (const struct keyword[]){{"connected", 1}, {"disconnected", 0}, {0}}},
    [NETSH_ROUTER_DISCOVERY] = {.keywords =
                                    (const struct keyword[]){
                                        {"enabled", 1}, {"disabled", 0}, {"dhcp", 2}, {0}}},
    [NETSH_ECN] = {.keywords =
                       (const struct keyword[]){
                           {"ecndisabled", 0}, {"ect1", 1}, {"ect0", 2}, {"application", 3}, {0}}},
    [NETSH_BASE_REACHABLE_TIME] = {.most = UINT32_MAX - 1},
    [NETSH_RETRANSMIT_TIME] = {.most = UINT32_MAX - 1},
    [NETSH_DAD_TRANSMITS] = {.most = UINT32_MAX - 1},
    [NETSH_ROUTER_LIFETIME] = {.most = UINT32_MAX},
    [NETSH_HOP_LIMIT] = {.most = UINT8_MAX},
    [NETSH_ADMIN] = {.keywords = enabled_or_disabled},
    [NETSH_FORWARDING] = {.keywords = enabled_or_disabled},
    [NETSH_ADVERTISE] = {.keywords = enabled_or_disabled},
    [NETSH_NUD] = {.keywords = enabled_or_disabled},
    [NETSH_MANAGED_ADDRESS] = {.keywords = enabled_or_disabled},
    [NETSH_OTHER_STATEFUL] = {.keywords = enabled_or_disabled},
    [NETSH_WEAK_HOST_SEND] = {.keywords = enabled_or_disabled},
    [NETSH_WEAK_HOST_RECEIVE] = {.keywords = enabled_or_disabled},
    [NETSH_IGNORE_DEFAULT_ROUTES] = {.keywords = enabled_or_disabled},
    [NETSH_ADVERTISE_DEFAULT_ROUTE] = {.keywords = enabled_or_disabled},
    [NETSH_WAKE_ON_NEIGHBOUR] = {.keywords = enabled_or_disabled},
    [NETSH_WAKE_ON_MAC] = {.keywords = enabled_or_disabled},
    [NETSH_ADVERTISED_DNS] = {.keywords = enabled_or_disabled},
    [NETSH_DHCP_COEXISTENCE] = {.keywords = enabled_or_disabled},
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

/* Whether the first `length` characters of `word`, and at least one, begin `keyword`. */
static bool is_short_for(const char *word, size_t length, const char *keyword)
{
    for (size_t i = 0; i < length; i++) {
        if (to_lower(word[i]) != keyword[i])
            return false;
    }
    return length > 0;
}

bool netsh_names(const char *word, const char *keyword)
{
    return is_short_for(word, strlen(word), keyword);
}

/* Returns the end of the list if no tag has that name. */
static const struct netsh_tag *tag_named(const struct netsh_tag *tag, const char *word)
{
    const size_t length = strcspn(word, "=");

    while (tag->name && !is_short_for(word, length, tag->name) &&
           !(tag->other_name && is_short_for(word, length, tag->other_name)))
        tag++;
    return tag;
}

/* An address that ends in its length stands for the mask too. */
static const struct netsh_tag *first_free(const struct netsh_tag *tag,
                                          const struct netsh_command *command)
{
    const char *address = command->given[NETSH_ADDRESS];
    const bool has_length = address && strchr(address, '/');

    while (tag->name && (command->given[tag->option] || (tag->option == NETSH_MASK && has_length)))
        tag++;
    return tag;
}

/* Takes the option at words[*next], and moves past it. Returns NULL if it has no tag. */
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

const char *netsh_find_value(size_t count, const char *const words[], const char *tag,
                             size_t position)
{
    const char *untagged = NULL;

    for (size_t next = 0, place = 0; next < count; place++) {
        const char *word = words[next];
        const char *value = take_tagged_value(count, words, &next);

        if (value && is_short_for(word, strcspn(word, "="), tag))
            return value;
        if (!value && place == position)
            untagged = word;
    }
    return untagged;
}

/* Whether one of the words has a tag that fits no option but this one. */
static bool is_claimed(const struct netsh_tag tags[], const struct netsh_tag *tag, size_t count,
                       const char *const words[])
{
    for (size_t next = 0; next < count;) {
        const char *word = words[next];

        if (take_tagged_value(count, words, &next) && tag_named(tags, word) == tag &&
            !tag_named(tag + 1, word)->name)
            return true;
    }
    return false;
}

/*
 * A short tag that fits several options goes to the first that no other word gives. So `in=` is the
 * index on a line that names its interface. `later` are the words after the option.
 */
static const struct netsh_tag *tag_meant(const struct netsh_tag tags[], const char *word,
                                         size_t count, const char *const later[],
                                         const struct netsh_command *command)
{
    const struct netsh_tag *first = tag_named(tags, word);

    if (!first->name || (strcspn(word, "=") == strlen(first->name) &&
                         is_short_for(word, strlen(first->name), first->name)))
        return first;
    for (const struct netsh_tag *tag = first; tag->name; tag = tag_named(tag + 1, word)) {
        if (!command->given[tag->option] && !is_claimed(tags, tag, count, later))
            return tag;
    }
    return first;
}

static bool sort_words(const struct netsh_tag tags[], bool lenient, size_t count,
                       const char *const words[], struct netsh_command *command,
                       struct problem *problem)
{
    for (size_t next = 0; next < count;) {
        const char *word = words[next];
        const char *value = take_tagged_value(count, words, &next);
        const struct netsh_tag *tag =
            value ? tag_meant(tags, word, count - next, &words[next], command)
                  : first_free(tags, command);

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
        if (netsh_names(word, each->word)) {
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

/* A zone adds nothing to the interface that the command names. */
static bool read_host(const char *word, enum family family, struct prefix *address,
                      struct problem *problem)
{
    const char *zone;

    return address_parse_zoned(word, address, &zone, problem) &&
           check_family(word, address, family, problem);
}

static uint8_t default_length(const struct prefix *address)
{
    if (address->family == FAMILY_IPV6)
        return 64;
    if (address->bytes[0] < 128)
        return 8;
    return address->bytes[0] < 192 ? 16 : 24;
}

/* Reads an interface's address, with the length or the mask of its subnet. */
static bool read_address(const char *word, struct netsh_command *command, struct problem *problem)
{
    const char *slash = strchr(word, '/');
    const char *mask = slash ? &slash[1] : command->given[NETSH_MASK];
    char host[MAX_LINE] = "";
    struct prefix subnet;

    if (slash && command->given[NETSH_MASK])
        return fail(problem, "'%.60s' has a length already, and then a mask", word);
    text_append(host, sizeof host, "%.*s", (int)strcspn(word, "/"), word);
    if (!read_host(host, command->family, &command->address, problem) ||
        (mask && !prefix_parse_masked(command->family == FAMILY_IPV4 ? "0.0.0.0" : "::", mask,
                                      &subnet, problem)))
        return false;
    command->has_subnet_length = mask != NULL;
    command->subnet_length = mask ? subnet.length : default_length(&command->address);
    return is_unicast(&command->address) || fail(problem, "'%.60s' is not a unicast address", word);
}

/* In place of an address, `set` takes "none" and `delete` takes "all". */
static bool is_whole_list(const char *word, enum netsh_verb verb)
{
    if (verb == NETSH_SET_ADDRESS || verb == NETSH_SET_SERVERS)
        return netsh_names(word, "none");
    return (verb == NETSH_DELETE_ADDRESS || verb == NETSH_DELETE_SERVERS) &&
           netsh_names(word, "all");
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
    if ((tag->option == NETSH_GATEWAY || tag->option == NETSH_SERVER) &&
        is_whole_list(word, command->verb)) {
        command->whole_list = true;
        return true;
    }
    if (tag->option == NETSH_NEXT_HOP || tag->option == NETSH_GATEWAY)
        return read_host(word, command->family, &command->next_hop, problem);
    if (tag->option == NETSH_SERVER || tag->option == NETSH_NEIGHBOUR)
        return read_host(word, command->family, &command->address, problem);
    if (tag->option == NETSH_ADDRESS)
        return read_address(word, command, problem);
    return (!values->keywords && values->most == 0) ||
           read_value(tag->name, word, values, &command->value[tag->option], problem);
}

/* Checks the options that need or exclude each other. */
static bool check_together(const struct netsh_command *command, struct problem *problem)
{
    const char *const *given = command->given;
    const enum netsh_verb verb = command->verb;
    const bool has_gateway = given[NETSH_GATEWAY] && !command->whole_list;
    const bool has_server = given[NETSH_SERVER] && !command->whole_list;

    if (command->value[NETSH_SOURCE] == NETSH_DHCP)
        return !(given[NETSH_ADDRESS] || has_gateway || has_server) ||
               fail(problem, "source=dhcp takes no address");
    if (verb == NETSH_ADD_ADDRESS || verb == NETSH_SET_ADDRESS || verb == NETSH_DELETE_ADDRESS) {
        if (!given[NETSH_ADDRESS] && (given[NETSH_MASK] || !given[NETSH_GATEWAY]))
            return fail(problem, "address= is missing");
        if (given[NETSH_GATEWAY_METRIC] && !given[NETSH_GATEWAY])
            return fail(problem, "gwmetric= needs gateway=");
    }
    if (verb == NETSH_SET_SERVERS && !given[NETSH_SERVER] && !given[NETSH_SOURCE] &&
        !given[NETSH_REGISTER])
        return fail(problem, "source= or address= is missing");
    if (has_server && !is_unicast(&command->address))
        return fail(problem, "'%.60s' is not a unicast address", given[NETSH_SERVER]);
    if (given[NETSH_POSITION] && command->value[NETSH_POSITION] == 0)
        return fail(problem, "index= counts from 1");
    if (verb == NETSH_SET_LINK && !given[NETSH_ADMIN] && !given[NETSH_CONNECT] &&
        !given[NETSH_NEW_NAME])
        return fail(problem, "admin=, connect= or newname= is missing");
    return true;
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
    return lenient || check_together(command, problem);
}
