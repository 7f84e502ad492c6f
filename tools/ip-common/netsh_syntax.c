/* Finds a line's context, command and options. If a short word fits several names, the first wins.
 */
#include "netsh_syntax.h"

#include <string.h>

#include "lib/router/block.h"

struct netsh_tag {
    const char *name; /* NULL ends a list */
    enum netsh_option option;
    bool required;
    bool tagged_only; /* Windows has other tags before it, so its position cannot name it here */
};

#define NEEDED(word, which)                                 \
    {                                                       \
        .name = (word), .option = (which), .required = true \
    }
#define MAYBE(word, which)                \
    {                                     \
        .name = (word), .option = (which) \
    }
#define TAGGED(word, which)                                    \
    {                                                          \
        .name = (word), .option = (which), .tagged_only = true \
    }

#define ROUTE_KEY                                                    \
    NEEDED("prefix", NETSH_PREFIX), NEEDED("interface", NETSH_NAME), \
        MAYBE("nexthop", NETSH_NEXT_HOP)

/* The tag of the interface is `name` for some commands and `nameorindex` for others. */
#define STATIC_ROUTE_KEY                                           \
    NEEDED("dest", NETSH_DESTINATION), NEEDED("mask", NETSH_MASK), \
        NEEDED("nameorindex", NETSH_NAME), MAYBE("nhop", NETSH_NEXT_HOP)

#define STATIC_ROUTE_SETTINGS \
    MAYBE("preference", NETSH_PREFERENCE), MAYBE("metric", NETSH_METRIC), MAYBE("view", NETSH_VIEW)

static const struct netsh_tag no_tags[] = {{0}};
static const struct netsh_tag route_tags[] = {ROUTE_KEY,
                                              MAYBE("siteprefixlength", NETSH_SITE_PREFIX_LENGTH),
                                              MAYBE("metric", NETSH_METRIC),
                                              MAYBE("publish", NETSH_PUBLISH),
                                              MAYBE("validlifetime", NETSH_VALID_LIFETIME),
                                              MAYBE("preferredlifetime", NETSH_PREFERRED_LIFETIME),
                                              MAYBE("store", NETSH_STORE),
                                              {0}};
static const struct netsh_tag route_key_tags[] = {ROUTE_KEY, MAYBE("store", NETSH_STORE), {0}};
static const struct netsh_tag show_route_tags[] = {
    MAYBE("level", NETSH_LEVEL), MAYBE("store", NETSH_STORE), {0}};
static const struct netsh_tag interface_tags[] = {
    NEEDED("interface", NETSH_NAME),
    MAYBE("forwarding", NETSH_FORWARDING),
    TAGGED("mtu", NETSH_MTU),
    TAGGED("metric", NETSH_INTERFACE_METRIC),
    TAGGED("ignoredefaultroutes", NETSH_IGNORE_DEFAULT_ROUTES),
    TAGGED("store", NETSH_STORE),
    {0}};
static const struct netsh_tag subinterface_tags[] = {
    NEEDED("interface", NETSH_NAME), NEEDED("mtu", NETSH_MTU), TAGGED("store", NETSH_STORE), {0}};
static const struct netsh_tag persistent_route_tags[] = {
    STATIC_ROUTE_KEY, MAYBE("proto", NETSH_STATIC_PROTOCOL), STATIC_ROUTE_SETTINGS, {0}};
static const struct netsh_tag rtm_route_tags[] = {STATIC_ROUTE_KEY, STATIC_ROUTE_SETTINGS, {0}};
static const struct netsh_tag static_route_key_tags[] = {STATIC_ROUTE_KEY, {0}};
static const struct netsh_tag name_tags[] = {MAYBE("nameorindex", NETSH_NAME), {0}};
static const struct netsh_tag preference_tags[] = {
    NEEDED("protocol", NETSH_PROTOCOL), NEEDED("preflevel", NETSH_PREFERENCE), {0}};
static const struct netsh_tag protocol_tags[] = {NEEDED("protocol", NETSH_PROTOCOL), {0}};

struct form {
    const char *action; /* NULL ends a list */
    const char *object;
    enum netsh_verb verb;
    const struct netsh_tag *tags;
};

static const struct form no_forms[] = {{0}};

static const struct form interface_forms[] = {
    {"add", "route", NETSH_ADD_ROUTE, route_tags},
    {"delete", "route", NETSH_DELETE_ROUTE, route_key_tags},
    {"set", "route", NETSH_SET_ROUTE, route_tags},
    {"set", "interface", NETSH_SET_INTERFACE, interface_tags},
    {"set", "subinterface", NETSH_SET_INTERFACE, subinterface_tags},
    {"show", "route", NETSH_SHOW_ROUTE, show_route_tags},
    {"show", "interfaces", NETSH_SHOW_INTERFACES, no_tags},
    {0}};

static const struct form routing_forms[] = {
    {"add", "persistentroute", NETSH_ADD_PERSISTENT_ROUTE, persistent_route_tags},
    {"add", "rtmroute", NETSH_ADD_RTM_ROUTE, rtm_route_tags},
    {"add", "preferenceforprotocol", NETSH_ADD_PREFERENCE, preference_tags},
    {"delete", "persistentroute", NETSH_DELETE_PERSISTENT_ROUTE, static_route_key_tags},
    {"delete", "rtmroute", NETSH_DELETE_RTM_ROUTE, static_route_key_tags},
    {"delete", "preferenceforprotocol", NETSH_DELETE_PREFERENCE, protocol_tags},
    {"set", "persistentroute", NETSH_SET_PERSISTENT_ROUTE, persistent_route_tags},
    {"set", "rtmroute", NETSH_SET_RTM_ROUTE, rtm_route_tags},
    {"set", "preferenceforprotocol", NETSH_SET_PREFERENCE, preference_tags},
    {"show", "persistentroutes", NETSH_SHOW_PERSISTENT_ROUTES, name_tags},
    {"show", "rtmroutes", NETSH_SHOW_RTM_ROUTES, no_tags},
    {"show", "rtmdestinations", NETSH_SHOW_RTM_DESTINATIONS, no_tags},
    {"show", "preferenceforprotocol", NETSH_SHOW_PREFERENCES, no_tags},
    {0}};

static const struct {
    const char *name;
    const char *word;
    enum netsh_context parent;
    const struct form *forms;
} contexts[] = {
    [NETSH_ROOT] = {"", "", NETSH_ROOT, no_forms},
    [NETSH_INTERFACE] = {"interface", "interface", NETSH_ROOT, no_forms},
    [NETSH_IPV4] = {"interface ipv4", "ipv4", NETSH_INTERFACE, interface_forms},
    [NETSH_IPV6] = {"interface ipv6", "ipv6", NETSH_INTERFACE, interface_forms},
    [NETSH_ROUTING] = {"routing", "routing", NETSH_ROOT, no_forms},
    [NETSH_ROUTING_IP] = {"routing ip", "ip", NETSH_ROUTING, routing_forms},
    [NETSH_ELSEWHERE] = {"", "", NETSH_ROOT, no_forms},
};

const char *netsh_context_name(enum netsh_context context)
{
    return contexts[context].name;
}

/* --- The TAG=VALUE words after a command's name --- */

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
    [NETSH_FORWARDING] = {.keywords = enabled_or_disabled},
    [NETSH_IGNORE_DEFAULT_ROUTES] = {.keywords = enabled_or_disabled},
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

static bool names(const char *word, const char *keyword)
{
    return is_short_for(word, strlen(word), keyword);
}

/* Returns the end of the list if no tag has that name. */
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
        if (names(word, each->word)) {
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

/* The context and the family of `command` are already set. */
static bool read_options(const struct netsh_tag tags[], bool lenient, size_t count,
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

/* --- Contexts and commands --- */

/* Returns the root if `parent` has no such child. */
static enum netsh_context child_named(enum netsh_context parent, const char *word)
{
    for (enum netsh_context child = NETSH_INTERFACE; child < NETSH_ELSEWHERE; child++) {
        if (contexts[child].parent == parent && names(word, contexts[child].word))
            return child;
    }
    return NETSH_ROOT;
}

/*
 * Follows the names of contexts at the start of `words`, and returns how many there were. The first
 * name is also looked for in the contexts above the current one.
 */
static size_t follow_path(size_t count, const char *const words[], enum netsh_context *context)
{
    enum netsh_context from = *context;
    size_t used = 0;

    while (count > 0 && from != NETSH_ROOT && child_named(from, words[0]) == NETSH_ROOT)
        from = contexts[from].parent;
    for (; used < count && child_named(from, words[used]) != NETSH_ROOT; used++)
        from = child_named(from, words[used]);
    if (used > 0)
        *context = from;
    return used;
}

static bool fail_for_lack(size_t count, const char *const words[], struct netsh_command *command,
                          struct problem *problem)
{
    command->verb = NETSH_UNKNOWN;
    fail(problem, "The following command was not found:");
    for (size_t i = 0; i < count && i < MAX_WORDS; i++)
        text_append(problem->text, sizeof problem->text, " %s", words[i]);
    text_append(problem->text, sizeof problem->text, ".");
    return false;
}

/* A context that we lack is entered too, so that its commands are not taken for another's. */
static bool push(struct netsh_script *script, size_t count, const char *const words[],
                 struct netsh_command *command, struct problem *problem)
{
    if (script->pushed_count == NETSH_MAX_PUSHED)
        return fail(problem, "pushd is nested more than %d deep", NETSH_MAX_PUSHED);
    script->pushed[script->pushed_count++] = script->context;
    if (follow_path(count, words, &script->context) == count)
        return true;
    script->context = NETSH_ELSEWHERE;
    return fail_for_lack(count, words, command, problem);
}

static bool pop(struct netsh_script *script, struct problem *problem)
{
    if (script->pushed_count == 0)
        return fail(problem, "popd has no pushd before it");
    script->context = script->pushed[--script->pushed_count];
    return true;
}

static const struct form *form_named(enum netsh_context context, const char *action,
                                     const char *object)
{
    for (const struct form *form = contexts[context].forms; form->action; form++) {
        if (names(action, form->action) && names(object, form->object))
            return form;
    }
    return NULL;
}

static bool is_help(const char *word)
{
    return word_is_among(word, "? /? -? -h --help help");
}

static bool parse_in_context(struct netsh_script *script, size_t count, const char *const words[],
                             struct netsh_command *command, struct problem *problem)
{
    const size_t used = follow_path(count, words, &command->context);
    const size_t left = count - used;

    if (left == 0) {
        script->context = command->context;
        return true;
    }

    const struct form *form =
        left >= 2 ? form_named(command->context, words[used], words[used + 1]) : NULL;
    if (is_help(words[count - 1]) && left <= 3 &&
        (left == 1 || form || word_is_among(words[used], "add delete set show"))) {
        command->verb = NETSH_HELP;
        return true;
    }
    if (!form)
        return fail_for_lack(count, words, command, problem);
    command->verb = form->verb;
    command->family = command->context == NETSH_IPV6 ? FAMILY_IPV6 : FAMILY_IPV4;
    command->next_hop =
        (struct prefix){.family = (uint8_t)command->family, .length = full_length(command->family)};
    return read_options(form->tags, script->lenient, left - 2, &words[used + 2], command, problem);
}

bool netsh_parse(struct netsh_script *script, size_t count, const char *const words[],
                 struct netsh_command *command, struct problem *problem)
{
    *command = (struct netsh_command){.verb = NETSH_NOTHING, .context = script->context};
    if (count == 0)
        return true;
    if (word_is(words[0], "pushd"))
        return push(script, count - 1, &words[1], command, problem);
    if (word_is(words[0], "exec")) {
        command->verb = NETSH_EXEC;
        command->given[NETSH_FILE] = count == 2 ? words[1] : NULL;
        return count == 2 || fail(problem, "exec takes one file; quote a name that has spaces");
    }
    if (count == 1 && word_is(words[0], "popd"))
        return pop(script, problem);
    if (count == 1 && word_is(words[0], "..")) {
        script->context = contexts[script->context].parent;
        return true;
    }
    if (count == 1 && word_is_among(words[0], "exit quit bye")) {
        command->verb = NETSH_EXIT;
        return true;
    }
    return parse_in_context(script, count, words, command, problem);
}
