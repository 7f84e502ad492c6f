/* Finds the one option that decides whether a command blocks. The other options are not read. */
#include "netsh_firewall.h"

#include "netsh_options.h"

#define TAGGED_ONLY SIZE_MAX

struct choice {
    const char *word; /* NULL ends a list */
    enum netsh_verb verb;
};

static const struct choice actions[] = {
    {"allow", NETSH_ALLOW}, {"block", NETSH_BLOCK}, {"bypass", NETSH_ALLOW}, {0}};
static const struct choice exception_modes[] = {
    {"enable", NETSH_ALLOW}, {"disable", NETSH_BLOCK}, {0}};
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

/* In `advfirewall set`, the object is the word after the profile. */
static const struct firewall_form forms[] = {
    {NETSH_ADVFIREWALL, NETSH_NOTHING, "set", "state", "state", 0, states},
    {NETSH_ADVFIREWALL, NETSH_NOTHING, "set", "firewallpolicy", "firewallpolicy", 0, policies},
    ALWAYS(NETSH_ADVFIREWALL, "show", "state", NETSH_SHOW_PROFILES),
    {NETSH_RULES, NETSH_NOTHING, "add", "rule", "action", 2, actions},
    {NETSH_RULES, NETSH_ALLOW, "set", "rule", "action", TAGGED_ONLY, actions},
    ALWAYS(NETSH_RULES, "delete", "rule", NETSH_ALLOW),
    ALWAYS(NETSH_RULES, "show", "rule", NETSH_SHOW_RULES),
    {NETSH_FIREWALL, NETSH_ALLOW, "add", "allowedprogram", "mode", 2, exception_modes},
    {NETSH_FIREWALL, NETSH_ALLOW, "set", "allowedprogram", "mode", 2, exception_modes},
    {NETSH_FIREWALL, NETSH_ALLOW, "add", "portopening", "mode", 3, exception_modes},
    {NETSH_FIREWALL, NETSH_ALLOW, "set", "portopening", "mode", 3, exception_modes},
    {NETSH_FIREWALL, NETSH_ALLOW, "set", "service", "mode", 1, exception_modes},
    {NETSH_FIREWALL, NETSH_ALLOW, "set", "icmpsetting", "mode", 1, exception_modes},
    {NETSH_FIREWALL, NETSH_NOTHING, "set", "multicastbroadcastresponse", "mode", 0,
     exception_modes},
    {NETSH_FIREWALL, NETSH_NOTHING, "set", "opmode", "mode", 0, firewall_modes},
    ALWAYS(NETSH_FIREWALL, "delete", "allowedprogram", NETSH_ALLOW),
    ALWAYS(NETSH_FIREWALL, "delete", "portopening", NETSH_ALLOW),
    ALWAYS(NETSH_FIREWALL, "show", "allowedprogram", NETSH_SHOW_RULES),
    ALWAYS(NETSH_FIREWALL, "show", "portopening", NETSH_SHOW_RULES),
    ALWAYS(NETSH_FIREWALL, "show", "opmode", NETSH_SHOW_FIREWALL_MODE),
    ALWAYS(NETSH_FIREWALL, "show", "state", NETSH_SHOW_FIREWALL_MODE),
    {NETSH_HTTP, NETSH_ALLOW, "add", "urlacl", "listen", 2, listening},
    ALWAYS(NETSH_HTTP, "delete", "urlacl", NETSH_ALLOW),
    ALWAYS(NETSH_HTTP, "delete", "sslcert", NETSH_ALLOW),
    ALWAYS(NETSH_HTTP, "delete", "iplisten", NETSH_ALLOW),
    ALWAYS(NETSH_HTTP, "delete", "cache", NETSH_ALLOW),
    ALWAYS(NETSH_HTTP, "delete", "timeout", NETSH_ALLOW),
    ALWAYS(NETSH_HTTP, "show", "urlacl", NETSH_SHOW_RESERVATIONS),
};

/* Returns a bit for each profile that the word names. */
static uint32_t profiles_named(const char *word)
{
    if (netsh_names(word, "allprofiles"))
        return (1U << NETSH_PROFILE_COUNT) - 1;
    if (netsh_names(word, "domainprofile"))
        return 1U << NETSH_DOMAIN_PROFILE;
    if (netsh_names(word, "privateprofile"))
        return 1U << NETSH_PRIVATE_PROFILE;
    return netsh_names(word, "publicprofile") || netsh_names(word, "currentprofile")
               ? 1U << NETSH_PUBLIC_PROFILE
               : 0;
}

static const struct firewall_form *form_of(enum netsh_context context, size_t count,
                                           const char *const words[])
{
    if (count < 2 || (context == NETSH_ADVFIREWALL && profiles_named(words[1]) == 0))
        return NULL;

    const char *object = words[1];
    if (context == NETSH_ADVFIREWALL)
        object = count > 2 ? words[2] : "state";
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

bool netsh_judge_firewall_command(size_t count, const char *const words[],
                                  struct netsh_command *command, struct problem *problem)
{
    const struct firewall_form *form = form_of(command->context, count, words);
    const bool has_profile = command->context == NETSH_ADVFIREWALL;
    const size_t used = has_profile && count > 2 ? 3 : 2;
    const char *value =
        form->tag ? netsh_find_value(count - used, &words[used], form->tag, form->position) : NULL;

    command->value[NETSH_PROFILES] = has_profile ? profiles_named(words[1]) : 0;
    if (!value && form->verb != NETSH_NOTHING) {
        command->verb = form->verb;
        return true;
    }
    command->verb = NETSH_BLOCK;
    if (!value)
        return fail(problem, "%s needs a value", form->tag);
    for (const struct choice *choice = form->choices; choice->word; choice++) {
        if (netsh_names(value, choice->word)) {
            command->verb = choice->verb;
            return true;
        }
    }
    return fail(problem, "'%.60s' is not a value of %s", value, form->tag);
}
