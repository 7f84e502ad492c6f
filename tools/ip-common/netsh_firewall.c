/* Finds the options that decide whether a command blocks. The other options are not read. */
#include "netsh_firewall.h"

#include "netsh_options.h"

#define TAGGED_ONLY SIZE_MAX

struct choice {
    const char *word; /* NULL ends a list */
    enum netsh_verb verb;
};

static const struct choice actions[] = {
    {"allow", NETSH_ALLOW}, {"block", NETSH_BLOCK}, {"bypass", NETSH_ALLOW}, {0}};
static const struct choice protections[] = {
    {"noauthentication", NETSH_ALLOW},    {"requestinrequestout", NETSH_BLOCK},
    {"requireinrequestout", NETSH_BLOCK}, {"requireinrequireout", NETSH_BLOCK},
    {"requireinclearout", NETSH_BLOCK},   {0}};
static const struct choice exception_modes[] = {
    {"enable", NETSH_ALLOW}, {"disable", NETSH_BLOCK}, {"notconfigured", NETSH_ALLOW}, {0}};
static const struct choice firewall_modes[] = {
    {"enable", NETSH_BLOCK}, {"disable", NETSH_ALLOW}, {0}};
static const struct choice listening[] = {{"yes", NETSH_ALLOW}, {"no", NETSH_BLOCK}, {0}};
static const struct choice states[] = {
    {"on", NETSH_BLOCK}, {"off", NETSH_ALLOW}, {"notconfigured", NETSH_ALLOW}, {0}};
static const struct choice policies[] = {{"allowinbound,allowoutbound", NETSH_ALLOW},
                                         {"allowinbound,blockoutbound", NETSH_BLOCK},
                                         {"blockinbound,allowoutbound", NETSH_BLOCK},
                                         {"blockinbound,blockoutbound", NETSH_BLOCK},
                                         {"blockinboundalways,allowoutbound", NETSH_BLOCK},
                                         {"blockinboundalways,blockoutbound", NETSH_BLOCK},
                                         {"notconfigured", NETSH_ALLOW},
                                         {0}};

struct firewall_form {
    enum netsh_context context;
    enum netsh_verb verb; /* if the option is not given; NETSH_NOTHING if it must be */
    const char *action;
    const char *object;
    const char *tag; /* of the option that decides, or NULL */
    size_t position;
    const struct choice *choices;
};

#define ALWAYS(where, first, second, meaning)                                        \
    {                                                                                \
        .context = (where), .verb = (meaning), .action = (first), .object = (second) \
    }

/* In `advfirewall set`, the object is the word after the profile, or after its "settings". */
static const struct firewall_form forms[] = {
    {NETSH_ADVFIREWALL, NETSH_NOTHING, "set", "state", "state", 0, states},
    {NETSH_ADVFIREWALL, NETSH_NOTHING, "set", "firewallpolicy", "firewallpolicy", 0, policies},
    {NETSH_ADVFIREWALL, NETSH_NOTHING, "set", "remotemanagement", "mode", 0, exception_modes},
    {NETSH_ADVFIREWALL, NETSH_NOTHING, "set", "unicastresponsetomulticast", "mode", 0,
     exception_modes},
    ALWAYS(NETSH_ADVFIREWALL, "set", "inboundusernotification", NETSH_ALLOW),
    ALWAYS(NETSH_ADVFIREWALL, "set", "statefulftp", NETSH_ALLOW),
    ALWAYS(NETSH_ADVFIREWALL, "set", "statefulpptp", NETSH_ALLOW),
    ALWAYS(NETSH_ADVFIREWALL, "show", "state", NETSH_SHOW_PROFILES),
    {NETSH_RULES, NETSH_NOTHING, "add", "rule", "action", 2, actions},
    {NETSH_RULES, NETSH_EDIT_RULE, "set", "rule", "action", TAGGED_ONLY, actions},
    ALWAYS(NETSH_RULES, "delete", "rule", NETSH_DELETE_RULES),
    ALWAYS(NETSH_RULES, "show", "rule", NETSH_SHOW_RULES),
    {NETSH_CONSEC, NETSH_NOTHING, "add", "rule", "action", 3, protections},
    {NETSH_CONSEC, NETSH_EDIT_RULE, "set", "rule", "action", TAGGED_ONLY, protections},
    ALWAYS(NETSH_CONSEC, "delete", "rule", NETSH_DELETE_RULES),
    ALWAYS(NETSH_CONSEC, "show", "rule", NETSH_SHOW_RULES),
    ALWAYS(NETSH_MAINMODE, "delete", "rule", NETSH_ALLOW),
    ALWAYS(NETSH_MAINMODE, "show", "rule", NETSH_SHOW_RULES),
    ALWAYS(NETSH_MONITOR, "delete", "mmsa", NETSH_ALLOW),
    ALWAYS(NETSH_MONITOR, "delete", "qmsa", NETSH_ALLOW),
    {NETSH_FIREWALL, NETSH_ALLOW, "add", "allowedprogram", "mode", 2, exception_modes},
    {NETSH_FIREWALL, NETSH_ALLOW, "set", "allowedprogram", "mode", 2, exception_modes},
    {NETSH_FIREWALL, NETSH_ALLOW, "add", "portopening", "mode", 3, exception_modes},
    {NETSH_FIREWALL, NETSH_ALLOW, "set", "portopening", "mode", 3, exception_modes},
    {NETSH_FIREWALL, NETSH_ALLOW, "set", "service", "mode", 1, exception_modes},
    {NETSH_FIREWALL, NETSH_ALLOW, "set", "icmpsetting", "mode", 1, exception_modes},
    {NETSH_FIREWALL, NETSH_NOTHING, "set", "multicastbroadcastresponse", "mode", 0,
     exception_modes},
    {NETSH_FIREWALL, NETSH_NOTHING, "set", "opmode", "mode", 0, firewall_modes},
    ALWAYS(NETSH_FIREWALL, "set", "notifications", NETSH_ALLOW),
    ALWAYS(NETSH_FIREWALL, "delete", "allowedprogram", NETSH_ALLOW),
    ALWAYS(NETSH_FIREWALL, "delete", "portopening", NETSH_ALLOW),
    ALWAYS(NETSH_FIREWALL, "show", "allowedprogram", NETSH_SHOW_RULES),
    ALWAYS(NETSH_FIREWALL, "show", "portopening", NETSH_SHOW_RULES),
    ALWAYS(NETSH_FIREWALL, "show", "opmode", NETSH_SHOW_FIREWALL_MODE),
    ALWAYS(NETSH_FIREWALL, "show", "state", NETSH_SHOW_FIREWALL_MODE),
    {NETSH_HTTP, NETSH_ALLOW, "add", "urlacl", "listen", 2, listening},
    ALWAYS(NETSH_HTTP, "add", "iplisten", NETSH_ALLOW),
    ALWAYS(NETSH_HTTP, "flush", "logbuffer", NETSH_ALLOW),
    ALWAYS(NETSH_HTTP, "delete", "urlacl", NETSH_ALLOW),
    ALWAYS(NETSH_HTTP, "delete", "sslcert", NETSH_ALLOW),
    ALWAYS(NETSH_HTTP, "delete", "iplisten", NETSH_ALLOW),
    ALWAYS(NETSH_HTTP, "delete", "cache", NETSH_ALLOW),
    ALWAYS(NETSH_HTTP, "delete", "timeout", NETSH_ALLOW),
    ALWAYS(NETSH_HTTP, "delete", "setting", NETSH_ALLOW),
    ALWAYS(NETSH_HTTP, "show", "urlacl", NETSH_SHOW_RESERVATIONS),
};

/* Returns a bit for each profile that the word names. */
static uint32_t profiles_named(const char *word)
{
    if (netsh_names(word, "allprofiles") || netsh_names(word, "global"))
        return (1U << NETSH_PROFILE_COUNT) - 1;
    if (netsh_names(word, "domainprofile"))
        return 1U << NETSH_DOMAIN_PROFILE;
    if (netsh_names(word, "privateprofile"))
        return 1U << NETSH_PRIVATE_PROFILE;
    return netsh_names(word, "publicprofile") || netsh_names(word, "currentprofile")
               ? 1U << NETSH_PUBLIC_PROFILE
               : 0;
}

/* How many words come before the options. */
static size_t length_of_name(enum netsh_context context, size_t count, const char *const words[])
{
    if (context != NETSH_ADVFIREWALL || count == 2)
        return 2;
    return count > 3 && netsh_names(words[2], "settings") && !netsh_names(words[2], "state") ? 4
                                                                                             : 3;
}

static const struct firewall_form *form_of(enum netsh_context context, size_t count,
                                           const char *const words[])
{
    if (count < 2 || (context == NETSH_ADVFIREWALL && profiles_named(words[1]) == 0))
        return NULL;

    const char *object = context == NETSH_ADVFIREWALL && count == 2
                             ? "state"
                             : words[length_of_name(context, count, words) - 1];

    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (forms[i].context == context && netsh_names(words[0], forms[i].action) &&
            netsh_names(object, forms[i].object))
            return &forms[i];
    }
    return NULL;
}

bool netsh_is_firewall_command(enum netsh_context context, size_t count, const char *const words[])
{
    return form_of(context, count, words) != NULL;
}

static bool read_verb(const struct firewall_form *form, size_t count, const char *const options[],
                      enum netsh_verb *verb, struct problem *problem)
{
    const char *value =
        form->tag ? netsh_find_value(count, options, form->tag, form->position) : NULL;

    if (!value && form->verb != NETSH_NOTHING) {
        *verb = form->verb;
        return true;
    }
    *verb = NETSH_BLOCK;
    if (!value)
        return fail(problem, "%s needs a value", form->tag);
    for (const struct choice *choice = form->choices; choice->word; choice++) {
        if (netsh_names(value, choice->word)) {
            *verb = choice->verb;
            return true;
        }
    }
    return fail(problem, "'%.60s' is not a value of %s", value, form->tag);
}

/* In `set rule`, the options before the word "new" choose the rules, and the others change them. */
static void read_rule(size_t count, const char *const options[], struct netsh_command *command)
{
    const char *enable = netsh_find_value(count, options, "enable", TAGGED_ONLY);
    const char *group = netsh_find_value(count, options, "group", TAGGED_ONLY);
    size_t choosing = 0;

    while (choosing < count && !word_is(options[choosing], "new"))
        choosing++;

    const char *name = group ? group : netsh_find_value(choosing, options, "name", 0);

    command->given[NETSH_NAME] = name;
    command->given[NETSH_NEW_NAME] =
        netsh_find_value(count - choosing, &options[choosing], "name", TAGGED_ONLY);
    command->value[NETSH_ADMIN] = enable && netsh_names(enable, "yes");
    if (command->verb == NETSH_BLOCK) {
        if (name && enable && netsh_names(enable, "no"))
            command->verb = NETSH_DISABLED_BLOCK;
    } else if (command->verb != NETSH_SHOW_RULES &&
               (!name || (command->verb == NETSH_DELETE_RULES && count > 1))) {
        /* A deletion with further options may spare some rules of the name. */
        command->verb = NETSH_ALLOW;
    }
}

bool netsh_judge_firewall_command(size_t count, const char *const words[],
                                  struct netsh_command *command, struct problem *problem)
{
    const struct firewall_form *form = form_of(command->context, count, words);
    const size_t used = length_of_name(command->context, count, words);

    if (command->context == NETSH_ADVFIREWALL)
        command->value[NETSH_PROFILES] = profiles_named(words[1]);
    if (!read_verb(form, count - used, &words[used], &command->verb, problem))
        return false;
    if (word_is(form->object, "rule"))
        read_rule(count - used, &words[used], command);
    return true;
}
